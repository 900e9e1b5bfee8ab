import { shellWords } from "../../lib/base/quote.ts";
import { LIMITS } from "../../lib/shell/limits.ts";
import { copyOf } from "../journal/support.ts";
import { Agent, approvePolicy, ledgerOf, projectOf } from "../support/agent.ts";
import { assertEquals, assertMatch } from "../support/assert.ts";
import { installedAnswer } from "../support/installed.ts";
import { claudeAnswer, CLI, gatekit, hookWords, preToolUse } from "../support/process.ts";
import { CHECKOUT, repository, type Sandbox } from "../support/sandbox.ts";

const STOPPED = "git commit --no-verify";
const HOOK = shellWords(hookWords());
/** What a host does: past its time it ends the hook, which then has denied nothing. */
const HOST = ["timeout", "-s", "KILL", "30"];

const CAPPED = ["prlimit", `--data=${1.5 * 2 ** 30}`, "--cpu=25", "--core=0"];

async function answerOf(sandbox: Sandbox, words: string[], call: string = STOPPED) {
  const stdin = JSON.stringify(preToolUse(sandbox, call, { transcript_path: sandbox.path("transcript.jsonl") }));
  return claudeAnswer(await sandbox.run([...HOST, ...words], { stdin }));
}

/** Runs a script with a small disk of its own in place of the project. */
function onSmallDisk({ root, home }: Sandbox, script: string) {
  const fills = `cp -a ${shellWords([`${home}/original/.`])} . && { cat /dev/zero >filler; } 2>/dev/null`;
  const mounts = ["--dev-bind", "/", "/", "--bind", root, `${home}/original`, "--size", "2000000", "--tmpfs", root];
  return ["bwrap", ...mounts, "--chdir", root, "sh", "-c", `${fills}; ${script}`];
}

Deno.test("on a full disk or in a read-only project the gates hold, and the person is told", async () => {
  using fresh = repository(), used = await approvePolicy(repository(), {});
  for (const sandbox of [fresh, used]) {
    const readOnly = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", sandbox.root, sandbox.root, ...hookWords()];
    for (const [words, cause] of [[onSmallDisk(sandbox, HOOK), /No space/], [readOnly, /Read-only/]] as const) {
      const [stopped, harmless] = await Promise.all([STOPPED, "ls"].map((call) => answerOf(sandbox, words, call)));
      assertEquals([stopped.decision, harmless.decision], ["deny", "pass"], stopped.stderr);
      for (const { notice } of [stopped, harmless]) assertMatch(notice, cause);
    }
  }
});

Deno.test("a full disk leaves the journal and the files whole, and a rewind works once there is room", async () => {
  using sandbox = repository({ "a.txt": "committed" }).write({ "notes.md": "unsaved" });
  await new Agent(sandbox, "s1").tries("some-tool", { tool_use_id: "t1" });
  const after = { hook_event_name: "PostToolUse", tool_use_id: "t1", tool_response: {} };
  const rewind = shellWords([...CLI, "rewind", "turn"]), files = "cat a.txt notes.md; echo";
  const script = `echo wrecked >a.txt; echo wrecked >notes.md; cat /dev/zero >>filler; mv filler .git/; ${HOOK}; echo
    ${rewind} >&2; ${files}; rm .git/filler; ${rewind} >&2; ${files}`;
  const stdin = JSON.stringify(preToolUse(sandbox, "some-tool", after));
  const { stdout, stderr } = await sandbox.run(onSmallDisk(sandbox, script), { stdin });
  assertMatch(stdout, /No space.*replaced notes\.md.*\n+wrecked\nwrecked\n\ncommittedunsaved\n$/);
  assertMatch(stderr, /No space[^]*Restored notes\.md/);
});

Deno.test("rewind works in folders that a program has made read-only", async () => {
  using sandbox = repository({ "src/a.txt": "committed" });
  const before = copyOf(sandbox), script = "rm src/a.txt; mkdir made; echo new >made/b.txt; chmod 555 src made";
  await new Agent(sandbox, "s1").does("some-tool", () => sandbox.run(["sh", "-c", script]));
  const unprivileged = ["bwrap", "--dev-bind", "/", "/", "--cap-drop", "ALL"];
  const { code, stdout } = await sandbox.run([...unprivileged, ...CLI, "rewind", "turn"]);
  assertEquals([code, copyOf(sandbox)], [0, before], stdout);
});

Deno.test("init on a full disk says so, and leaves the user's files as they were", async () => {
  using sandbox = repository({ "deno.json": "{}", ".claude/settings.local.json": "{}" });
  const script = `${shellWords([...CLI, "init", "--host", "claude"])}; git status --porcelain -uno`;
  const { stdout, stderr } = await sandbox.run(onSmallDisk(sandbox, script));
  assertMatch(stderr, /No space/);
  assertEquals(stdout, "");
});

Deno.test("with a moved Deno the hook takes the one on PATH, and where it cannot start it fails aloud", async () => {
  using sandbox = repository();
  await gatekit(sandbox, ["init", "--host", "claude", "--strict"]);
  const file = ".claude/settings.local.json", settings = sandbox.read(file);
  sandbox.write({ [file]: settings.replaceAll(/ d=\S+; \[/g, ` d=${sandbox.home}/gone; [`) });
  assertMatch((await installedAnswer(sandbox, "claude", STOPPED)).stdout, /skip-hooks/);
  Deno.mkdirSync(`${sandbox.home}/bin`);
  Deno.symlinkSync("/bin/sh", `${sandbox.home}/bin/sh`);
  const lost = await installedAnswer(sandbox, "claude", STOPPED, { env: { PATH: `${sandbox.home}/bin` } });
  assertEquals(lost.code, 2);
  assertMatch(lost.stderr, /Deno is not installed/);
});

Deno.test("with a cold cache and no network a plain command is judged, and another is denied with the cause", async () => {
  using sandbox = repository();
  const offline = ["bwrap", "--dev-bind", "/", "/", "--unshare-net", "env", `DENO_DIR=${sandbox.home}/cold`];
  assertMatch((await answerOf(sandbox, [...offline, ...hookWords()])).reason, /skip-hooks/);
  const { decision, reason } = await answerOf(sandbox, [...offline, ...hookWords()], "for f in *; do ls $f; done");
  assertEquals(decision, "deny");
  assertMatch(reason, /npm|unbash/);
});

Deno.test("the hook answers before the host gives up, whatever it waits for", async () => {
  const entry = (check: string) => `
    import { builtinGates, runHook } from "${CHECKOUT}/mod.ts";
    const stuck = { id: "stuck", description: "", on: "PreToolUse", mode: "deny", async *check() { ${check} } };
    await runHook({ gates: [stuck, ...builtinGates] });`;
  const never = "await new Promise(() => setInterval(() => {}, 1000));";
  using sandbox = repository({ "gate.js": entry(never) }), locked = repository();
  using lock = Deno.openSync(projectOf(locked).store.prepare("lock"), { write: true, create: true });
  lock.lockSync(true);
  const leftOpen = (
    name: string,
    feed: string,
  ) => ["sh", "-c", `mkfifo ${name}; exec 3<>${name}; ${feed}; ${HOOK} <&3`];
  const cases: [Sandbox, string[], RegExp][] = [
    [sandbox, leftOpen("whole", "cat >&3"), /skip-hooks/],
    [sandbox, leftOpen("partial", "echo { >&3"), /not JSON/],
    [sandbox, hookWords("gate.js"), /\[stuck\] The gate had no answer/],
    [locked, hookWords(), /skip-hooks[^]*Another process holds/],
  ];
  await Promise.all(cases.map(async ([where, words, expected]) => {
    const { decision, reason, notice, code } = await answerOf(where, words);
    assertEquals([decision, code], ["deny", 0], `${expected}`);
    assertMatch(reason + notice, expected);
  }));
  assertEquals(ledgerOf(locked).map(({ decision }) => decision), ["deny"]);
});

Deno.test("a pipe or a huge file in place of one that the hook reads does not hold up its answer", async () => {
  const names = [
    ["gatekit.jsonc", "deno.json", "package.json", "Makefile", "run.sh", ".env", "a.patch", "transcript.jsonl"],
    [".gitignore", ".gitattributes", ".claude/settings.json", ".git/info/exclude"],
    ...["policy.json", "ledger.jsonl", "lock", "sessions/s1.json"].map((name) => [`.gatekit/${name}`]),
    ...["HEAD", "config", "index", "packed-refs"].map((name) => [`.git/${name}`]),
  ];
  const call = `deno task a; npm run a; make; sh run.sh; cat .env; git apply a.patch; git reset --hard; git clean -f
    echo >.claude/settings.json; ${STOPPED}`;
  for (const group of names) {
    await Promise.all(["mkfifo", "truncate -s 8G"].map(async (maker) => {
      using sandbox = repository({ "a.txt": "a" });
      await new Agent(sandbox).send("SessionStart");
      const script = `for f; do mkdir -p "$(dirname "$f")"; rm -f "$f"; ${maker} "$f"; done; exec ${HOOK}`;
      const { decision, stderr } = await answerOf(sandbox, [...CAPPED, "sh", "-c", script, "sh", ...group], call);
      assertEquals(decision, "deny", `${maker} ${group}: ${stderr}`);
    }));
  }
});

Deno.test("input past a limit gets a clear refusal, under a cap on memory and time", async () => {
  using sandbox = repository({ "big.sh": `#${"a".repeat(LIMITS.file)}\nrm -rf .git` });
  const around = (json: string) =>
    JSON.stringify(preToolUse(sandbox, { tool: "mcp__a__b", input: { a: "HERE" } })).replace('"HERE"', () => json);
  const shell = (command: string) => JSON.stringify(preToolUse(sandbox, command));
  const cases: [string, RegExp][] = [
    [around("[".repeat(1e7) + "]".repeat(1e7)), /nested over 200 levels/],
    [around(`[${"{},".repeat(1e7)}1]`), /over 500000 values/],
    [around(`"${"a".repeat(2 ** 25)}"`), /larger than 32 MB/],
    [shell("#".repeat(LIMITS.text + 1)), /characters of text/],
    [shell("x=ab; while :; do x=$x$x; done"), /characters of text/],
    [shell(`${"( ".repeat(1e5)}a${" )".repeat(1e5)}`), /nest/],
    [shell("a;".repeat(LIMITS.steps + 1)), /steps/],
    [shell(`a${"|a".repeat(1e5)}`), /stages/],
    [shell(`rm ${"{a,b}".repeat(40)}`), /words/],
    [shell(`rm ${"[".repeat(3000)}*`), /pattern/],
    [shell("for a in {1..9999}; do for b in {1..9999}; do rm $a$b; done; done"), /unclear-call/],
    [shell(`rm -rf .git ${"a/".repeat(1e5)}b`), /\.git/],
  ];
  for (const [stdin, cause] of cases) {
    const { decision, reason, stderr, code } = claudeAnswer(await sandbox.run([...CAPPED, ...hookWords()], { stdin }));
    assertMatch(decision, /ask|deny/, `${cause}: exit ${code} ${stderr}`);
    assertMatch(reason, cause);
  }
});
