import { lstat } from "../../lib/base/files.ts";
import { claude } from "../../lib/hosts/claude.ts";
import { ownEntries } from "../../lib/hosts/own_entries.ts";
import { ledgerOf } from "../support/agent.ts";
import { assert, assertEquals, assertMatch, assertNotMatch } from "../support/assert.ts";
import { claudeAnswer, gatekit, preToolUse } from "../support/process.ts";
import { CHECKOUT, folder, repository, type Sandbox } from "../support/sandbox.ts";

const SETTINGS = ".claude/settings.local.json";
const EVENTS = claude.wiring.events.length;
const FOREIGN =
  `{\r\n\t"permissions": {"allow": ["Bash(ls)"]},\r\n\t"hooks": {\r\n\t\t"SessionStart": [\r\n\t\t\t{"hooks": [{"type": "command", "command": "echo hi"}]}\r\n\t\t]\r\n\t},\r\n\t"big": 12345678901234567890\r\n}`;

const entriesIn = (sandbox: Sandbox, file = SETTINGS) => ownEntries(JSON.parse(sandbox.read(file)));

/** Runs the saved command as Claude Code does when it was started in `cwd`. */
async function installedHook(sandbox: Sandbox, command: string, cwd = ".") {
  const { handler } = entriesIn(sandbox).find(({ path }) => path[1] === "PreToolUse")!;
  const stdin = JSON.stringify(preToolUse(sandbox, command, { cwd: sandbox.path(cwd) }));
  const env = { CLAUDE_PROJECT_DIR: sandbox.path(cwd) };
  return claudeAnswer(await sandbox.run(["sh", "-c", handler.command as string], { cwd, env, stdin }));
}

Deno.test("init merges, repeats as a no-op, and uninstall gives every byte back", async () => {
  const manifest = '{\n    // ours\n    "tasks": { "a": "b" },\n}\n';
  using sandbox = repository({ "deno.jsonc": manifest }).write({ [SETTINGS]: FOREIGN });
  const first = await gatekit(sandbox, ["init"]);
  assertEquals(first.code, 0, first.stdout + first.stderr);
  assertMatch(first.stdout, /run `deno task approve`[^]*self-protection stopped it/);
  const { hooks } = JSON.parse(sandbox.read(SETTINGS));
  assertEquals([entriesIn(sandbox).length, hooks.SessionStart.length, hooks.WorktreeCreate], [EVENTS, 2, undefined]);
  assertEquals(sandbox.git("status", "--porcelain"), " M deno.jsonc\n?? gatekit.jsonc");
  for (const file of ["deno.jsonc", "gatekit.jsonc"]) {
    assert(![CHECKOUT, sandbox.home].some((path) => sandbox.read(file).includes(path)));
  }
  assertEquals(ledgerOf(sandbox), []);
  assertMatch((await sandbox.run(["deno", "task", "approve"])).stderr, /not a terminal/);

  assertEquals(JSON.parse((await gatekit(sandbox, ["init", "--json"])).stdout).changed, []);
  assertEquals((await gatekit(sandbox, ["uninstall"])).code, 0);
  assertEquals([sandbox.read(SETTINGS), sandbox.read("deno.jsonc")], [FOREIGN, manifest]);
});

Deno.test("where Deno is only on loan from npx, init names a command that works without it", async () => {
  for (const [manifest, command] of [["deno.json", ".gatekit/gatekit approve"], ["package.json", "npm run approve"]]) {
    using sandbox = repository({ [manifest]: "{}" });
    const loan = `${sandbox.home}/.npm/_npx/1/node_modules/.bin`;
    Deno.mkdirSync(loan, { recursive: true });
    Deno.symlinkSync(Deno.execPath(), `${loan}/deno`);
    const others = sandbox.env.PATH.split(":").filter((dir) => !lstat(`${dir}/deno`));
    const init = await gatekit(sandbox, ["init", "--host", "claude"], { env: { PATH: [loan, ...others].join(":") } });
    assertEquals(/After an edit, run `(.*)`/.exec(init.stdout)?.[1], command);
  }
});

Deno.test("the hook works from a subfolder of an oddly named project with a broken deno.json", async () => {
  using sandbox = repository(
    { "deno.json": "{ broken", "sub/package.json": "{", "sub/a": "" },
    `it's a "shop", $HOME é한`,
  );
  const { code, stdout } = await gatekit(sandbox, ["init"], { cwd: "sub" });
  assertEquals(code, 0, stdout);
  assertMatch(stdout, /deno\.json was left untouched[^]*`\.gatekit\/gatekit approve`/);
  assertEquals((await installedHook(sandbox, "git commit -n", "sub")).decision, "deny");
  assertEquals((await installedHook(sandbox, "ls", "sub")).stdout, "");
  assertEquals(sandbox.git("status", "--porcelain", "--ignored"), "?? gatekit.jsonc\n!! .claude/\n!! .gatekit/");
  assertEquals((await sandbox.run(["sh", "-c", ".gatekit/gatekit doctor"])).code, 0);
});

Deno.test("init works outside git, and uninstall removes the file that it made", async () => {
  using sandbox = folder({ "sub/a": "" });
  assertEquals((await gatekit(sandbox, ["init"])).code, 0);
  assertEquals((await installedHook(sandbox, "rm -r ../.gatekit", "sub")).decision, "deny");
  sandbox.write({ ".claude/settings.json": "{ broken, and not gatekit's" });
  assertEquals((await gatekit(sandbox, ["uninstall"])).code, 0);
  assertEquals([lstat(sandbox.path(SETTINGS)), lstat(sandbox.path("sub/.gatekit"))], [undefined, undefined]);
});

Deno.test("init refuses settings that it could not rewrite without loss", async () => {
  const notUtf8 = new Uint8Array([...new TextEncoder().encode('{"a":"'), 0xe9, 34, 125]);
  await Promise.all(
    ['{"hooks": ', "[]", '{"a": 1, "a": 2}', '{"hooks": {"Stop": {}}}', notUtf8].map(async (content) => {
      using sandbox = repository().write({ [SETTINGS]: content });
      const before = Deno.readFileSync(sandbox.path(SETTINGS));
      const { code, stdout } = await gatekit(sandbox, ["init"]);
      assertEquals([code, Deno.readFileSync(sandbox.path(SETTINGS))], [1, before]);
      assertMatch(stdout, /settings\.local\.json was left untouched: /);
    }),
  );
});

Deno.test("init replaces entries from another machine, drops a byte-order mark, and keeps --strict", async () => {
  const old = { type: "command", command: "/gone/deno run --allow-read --allow-write=.gatekit /gone/dispatch.ts" };
  const theirs = { type: "command", command: "echo theirs" };
  using sandbox = repository({
    ".claude/settings.json": JSON.stringify({ hooks: { Stop: [{ hooks: [old, theirs] }] } }),
  });
  sandbox.write({
    [SETTINGS]: `\ufeff${JSON.stringify({ hooks: { PreToolUse: [{ hooks: [old] }, { hooks: [old] }] } })}`,
  });
  assertEquals((await gatekit(sandbox, ["init", "--strict"])).code, 0);
  const wired = Deno.readFileSync(sandbox.path(SETTINGS));
  sandbox.write({ [SETTINGS]: `\ufeff${sandbox.read(SETTINGS)}` });
  assertMatch((await gatekit(sandbox, ["init", "--require"])).stdout, /--require changed nothing/);
  assertEquals([wired[0], Deno.readFileSync(sandbox.path(SETTINGS))], ["{".charCodeAt(0), wired]);
  assertEquals(JSON.parse(sandbox.read(".claude/settings.json")), { hooks: { Stop: [{ hooks: [theirs] }] } });
  assertEquals(entriesIn(sandbox).length, EVENTS);
  assertEquals(entriesIn(sandbox).filter(({ handler }) => handler.onFailure).map(({ path }) => path[1]), [
    "PreToolUse",
    "PreSkillShellCommand",
  ]);
  assertNotMatch(sandbox.read(SETTINGS), /gone/);
});

Deno.test("init --print and --dry-run change nothing", async () => {
  using sandbox = repository();
  const [printed, dry] = await Promise.all([
    gatekit(sandbox, ["init", "--print"]),
    gatekit(sandbox, ["init", "--dry-run"]),
  ]);
  assertEquals(ownEntries(JSON.parse(printed.stdout)).length, EVENTS);
  assertMatch(dry.stdout, /Would create \.claude\/settings\.local\.json:\n {2}\+ \{/);
  assertEquals(sandbox.git("status", "--porcelain", "--ignored"), "");
});

Deno.test("only the first init adopts the policy", async () => {
  using sandbox = repository({ "gatekit.jsonc": '{"gates": {"skip-hooks": "ask"}}' });
  await gatekit(sandbox, ["init"]);
  sandbox.write({ "gatekit.jsonc": '{"gates": {"skip-hooks": "off"}}' });
  Deno.removeSync(sandbox.path(".gatekit"), { recursive: true });
  assertMatch((await gatekit(sandbox, ["init"])).stdout, /has changed/);
  assertEquals((await installedHook(sandbox, "git commit -n")).decision, "ask");
});

Deno.test("doctor finds a vanished script, a narrowed matcher, a missing event and switched-off hooks", async () => {
  using sandbox = repository();
  assertMatch((await gatekit(sandbox, ["doctor"])).stdout, /No host is wired/);
  await gatekit(sandbox, ["init"]);
  const settings = JSON.parse(sandbox.read(SETTINGS).replaceAll("dispatch.ts", "vanished.ts"));
  settings.hooks.PreToolUse[0].matcher = "Bash";
  delete settings.hooks.Stop;
  sandbox.write({
    [SETTINGS]: `\ufeff${JSON.stringify({ ...settings, disableAllHooks: true })}`,
    "gatekit.json": "{}",
  });
  const { code, stdout } = await gatekit(sandbox, ["doctor"]);
  assertEquals(code, 1);
  for (
    const fault of [
      /wired for Stop/,
      /matcher hides .* PreToolUse/,
      /disableAllHooks/,
      /did not stop .*files are missing/,
      /byte-order mark/,
      /gatekit\.json is not read/,
    ]
  ) {
    assertMatch(stdout, fault);
  }
});

Deno.test("wired settings that cannot be parsed count as wired, and are left as they are", async () => {
  const files = {
    [SETTINGS]: '{"hooks": "deno run --allow-write=.gatekit',
    "deno.json": '{"tasks": {"approve": ".gatekit/gatekit approve"}}',
  };
  using sandbox = repository(files);
  for (const { code, stdout } of await Promise.all([gatekit(sandbox, ["doctor"]), gatekit(sandbox, ["uninstall"])])) {
    assertEquals(code, 1);
    assertMatch(stdout, /left untouched: line 1 is not JSON.*\n$/);
  }
  for (const [name, text] of Object.entries(files)) assertEquals(sandbox.read(name), text);
});
