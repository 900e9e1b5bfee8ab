// Whatever only saves time must change no decision.
import { heavyPolicy } from "../bench/heavy_policy.ts";
import { exampleCalls, tableCalls } from "../gates/table_calls.ts";
import { approvePolicy } from "../support/agent.ts";
import { assert, assertEquals } from "../support/assert.ts";
import { asCase, casesIn, differences, judgeConfined } from "../support/confined.ts";
import { CHECKOUT, type Sandbox, shop, TEST_CACHE } from "../support/sandbox.ts";

/** For each shortcut, the functions that make it up, and what each gives when it rules nothing out. */
const SHORTCUTS: Record<string, [file: string, name: string, result: string][]> = {
  "plain reader": [["lib/shell/bash/plain.ts", "function readPlain", "undefined"]],
  "mayMeet": [
    ["hooks/gates/rules/call.ts", "  mayRun", "this.context.event.tool?.command !== undefined"],
    ["hooks/gates/rules/call.ts", "  #mayTouch", "true"],
    ["hooks/gates/rules/call.ts", "  mayHold", "true"],
    ["hooks/gates/rules/call.ts", "function mayName", "true"],
    ["hooks/gates/rules/judge.ts", "function mayBearOn", "true"],
  ],
  "plainly met": [["hooks/gates/rules/plainly_met.ts", "function notPlainlyMet", "rules"]],
  "secrets screen": [["lib/secrets/screen.ts", "function mayHoldSecret", "true"]],
  "needles": [["lib/rules/needles.ts", "function mayMatch", "true"]],
  "mayLose": [["hooks/gates/loss/may_lose.ts", "function mayLose", "true"]],
  "mayHoldHook": [["hooks/gates/guard/skip_hooks.ts", "function mayHoldHook", "true"]],
  "onlyReads": [["lib/journal/may_change.ts", "function onlyReads", "false"]],
  "stored journal": [["lib/journal/journal.ts", "  isComplete", "false"]],
  "long calls": [
    ["lib/simulate/git/repo_state.ts", "function startingPoint", "undefined"],
    ["lib/shell/recorder.ts", "  private withoutDrafts", "origins"],
    ["hooks/gates/secrets/secret_commit.ts", "function onlyGainsPlainLines", "false"],
  ],
  "quiet path": [
    ["lib/engine/settled.ts", "function isSettled", "false"],
    ["lib/engine/process_event.ts", "function isSurelyDenied", "false"],
    ["lib/engine/process_event.ts", "function isUneventful", "false"],
    ["lib/engine/decide_and_store.ts", "function hasMessages", "true"],
  ],
};
/** A shortcut that is wrong, to show that the comparison sees one. */
const BROKEN = { broken: [["hooks/gates/loss/may_lose.ts", "function mayLose", "false"]] };
const ALL = ["triggers", ...Object.keys(SHORTCUTS)];

/** A copy of the source in which each shortcut can be switched off. The product itself has no such switch. */
async function withSwitches(sandbox: Sandbox) {
  const copy = `${TEST_CACHE}/with-switches`;
  const script = 'rm -rf "$1" && mkdir -p "$1/tests" && cp -R hooks lib "$1" && cp -R tests/support "$1/tests"';
  assertEquals((await sandbox.run(["sh", "-c", script, "sh", copy], { cwd: CHECKOUT })).stderr, "");
  for (const [shortcut, functions] of Object.entries({ ...SHORTCUTS, ...BROKEN })) {
    for (const [file, name, result] of functions) {
      const source = Deno.readTextFileSync(`${copy}/${file}`), head = new RegExp(`${name}\\([^]*?\\{\\n`);
      assert(head.test(source), `${file} has no ${name}`);
      const exit = `if (globalThis.without.includes("${shortcut}")) return ${result};\n`;
      Deno.writeTextFileSync(`${copy}/${file}`, source.replace(head, `$&${exit}`));
    }
  }
  return copy;
}

const RULES = [
  { runs: "git push" },
  { runs: ["rm -rf", "npm run *", "python3"] },
  { writes: "src/**/*.ts", adds: ["(?i)todo|console\\.log", "\\d+"] },
  { writes: "*.md", require: { header: "^# " } },
  { creates: "**", require: { name: "^[a-z]+\\.txt$" } },
  { writes: "src", require: { file: "notes/*.md" } },
  { deletes: "notes" },
  { reads: "*.json" },
  { tool: "Edit" },
  { pushes: "*" },
  { writes: "src", removes: "\\w+" },
  { says: "[a-z]" },
  { commits: "src" },
  { runs: "git commit", require: { subject: "^fix: " } },
  { runs: "rm", directory: ["**", "!."] },
  { env: "*" },
  { piped: ["head", "grep"] },
  { runs: "rm", typed: false },
  { writes: "src", byHand: true, agent: "main", worktree: "main" },
  { runs: "git", after: "cd" },
  { writes: "src", require: { companion: "tests/{name}.test.{ext}" } },
].map((rule, at) => ({ id: `own-${at}`, message: "Do not.", mode: "warn", ...rule }));

Deno.test("shortcuts", async (t) => {
  using sandbox = await shop();
  const copy = await withSwitches(sandbox);
  const cases = casesIn(sandbox, "verdicts.jsonl", "more_verdicts.jsonl", "effects.jsonl", "more_effects.jsonl");
  const calls = [...cases, ...await exampleCalls(), ...Object.values(tableCalls(sandbox)).flat()];
  const judge = (without: string[], some = calls) => judgeConfined(sandbox, { calls: some, without }, copy);

  await t.step("the comparison sees a shortcut that is wrong", async () => {
    const some = [asCase("git reset --hard")];
    assertEquals(differences(some, await judge([], some), await judge(["broken"], some)).length, 1);
  });

  await t.step("none changes a decision, with the default and the optional gates, rules and checks", async () => {
    const { gates, rules } = await heavyPolicy(10);
    const checks = { test: { run: "true", inputs: ["src"] } }, require = { commit: ["test"], push: ["test"] };
    await approvePolicy(sandbox, { gates, rules: [...rules, ...RULES], checks, require });
    const [usual, thorough] = await Promise.all([judge([]), judge(ALL)]);
    const found = new Set(usual.flatMap(({ findings }) => findings.map(({ gate }) => gate)));
    assertEquals(RULES.map(({ id }) => id).filter((id) => !found.has(id) && id !== "own-5"), []);

    // Each alone is tried where all together differ, which names the one at fault, and on every call when fuzzing.
    const differing = calls.filter((call, at) => differences([call], [usual[at]], [thorough[at]]).length);
    const some = Deno.env.has("FUZZ_RUNS") ? calls : differing, wrong = [];
    const expected = some.map((call) => usual[calls.indexOf(call)]);
    for (const shortcut of some.length ? ALL : []) {
      wrong.push(...differences(some, expected, await judge([shortcut], some)).map((one) => `${shortcut}: ${one}`));
    }
    assertEquals(wrong, []);
    assertEquals(differing, []);
  });
});

Deno.test("explain gives the hook's findings on every command among the cases", async () => {
  using sandbox = await approvePolicy(await shop(), {});
  const calls = casesIn(sandbox, "verdicts.jsonl", "more_verdicts.jsonl", "effects.jsonl", "more_effects.jsonl")
    .filter(({ input }) => input.command);

  const [hook, explain] = (await Promise.all([
    judgeConfined(sandbox, { calls }),
    judgeConfined(sandbox, { calls, asExplain: true }),
  ])).map((decisions) => decisions.map(({ verdict, findings }) => ({ verdict, findings })));

  assertEquals(differences(calls, hook, explain), []);
});
