import { lstat } from "../../lib/base/files.ts";
import { HOST_IDS } from "../../lib/hosts/registry.ts";
import { DIALECTS } from "../hosts/dialects.ts";
import { Agent, approvePolicy } from "../support/agent.ts";
import { assert, assertEquals, assertMatch } from "../support/assert.ts";
import { installedAnswer } from "../support/installed.ts";
import { gatekit } from "../support/process.ts";
import { CHECKOUT, repository } from "../support/sandbox.ts";

const ALL = HOST_IDS.flatMap((id) => ["--host", id]);
const SKIPS_HOOKS = "git commit --no-verify";
const NO_PROGRAMS = { PATH: "/usr/bin:/bin" };

Deno.test("init wires every host beside what is there, doctor reports on each, and uninstall undoes it", async () => {
  const theirs = {
    ".cursor/hooks.json": '{"version": 1, "hooks": {"stop": [{"command": "say done"}]}}',
    ".windsurf/hooks.json": '{\n  "hooks": {}\n}\n',
  };
  using sandbox = repository({ "sub/a": "" }, "it's $here").write(theirs);
  const init = await gatekit(sandbox, ["init", ...ALL]);
  assertEquals(init.code, 0, init.stdout);
  assertMatch(init.stdout, /Codex: .*trust each hook/);
  assertEquals(sandbox.git("status", "--porcelain"), "?? gatekit.jsonc");
  await Promise.all(
    Object.keys(DIALECTS).filter((id) => id !== "cascade").map(async (id) => {
      assertMatch(
        (await installedAnswer(sandbox, id, SKIPS_HOOKS, { cwd: "sub" })).refusal ?? "",
        /^\[skip-hooks\]/,
        id,
      );
    }),
  );

  sandbox.git("worktree", "add", "-q", "../second");
  const doctor = JSON.parse((await gatekit(sandbox, ["doctor", "--json"])).stdout);
  const kiro = doctor.hosts.find(({ id }: { id: string }) => id === "kiro");
  assertEquals([doctor.ok, doctor.hosts.length, kiro.unwiredWorktrees], [true, 13, [`${sandbox.home}/code/second`]]);
  assert(kiro.lastFired && kiro.enforced.includes("denying a call") && kiro.advice.includes("sending a stop back"));

  await gatekit(sandbox, ["uninstall"]);
  for (const [file, text] of Object.entries(theirs)) assertEquals(sandbox.read(file), text);
  const left = sandbox.git("status", "--porcelain", "--ignored", "-uall").split("\n").filter((line) =>
    !line.includes(".gatekit/")
  );
  assertEquals(left, [...Object.keys(theirs), "gatekit.jsonc"].map((file) => `?? ${file}`));
});

Deno.test("init finds the hosts in use, and one unreadable config does not hold up the others", async () => {
  using sandbox = repository({ "QWEN.md": "" }).write({
    ".gemini/settings.json": "{ broken",
    ".kiro/steering/a.md": "",
  });
  const { code, stdout } = await gatekit(sandbox, ["init", "--json"], { env: NO_PROGRAMS });
  const { hosts, items } = JSON.parse(stdout);
  assertEquals([code, hosts, sandbox.read(".gemini/settings.json")], [1, ["qwen", "kiro"], "{ broken"]);
  assertMatch(items[0].text, /\.gemini\/settings\.json was left untouched/);
  assertMatch((await installedAnswer(sandbox, "qwen", SKIPS_HOOKS)).refusal!, /skip-hooks/);
});

Deno.test("no committed file gets this machine's paths, and a clone without gatekit is told, not blocked", async () => {
  using sandbox = repository({ ".gemini/settings.json": "{}" });
  assertEquals((await gatekit(sandbox, ["init", "--host", "gemini"])).code, 0);
  assert(
    ![CHECKOUT, Deno.execPath(), sandbox.env.DENO_DIR].some((path) =>
      sandbox.read(".gemini/settings.json").includes(path)
    ),
  );
  assertMatch((await installedAnswer(sandbox, "gemini", SKIPS_HOOKS)).refusal!, /skip-hooks/);
  Deno.removeSync(sandbox.path(".gatekit"), { recursive: true });
  const { code, refusal, stderr } = await installedAnswer(sandbox, "gemini", SKIPS_HOOKS);
  assertEquals([code, refusal], [0, undefined]);
  assertMatch(stderr, /not guarding this session/);
});

Deno.test("--strict turns a hook that cannot start into a denial on other hosts too", async () => {
  using sandbox = repository();
  await gatekit(sandbox, ["init", "--host", "codex", "--strict"]);
  sandbox.write({ ".codex/hooks.json": sandbox.read(".codex/hooks.json").replaceAll("dispatch.ts", "vanished.ts") });
  const { code, stderr } = await installedAnswer(sandbox, "codex", "ls");
  assertEquals(code, 2);
  assertMatch(stderr, /files are missing/);
});

Deno.test("init refuses the home folder, unless a policy is there already", async () => {
  using sandbox = repository();
  const inHome = { cwd: sandbox.home }, policy = `${sandbox.home}/gatekit.jsonc`;
  const { code, stderr } = await gatekit(sandbox, ["init", "--host", "claude"], inHome);
  assertMatch(stderr, /your home folder.*\n.*`init --user`/);
  assertEquals([code, lstat(policy), lstat(`${sandbox.home}/.claude`)], [1, undefined, undefined]);
  sandbox.write({ [policy]: "{}" });
  assertEquals((await gatekit(sandbox, ["init", "--host", "claude", "--dry-run"], inHome)).code, 0);
});

Deno.test("init --user guards any repository, with a personal policy beneath the project's", async () => {
  using sandbox = repository({ "sub/a": "" });
  const personal = `${sandbox.home}/.config/gatekit/gatekit.jsonc`;
  const rule = (message: string) => ({ id: "no-publish", runs: "npm publish", message });
  sandbox.write({ [personal]: JSON.stringify({ gates: { "skip-hooks": "warn" }, rules: [rule("Mine.")] }) });
  assertEquals((await gatekit(sandbox, ["init", "--user", "--host", "gemini"])).code, 0);
  assertEquals(sandbox.git("status", "--porcelain", "--ignored"), "");
  assertMatch(
    (await installedAnswer(sandbox, "gemini", "npm publish", { file: "user", cwd: "sub" })).refusal!,
    /Mine\./,
  );

  const reasonFor = async (command: string) => (await new Agent(sandbox).tries(command)).reason;
  assertEquals(await reasonFor(SKIPS_HOOKS), "");
  assertMatch(await reasonFor("echo {} > ~/.config/gatekit/.gatekit/policy.json"), /self-protection/);
  sandbox.write({ [personal]: "{}" });
  assertMatch(await reasonFor("npm publish"), /Mine\./);
  await approvePolicy(sandbox, { gates: { "skip-hooks": "deny" }, rules: [rule("Ours.")] });
  assertMatch(await reasonFor("npm publish") + await reasonFor(SKIPS_HOOKS), /Ours\.[^]*skip-hooks/);

  await gatekit(sandbox, ["uninstall", "--user"]);
  assertEquals(lstat(`${sandbox.home}/.gemini/settings.json`), undefined);
});

Deno.test("init --shared leaves one portable set of entries, which runs this machine's copy where init has run", async () => {
  using sandbox = repository();
  for (const flags of [[], ["--shared"], []]) {
    assertEquals((await gatekit(sandbox, ["init", "--host", "claude", ...flags])).code, 0);
  }
  const shared = sandbox.read(".claude/settings.json");
  assert(shared.includes("jsr:@gatekit/gatekit@") && !shared.includes(CHECKOUT));
  assert(!sandbox.read(".claude/settings.local.json").includes("gatekit"));
  assertMatch((await installedAnswer(sandbox, "claude", SKIPS_HOOKS, { file: "shared" })).refusal!, /skip-hooks/);
});
