// What happens to an install as the machine around it changes.
import { lstat } from "../../lib/base/files.ts";
import { ownEntries } from "../../lib/hosts/own_entries.ts";
import { assert, assertEquals, assertMatch, assertNotMatch } from "../support/assert.ts";
import { installedAnswer, installedReply } from "../support/installed.ts";
import { gatekit } from "../support/process.ts";
import { CHECKOUT, repository, type Sandbox } from "../support/sandbox.ts";

const LOCAL = ".claude/settings.local.json";
const SKIPS_HOOKS = "git commit --no-verify";

const copyOf = (sandbox: Sandbox): string => JSON.parse(sandbox.read(".gatekit/install.json")).copy;

async function wired(...flags: string[]) {
  const sandbox = repository({ "a.txt": "1", ".gemini/settings.json": "{}" });
  const { code, stdout, stderr } = await gatekit(sandbox, ["init", "--host", "claude", ...flags]);
  assertEquals(code, 0, stdout + stderr);
  return sandbox;
}

/** Rewrites the paths that `init` left, as if what they named had gone or changed. */
function repoint(sandbox: Sandbox, from: string, to: string) {
  for (const file of [LOCAL, ".gatekit/gatekit", ".gatekit/hook"].filter((file) => lstat(sandbox.path(file)))) {
    sandbox.write({ [file]: sandbox.read(file).replaceAll(from, to) });
  }
}

/** A PATH with sh and git, and no Deno. */
function withoutDeno(sandbox: Sandbox) {
  Deno.mkdirSync(`${sandbox.home}/bin`);
  for (const name of ["sh", "git"]) {
    const path = sandbox.env.PATH.split(":").map((dir) => `${dir}/${name}`).find(lstat)!;
    Deno.symlinkSync(path, `${sandbox.home}/bin/${name}`);
  }
  sandbox.env.PATH = `${sandbox.home}/bin`;
}

async function assertToldAndFree(sandbox: Sandbox, why: RegExp, events: string[]) {
  for (const event of events) {
    const { code, stdout } = await installedReply(sandbox, LOCAL, event);
    assertEquals(code, 0);
    assertMatch(JSON.parse(stdout).systemMessage, /^gatekit is not guarding this session: /);
    assertMatch(JSON.parse(stdout).systemMessage, why);
  }
  const commit = await sandbox.run(["git", "commit", "--allow-empty", "-m", "Mine"]);
  assertEquals(commit.code, 0, commit.stderr);
  assertMatch(commit.stderr, /this commit was not checked.*gatekit init/);
}

Deno.test("the wiring names a copy of gatekit, which the agent cannot change", async () => {
  using sandbox = await wired();
  const copy = copyOf(sandbox);
  for (const file of [LOCAL, ".gatekit/gatekit"]) assert(!sandbox.read(file).includes(CHECKOUT));
  const calls = [`echo > ${copy}/node_modules/unbash/package.json`, `rm -r ${copy}/../cache/gen`, `mv ${copy} /tmp/x`];
  for (const { refusal } of await Promise.all(calls.map((call) => installedAnswer(sandbox, "claude", call)))) {
    assertMatch(refusal!, /^\[self-protection\].*what the hook runs/);
  }
  assertMatch((await gatekit(sandbox, ["explain", calls[0]])).stdout, /what the hook runs/);
});

Deno.test("without its files the hook says so, lets calls and commits go, and --strict blocks", async () => {
  using sandbox = await wired("--git", "--host", "gemini", "--host", "copilot"), strict = await wired("--strict");
  const copilot = ".github/hooks/gatekit.local.json";
  sandbox.write({ [copilot]: sandbox.read(copilot).replaceAll(copyOf(sandbox), "/gone") });
  for (const one of [sandbox, strict]) repoint(one, copyOf(one), "/gone");
  await assertToldAndFree(sandbox, /missing\. Run `gatekit init`/, ["SessionStart", "UserPromptSubmit", "PreToolUse"]);
  // Copilot takes any exit but 0 as a denial, and Gemini's wiring is tracked.
  for (const id of ["copilot", "gemini"]) {
    const { code, refusal, stderr } = await installedAnswer(sandbox, id, "ls");
    assertEquals([code, refusal], [0, undefined]);
    assertMatch(stderr, /not guarding this session: its files are missing/);
  }
  assertMatch((await installedReply(sandbox, ".gemini/settings.json", "SessionStart")).stdout, /not guarding/);
  const doctor = await sandbox.run([sandbox.path(".gatekit/gatekit"), "doctor"]);
  assertMatch(doctor.stderr, /^gatekit is not guarding this project: its files are missing\. Run .*\n$/);
  const blocked = await installedAnswer(strict, "claude", "ls");
  assertEquals(blocked.code, 2);
  assertMatch(blocked.stderr, /its files are missing/);
});

Deno.test("without Deno the hook says so, and commits go through", async () => {
  using sandbox = await wired("--git");
  repoint(sandbox, /^deno=(.*)/m.exec(sandbox.read(".gatekit/gatekit"))![1], "/gone/deno");
  withoutDeno(sandbox);
  await assertToldAndFree(sandbox, /Deno is not installed\. Install/, ["SessionStart", "PreToolUse"]);
});

Deno.test("where Deno itself fails, each turn says so, and commits go through", async () => {
  using sandbox = await wired("--git");
  const broken = `${sandbox.home}/deno`;
  Deno.writeTextFileSync(broken, "#!/bin/sh\necho 'error: unexpected argument' >&2\nexit 1\n", { mode: 0o755 });
  repoint(sandbox, /^deno=(.*)/m.exec(sandbox.read(".gatekit/gatekit"))![1], broken);
  await assertToldAndFree(sandbox, /cannot start.*deno upgrade/, ["SessionStart", "UserPromptSubmit"]);
});

Deno.test("before and after a call, the shell becomes the hook and starts nothing else", async () => {
  using sandbox = await wired();
  const spy = `${sandbox.home}/deno`;
  Deno.writeTextFileSync(spy, '#!/bin/sh\necho "$PPID"\n', { mode: 0o755 });
  repoint(sandbox, /^deno=(.*)/m.exec(sandbox.read(".gatekit/gatekit"))![1], spy);
  withoutDeno(sandbox);
  for (const event of ["PreToolUse", "PostToolUse"]) {
    assertEquals(await installedReply(sandbox, LOCAL, event), { code: 0, stdout: `${Deno.pid}\n`, stderr: "" });
  }
});

Deno.test("init, doctor, self-protection and uninstall follow CLAUDE_CONFIG_DIR and CODEX_HOME", async () => {
  using sandbox = repository();
  const files = [`${sandbox.home}/work/claude/settings.json`, `${sandbox.home}/work/codex/hooks.json`];
  const env = { CLAUDE_CONFIG_DIR: `${sandbox.home}/work/claude`, CODEX_HOME: `${sandbox.home}/work/codex/` };
  const init = await gatekit(sandbox, ["init", "--user", "--host", "claude", "--host", "codex"], { env });
  assertEquals(init.code, 0, init.stdout);
  for (const file of files) assert(ownEntries(JSON.parse(sandbox.read(file))).length);
  assertEquals([lstat(`${sandbox.home}/.claude`), lstat(`${sandbox.home}/.codex`)], [undefined, undefined]);
  const [there, usual] = await Promise.all([gatekit(sandbox, ["doctor"], { env }), gatekit(sandbox, ["doctor"])]);
  assertEquals([there.code, usual.code], [0, 1], there.stdout);
  const tool_input = { command: `echo {} > ${files[0]}` };
  const { stdout } = await installedReply(sandbox, files[0], "PreToolUse", { tool_name: "Bash", tool_input });
  assertMatch(stdout, /\[self-protection\]/);
  await gatekit(sandbox, ["uninstall", "--user"], { env });
  assertEquals(files.map(lstat), [undefined, undefined]);
});

Deno.test("init and doctor fail where settings keep the host from starting the hook", async () => {
  using sandbox = repository();
  const [codex, claude] = [`${sandbox.home}/.codex/config.toml`, `${sandbox.home}/.claude/remote-settings.json`];
  sandbox.write({ [codex]: "\ufeff[features]\r\nhooks = false\r\n", [claude]: '{"allowManagedHooksOnly": true}' });
  for (const args of [["init", "--host", "claude", "--host", "codex"], ["doctor"]]) {
    const { code, stdout } = await gatekit(sandbox, args);
    assertEquals(code, 1);
    assertMatch(stdout, /Claude Code: gatekit is not guarding it, as "allowManagedHooksOnly" in .*administrator/);
    assertMatch(stdout, /Codex: gatekit is not guarding it, as "features.hooks" in .*config\.toml/);
  }
  sandbox.write({ ".codex/config.toml": "features.hooks = true", [claude]: '{"allowManagedHooksOnly": false}' });
  assertEquals((await gatekit(sandbox, ["doctor"])).code, 0);
});

Deno.test("uninstall leaves no wiring in any worktree, and keeps the user's own exclusions", async () => {
  const exclude = "# mine\n/.codex/hooks.json\n";
  using sandbox = repository().write({ ".git/info/exclude": exclude, ".codex/hooks.json": "{}" });
  const second = `${sandbox.home}/code/second`;
  sandbox.git("worktree", "add", "-q", second);
  await gatekit(sandbox, ["init", "--git", "--host", "claude", "--host", "codex", "--host", "copilot"]);
  await gatekit(sandbox, ["init", "--host", "claude"], { cwd: second });
  await gatekit(sandbox, ["init", "--shared", "--host", "gemini"], { cwd: second });

  await gatekit(sandbox, ["uninstall", "--host", "copilot"]);
  assertNotMatch(sandbox.read(".git/info/exclude"), /github/);
  assertMatch((await installedAnswer(sandbox, "claude", SKIPS_HOOKS)).refusal!, /skip-hooks/);
  assertEquals((await gatekit(sandbox, ["uninstall"])).code, 0);
  const names = (dir: string) => [...Deno.readDirSync(sandbox.path(dir))].map(({ name }) => name).sort();
  assertEquals(names("."), [".codex", ".gatekit", ".git", "gatekit.jsonc"]);
  assertEquals(names(second).filter((name) => name !== "gatekit.jsonc"), [".gatekit", ".git"]);
  assertEquals([names(".git/hooks"), lstat(`${second}/.gatekit/hook`)], [[], undefined]);
  assertEquals(sandbox.read(".git/info/exclude"), exclude);
});

Deno.test("a home or temporary folder behind a link, as macOS has, counts where it really is", async () => {
  using sandbox = repository();
  const [home, tmp] = [`${sandbox.home}/home`, `${sandbox.home}/tmp`];
  sandbox.write({
    [`${sandbox.home}/private/tmp/a`]: "1",
    [`${sandbox.home}/private/dotfiles/gatekit/.gatekit/b`]: "",
  });
  for (const link of [home, tmp]) Deno.symlinkSync(link === home ? "private" : "private/tmp", link);
  Deno.symlinkSync("dotfiles", `${home}/.config`);
  const explain = (call: string) => gatekit(sandbox, ["explain", call], { env: { HOME: home, TMPDIR: `${tmp}/` } });
  const [scratch, state] = await Promise.all([explain(`rm ${tmp}/a`), explain("rm ~/.config/gatekit/.gatekit/b")]);
  assertEquals(scratch.code, 0, scratch.stdout);
  assertMatch(state.stdout, /self-protection/);
});
