import { Config } from "../../lib/git/config.ts";
import { openRepo } from "../../lib/git/repo.ts";
import { Agent, approvePolicy } from "../support/agent.ts";
import { assertEquals, assertMatch } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { repository } from "../support/sandbox.ts";

const open = (box) => openRepo(box.root, { home: box.home })!;

Deno.test("a split index is read as git lists it, through long runs of changes", () => {
  const files = (from, to, text) =>
    Object.fromEntries(Array.from({ length: to - from }, (_, n) => [`f${1000 + from + n}`, text]));
  using box = repository(files(0, 500, "a"));
  box.git("config", "splitIndex.maxPercentChange", "100");
  box.git("update-index", "--split-index");
  box.write({ ...files(3, 200, "b"), "f1250x": "new" }).git("rm", "-q", ...Object.keys(files(300, 480, "")));
  box.git("add", "-A");
  assertEquals(
    open(box).index.entries.map(({ id, path }) => `100644 ${id} 0\t${path}`),
    box.git("ls-files", "-s").split("\n"),
  );
  assertEquals(open(box).status().filter(({ unstaged }) => unstaged), []);
});

Deno.test("an include that depends on a remote's address is followed as git follows it", () => {
  using box = repository().write({
    "../../.gitconfig": '[includeIf "hasconfig:remote.*.url:https://example.com/**"]\npath = yes\n' +
      '[includeIf "hasconfig:remote.*.url:https://example.org/**"]\npath = no',
    "../../yes": "[a]\nv = yes",
    "../../no": "[a]\nv = no",
  });
  box.git("remote", "add", "origin", "https://example.com/team/shop.git");
  assertEquals([new Config(open(box), box.home).get("a.v"), box.git("config", "a.v")], ["yes", "yes"]);
});

Deno.test("the installed hook and explain follow the variables that move git's settings", async () => {
  using box = repository({ "a.txt": "a" });
  await gatekit(box, ["init", "--host", "claude"]);
  box.write({
    ".env.local": "DEBUG=1\n",
    "../../xdg/git/ignore": ".env.local",
    "../../other": "[core]\nexcludesFile = ~/xdg/git/ignore",
  });
  const { command } = JSON.parse(box.read(".claude/settings.local.json")).hooks.PreToolUse[0].hooks[0];
  const call = {
    hook_event_name: "PreToolUse",
    cwd: box.root,
    tool_name: "Bash",
    tool_input: { command: "git add -A" },
  };
  for (const env of [{}, { XDG_CONFIG_HOME: `${box.home}/xdg` }, { GIT_CONFIG_GLOBAL: `${box.home}/other` }]) {
    const takes = (await box.run(["git", "add", "-An"], { env })).stdout.includes(".env.local");
    const { stdout } = await box.run(["sh", "-c", command], {
      env,
      stdin: JSON.stringify({ ...call, session_id: "a" }),
    });
    const { code } = await gatekit(box, ["explain", "git add -A"], { env });
    assertEquals([takes, stdout.includes("deny"), code === 1], Array(3).fill(!Object.keys(env).length));
  }
});

function filtered(files) {
  const box = repository();
  box.git("config", "filter.crypt.clean", "tr a-z n-za-m");
  box.git("config", "filter.crypt.smudge", "tr a-z n-za-m");
  return box.write({ ".gitattributes": "*.enc filter=crypt", ...files }).commit();
}

Deno.test("a file with a clean filter that was only touched is not unsaved work", async () => {
  using box = filtered({ "a.enc": "hello" });
  Deno.utimeSync(box.path("a.enc"), 1e9, 1e9), box.git("status");
  const agent = new Agent(box);
  await agent.send("SessionStart", { source: "startup" });
  box.write({ "a.enc": "hello" });
  assertEquals((await agent.tries("git reset --hard")).verdict, "pass");
  box.write({ "a.enc": "jello" });
  assertEquals((await agent.tries("git reset --hard")).verdict, "deny");
});

Deno.test("a receipt holds when a file with a clean filter is staged", async () => {
  using box = await approvePolicy(filtered({ "a.enc": "hello" }), {
    checks: { t: "true" },
    require: { commit: ["t"] },
  });
  box.write({ "a.enc": "changed" });
  assertEquals((await gatekit(box, ["verify"])).code, 0);
  box.git("add", "-A");
  assertEquals((await new Agent(box).tries("git commit -m a")).verdict, "pass");
  box.write({ "a.enc": "changed again" }).git("add", "-A");
  assertEquals((await new Agent(box).tries("git commit -m a")).verdict, "deny");
});

Deno.test({ name: "a name that is not UTF-8 counts as git counts it", ignore: Deno.build.os !== "linux" }, async () => {
  using box = repository({ "a.txt": "a" });
  await box.run(["bash", "-c", "mkdir old; echo a > old/$'caf\\xe9'; git add -A; git commit -qm a"]);
  const agent = new Agent(box),
    verdicts = async (...calls) => await Array.fromAsync(calls, async (call) => (await agent.tries(call)).verdict);
  assertEquals([open(box).status(), box.git("status", "--short")], [[], ""]);
  assertEquals(await verdicts("git reset --hard", "rm -r old", "git add -A && git commit -m a"), [
    "pass",
    "pass",
    "pass",
  ]);

  await box.run(["bash", "-c", "mkdir new $'d\\xff'; echo a > new/$'caf\\xe9'; echo a > $'d\\xff/a'"]);
  assertEquals(open(box).status().map(({ path }) => path), ["d\ufffd", "new/caf\ufffd"]);
  assertEquals([...open(box).workingFiles()].length, 4);
  assertEquals(await verdicts("rm -r new", "rm new/*", "rm -r d*", "git clean -fd", "git add -A"), [
    "deny",
    "deny",
    "deny",
    "deny",
    "pass",
  ]);
  assertMatch((await agent.tries("rm -r new")).reason, /new\/caf/);
});
