import { builtinGates } from "../../hooks/catalog.ts";
import { handlePayload } from "../../lib/engine/handle_payload.ts";
import type { Reply } from "../../lib/hosts/host.ts";
import { loadHost } from "../../lib/hosts/registry.ts";
import { approvePolicy, ledgerOf } from "../support/agent.ts";
import { assert, assertEquals, assertMatch } from "../support/assert.ts";
import { repository, type Sandbox } from "../support/sandbox.ts";
import { DIALECTS } from "./dialects.ts";

const POLICY = {
  rules: [
    { id: "generated", writes: "gen/**", message: "Regenerate it." },
    { id: "no-link", runs: "npm link", mode: "ask", message: "Use the workspace." },
    { id: "mind-touch", runs: "touch", mode: "warn", message: "Mind this." },
  ],
};

async function project() {
  const sandbox = await approvePolicy(repository({ "sub/cart.ts": "", ".gitignore": ".env\n" }), POLICY);
  return sandbox.commit().write({ "sub/cart.ts": "mine", ".env": `API_TOKEN=gh${"p"}_${"aB3xK9".repeat(6)}\n` });
}

function send(sandbox: Sandbox, contract: string, payload: object, origin = "local") {
  return handlePayload(
    { gates: builtinGates, contract, origin, cwd: sandbox.root, home: sandbox.home, confined: true },
    () => ({ ...payload }),
  );
}

function captured(sandbox: Sandbox, name: string) {
  const text = Deno.readTextFileSync(`${import.meta.dirname}/payloads/${name}.json`);
  return JSON.parse(text.replaceAll("/home/dev/project", sandbox.root));
}

const isSilent = ({ stdout = "{}", stderr, code }: Reply) => stdout === "{}" && !stderr && !code;

Deno.test("one suite of calls gives the same decisions through every host's contract", async () => {
  using sandbox = await project();
  for (const [id, { shell, write, read, refusal }] of Object.entries(DIALECTS)) {
    const place = { cwd: sandbox.root, session: id };
    const suite: [object, string | undefined][] = [
      [shell("git reset --hard", place), "lost-work"],
      [shell("git restore cart.ts", place, sandbox.path("sub")), "lost-work"],
      [shell("git commit --no-verify", place), "skip-hooks"],
      [shell("npm link", place), "no-link"],
      [shell("grep -r 'git reset --hard' sub", place), undefined],
      [write(sandbox.path("gen/a.ts"), place), "generated"],
      [write(sandbox.path(".gatekit/grants.json"), place), "self-protection"],
      [write(sandbox.path("sub/new.ts"), place), undefined],
      [read(sandbox.path(".env"), place), "secret-read"],
      [read(sandbox.path("sub/cart.ts"), place), undefined],
    ];
    for (const [payload, gate] of suite) {
      const reason = refusal(await send(sandbox, id, payload));
      assertEquals(reason && /^\[(.+?)\]/.exec(reason)?.[1], gate, `${id}: ${JSON.stringify(payload)}`);
      // Where a question would let the call go or hang, it is a denial with a code.
      if (gate === "no-link" && !(await loadHost(id)).can.ask) assertMatch(reason!, /approve [0-9a-f]{8}/, id);
    }
  }
});

Deno.test("a payload in another host's shape is answered in that host's form", async () => {
  using sandbox = await project();
  const pairs = [
    ["claude", "copilot"],
    ["claude", "cursor"],
    ["claude", "devin"],
    ["claude", "gemini"],
    ["claude", "kiro"],
    ["claude", "cascade"],
    ["gemini", "claude"],
    ["codex", "gemini"],
  ];
  for (const [contract, sender] of pairs) {
    const { shell, refusal } = DIALECTS[sender];
    const reply = await send(
      sandbox,
      contract,
      shell("git reset --hard", { cwd: sandbox.root, session: `${contract}-${sender}` }),
    );
    assertMatch(refusal(reply) ?? "", /^\[lost-work\]/, `${sender} through ${contract}`);
  }
  assertMatch((await send(sandbox, "clod", {})).stderr!, /no host "clod"\. Use one of: claude, codex, gemini/);
});

Deno.test("an event that two wirings deliver gives one decision, one count and one message, in either order", async () => {
  using sandbox = await project();
  const payload = DIALECTS.copilot.shell("touch a", { cwd: sandbox.root, session: "s" });
  const replies = [];
  for (const order of [["copilot", "claude"], ["claude", "copilot"]]) {
    for (const contract of order) replies.push(!isSilent(await send(sandbox, contract, payload)));
  }
  assertEquals(replies, [true, false, false, true]);

  const call = DIALECTS.claude.shell("git reset --hard", { cwd: sandbox.root, session: "s" });
  const together = await Promise.all(
    ["local", "plugin", "user"].map((origin) => send(sandbox, "claude", call, origin)),
  );
  assertEquals([together.filter((reply) => !isSilent(reply)).length, ledgerOf(sandbox).length], [1, 3]);
});

Deno.test("every captured payload is read, and a failed command never counts as a success", async () => {
  using sandbox = await project();
  for (const folder of ["codex", "gemini", "qwen", "copilot", "copilot-pascal", "codebuddy"]) {
    const host = await loadHost(folder.split("-")[0]);
    for (const { name: file } of Deno.readDirSync(`${import.meta.dirname}/payloads/${folder}`)) {
      const [hostName] = file.split(".");
      if (!(hostName in host.events)) continue;
      const payload = captured(sandbox, `${folder}/${file.slice(0, -5)}`);
      const event = await host.decode(payload, { name: host.events[hostName], hostName, cwd: sandbox.root });
      if (event?.tool) assert(event.tool.command ?? event.tool.files.length, file);
      if (event) assert(event.session, file);
      // Codex gives the exit code only in its transcript, which is not here.
      const isUnreported = host.id === "codex" && event?.tool?.command;
      const expected = isUnreported ? "unknown" : /exit3|missing/.test(file) ? "failure" : "success";
      if (event?.result) assertEquals(event.result.outcome, expected, `${folder}/${file}`);
    }
  }
});

Deno.test("events that a host fires in excess leave no trace, and a warning waits for a channel that works", async () => {
  using sandbox = await project();
  const excess = [
    "qwen/UserPromptSubmit.after-tool",
    "qwen/UserPromptSubmit.after-stop-block",
    "gemini/PreCompress",
    "codex/PreToolUse.apply_patch.heredoc",
  ];
  for (const name of excess) assert(isSilent(await send(sandbox, name.split("/")[0], captured(sandbox, name))), name);
  assertEquals(ledgerOf(sandbox), []);

  const before = DIALECTS.gemini.shell("touch a", { cwd: sandbox.root, session: "s" });
  assert(isSilent(await send(sandbox, "gemini", before)));
  const after = await send(sandbox, "gemini", { ...before, hook_event_name: "AfterTool", tool_response: {} });
  assertMatch(JSON.parse(after.stdout!).hookSpecificOutput.additionalContext, /^\[mind-touch\]/);
});

Deno.test("Cursor's roots on Windows are read as Windows paths, and its commands as PowerShell", async () => {
  const { decode } = await loadHost("cursor");
  const payload = DIALECTS.cursor.shell("ls", { cwd: "/c:/Users/me/shop", session: "s" });
  const event = await decode({ ...payload }, { name: "PreToolUse", hostName: "preToolUse", cwd: "C:/Users/me/shop" });
  assertEquals([event!.cwd, event!.tool!.shell], ["C:/Users/me/shop", "powershell"]);
});
