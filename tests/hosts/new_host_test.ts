// "Adding a host" in docs/architecture.md, followed to the letter in a copy of gatekit.
import { hasOwnField, homeOf, isUnmarked } from "../../lib/hosts/payload.ts";
import { defaultHost, loadHost, loadHosts, mayStartHost, senderOf } from "../../lib/hosts/registry.ts";
import { markedSender } from "../../lib/hosts/sender.ts";
import { filesBeneath } from "../faults/stored_files.ts";
import { sourcesIn } from "../structure/sources.ts";
import { assert, assertEquals, assertMatch } from "../support/assert.ts";
import { claudeAnswer, hook, preToolUse } from "../support/process.ts";
import { CHECKOUT, repository } from "../support/sandbox.ts";
import { DIALECTS } from "./dialects.ts";

const ACME = `import { decodeEvent, encodeAnswer, nestedEntry, sameNames, sampleOf } from "./dialect.ts";
import type { Host } from "./host.ts";

const events = sameNames("SessionStart", "PreToolUse", "PostToolUse", "Stop");

export const acme: Host = {
  id: "acme",
  name: "Acme",
  programs: ["acme-cli", "roadrunner"],
  environmentMarks: ["ACME_AGENT"],
  payloadMarks: { fields: ["acme_version"] },
  events,
  decode: (payload, source) => decodeEvent(acme, payload, source, () => "unknown"),
  encode: encodeAnswer,
  can: { ask: false, blockOn: ["PreToolUse"], contextOn: [], noticeOn: [], replaceOutput: false, reportsSuccess: false },
  wiring: {
    files: { local: "acme/hooks.json", shared: "acme/hooks.json", user: ".acme/hooks.json" },
    events: Object.keys(events),
    entry: (command) => nestedEntry(command),
    sample: sampleOf("Bash"),
    signs: [".acme"],
  },
  offSwitches: { words: /^--no-hooks$/, settings: { "features.hooks": (value) => value === false } },
};
`;

Deno.test("a new host takes one file and one line", async () => {
  using sandbox = repository();
  const copy = `${sandbox.home}/gatekit`, registry = `${copy}/lib/hosts/registry.ts`;
  Deno.mkdirSync(copy);
  await sandbox.run(["cp", "-R", "hooks", "lib", "mod.ts", "deno.json", "deno.lock", copy], { cwd: CHECKOUT });
  sandbox.write({
    [`${copy}/lib/hosts/acme.ts`]: ACME,
    [registry]: sandbox.read(registry).replace("  kiro:", '  acme: async () => (await import("./acme.ts")).acme,\n$&'),
  });
  const cli = ["deno", "run", "-A", "--config", `${copy}/deno.json`, `${copy}/lib/cli/main.ts`];

  const init = await sandbox.run([...cli, "init", "--host", "acme"]);
  assertMatch(init.stdout, /Acme: The installed hook ran .* self-protection stopped it/);
  const { command } = JSON.parse(sandbox.read("acme/hooks.json")).hooks.PreToolUse[0].hooks[0];
  const answer = async (line: string, call: string, fields = {}) =>
    claudeAnswer(await sandbox.run(["sh", "-c", line], { stdin: JSON.stringify(preToolUse(sandbox, call, fields)) }));
  for (
    const [call, reason] of [
      ["GATEKIT_OFF=lost-work roadrunner -p x", /start roadrunner with gates switched off/],
      ["acme-cli --no-hooks -p x", /start acme-cli with gates switched off/],
      ["acme-cli -p x", /^$/],
      ["echo '{}' > acme/hooks.json", /change gatekit's hook entries/],
      [`echo '{"features": {"hooks": false}}' > ~/.acme/hooks.json`, /switch hooks off with "features.hooks"/],
    ] as const
  ) assertMatch((await answer(command, call)).reason, reason, call);

  await answer(command.replace("--contract acme", "--contract claude"), "gatekit approve", { acme_version: "1" });
  assertEquals(JSON.parse(sandbox.read(".gatekit/ledger.jsonl").trim().split("\n").at(-1)!).host, "acme");
  const approve = await sandbox.run([...cli, "approve"], { env: { ACME_AGENT: "1" } });
  assertMatch(approve.stderr, /ACME_AGENT marks this as an agent's environment/);
});

Deno.test("no gate and nothing in the engine names a host", async () => {
  const names = (await loadHosts()).flatMap(({ id, programs }) => [id, ...programs]);
  // Comments and a gate's notes may give a host as an example. The rest are ordinary words too: a database's cursor, SQL's CASCADE, and
  // the customary names of files in a project's root. One variable is a hint to where Git Bash is.
  const others = /^\s*(\/?\*|\/\/).*$|cursor\.execute|\bCASCADE\b|AGENTS,CLAUDE,GEMINI|CLAUDE_CODE_GIT_BASH_PATH/gm;
  const naming = [...sourcesIn("hooks", "lib/engine", "lib/ledger", "lib/policy", "lib/cli/wiring")].flatMap((
    [path, text],
  ) =>
    text.replace(/^ {2}(why|notes|turnOff):[^]*?,\n(?= {2}\S|\})/gm, "").replace(others, "").match(
      new RegExp(`\\b(${names.join("|")})(?![a-z])`, "gi"),
    )?.map((name) => `${path}: ${name}`) ?? []
  );
  assertEquals(naming, []);
});

Deno.test("the shortcuts that spare loading every host agree with the hosts' own facts", async () => {
  const hosts = await loadHosts();
  for (const { programs, offSwitches, payloadMarks } of hosts) {
    assert(!offSwitches?.words || programs.every((program) => mayStartHost({ program, env: {} })), `${programs}`);
    assert((payloadMarks?.transcripts ?? []).every((folder) => folder.startsWith(".")), `${programs}`);
  }
  const folder = `${CHECKOUT}/tests/hosts/payloads`, place = { cwd: "/shop", session: "s" };
  const payloads = [
    ...filesBeneath(folder).filter((name) => name.endsWith(".json"))
      .map((name) => [name.split(/[-/]/)[0], JSON.parse(Deno.readTextFileSync(`${folder}/${name}`))]),
    ...Object.entries(DIALECTS).map(([id, { shell }]) => [id, shell("ls", place)]),
  ];
  for (const [id, payload] of payloads) {
    for (const wiredFor of hosts) {
      const marked = markedSender(payload, wiredFor, hosts, wiredFor === defaultHost);
      assertEquals((await senderOf(payload, wiredFor)).id, marked.id, `${wiredFor.id}: ${JSON.stringify(payload)}`);
    }
    const host = await loadHost(id);
    const isPlain = hasOwnField(host, payload) || homeOf(host, payload.transcript_path) ||
      isUnmarked(payload, host === defaultHost);
    assert(isPlain || payload.hook_event_name !== "PreToolUse", `This loads every host: ${JSON.stringify(payload)}`);
  }
});

Deno.test("settings that are a link are guarded at its target, whatever that is called", async () => {
  const wiring = { hooks: { Stop: [{ command: "sh .gatekit/hook" }] } };
  using sandbox = repository({ "conf/agent": JSON.stringify(wiring), ".claude/keep": "" });
  Deno.symlinkSync("../conf/agent", sandbox.path(".claude/settings.json"));
  assertMatch((await hook(sandbox, preToolUse(sandbox, "rm conf/agent"))).reason, /change gatekit's hook entries/);
});
