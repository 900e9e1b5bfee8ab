// What the journal adds to a call, both events together, and how it grows.
//   deno run -A tests/bench/journal.ts REPOSITORY   in clones of a repository of your choice
//   deno run -A tests/bench/journal.ts --large      among 100,000 files
import { shellWords } from "../../lib/base/quote.ts";
import { filesBeneath } from "../faults/stored_files.ts";
import { agentWith } from "../secrets/verdicts.ts";
import { approvePolicy, type Call } from "../support/agent.ts";
import { assertEquals } from "../support/assert.ts";
import { folder, type Sandbox } from "../support/sandbox.ts";
import { journalOf } from "../journal/support.ts";
import { installedHook, passes } from "./installed.ts";
import { forget, largeRepo, report } from "./large_repo.ts";
import { type Contender, measure } from "./measure.ts";

const WITHOUT = { gates: { "undo": "off", "unseen-loss": "off", "protected-change": "off" } };
const AFTER = { hook_event_name: "PostToolUse", tool_response: {} };

/** Gives a maker of contenders that run the installed hook, then `effect`, then the hook again. */
async function bothEvents(sandbox: Sandbox, policy: object) {
  const hook = await installedHook(await approvePolicy(sandbox, policy));
  const both = (name: string, call: Call, effect = ":"): Contender => {
    const [before, after] = [{}, AFTER].map((fields) => hook(name, call, passes, fields));
    const [first, second] = [before, after].map(({ command, stdin }) => `echo ${shellWords([stdin!])} | (${command})`);
    return { ...before, stdin: "", command: `${first}; ${effect}; ${second}` };
  };
  return { hook, both };
}

async function inRepository(source: string) {
  using withJournal = folder(), without = folder();
  const contenders: Contender[] = [];
  for (const [side, sandbox] of [["with", withJournal], ["without", without]] as const) {
    sandbox.git("clone", "-q", source, ".");
    const file = sandbox.git("ls-files", "*.md").split("\n")[0];
    const { both } = await bothEvents(sandbox, side === "with" ? {} : WITHOUT);
    const edit = { tool: "Edit", input: { file_path: sandbox.path(file), old_string: "a", new_string: "b" } };
    contenders.push(
      both(`${side}: a program that changes nothing`, "some-tool"),
      both(`${side}: a program that changes a file`, "some-tool", `echo $$ >> ${file}`),
      both(`${side}: a program that makes a file`, "some-tool", "echo $$ > made-$$.txt"),
      both(`${side}: Edit`, edit, `echo $$ >> ${file}`),
      both(`${side}: a call that only reads`, "ls"),
    );
  }
  await new Promise((resume) => setTimeout(resume, 1100));
  const { root: cwd, env } = withJournal.write({ [`${withJournal.home}/empty.ts`]: "" });
  const empty = { name: "empty", command: `deno run --no-config ${withJournal.home}/empty.ts`, cwd, env };
  const results = await measure([empty, ...contenders]), { times, ms } = results.empty;
  console.log(`${withJournal.git("ls-files").split("\n").length} files. An empty run takes ${ms.toFixed(0)} ms.`);
  for (const name of Object.keys(results).filter((name) => name.startsWith("with: "))) {
    const base = results[name.replace("with", "without")].times;
    const added = results[name].times.map((took, round) => (took - base[round]) / times[round]).sort((a, b) => a - b);
    console.log(`${added[added.length >> 1].toFixed(2)} empty runs are added to ${name.slice(6)}`);
  }

  const journal = withJournal.path(".gatekit/journal"), agent = agentWith(withJournal, "undo");
  const bytes = () => filesBeneath(journal).reduce((sum, name) => sum + Deno.statSync(`${journal}/${name}`).size, 0);
  const [before, steps] = [bytes(), journalOf(withJournal).steps().length];
  for (let count = Number(Deno.env.get("CALLS") ?? 1000); count > 0; count--) await agent.does("some-tool");
  assertEquals([steps > 0, journalOf(withJournal).steps().length], [true, steps]);
  console.log(`The calls that changed nothing added ${bytes() - before} bytes to the journal's ${before}.`);
}

async function inLargeRepository() {
  const large = await largeRepo(), file = "packages/p0/m0/file0.ts", content = large.read(file);
  forget(large);
  try {
    // On a busy machine the journal would otherwise fall back to not looking.
    const { hook, both } = await bothEvents(large, { gates: { undo: { maxLookTime: "1m" } } });
    const look = hook("a look", "some-tool", passes);
    const edit = { tool: "Edit", input: { file_path: large.path(file), old_string: "value", new_string: "value" } };
    const first = { ...look, name: "the first look", command: `rm -rf .gatekit/journal; ${look.command}` };
    const status = { name: "git status", command: "git status", cwd: large.root, env: large.env };
    large.git("status");
    report(await measure([status, first], 3), () => "git status");
    const changed = { ...look, name: "a look that finds a change", command: `echo $$ >> ${file}; ${look.command}` };
    const rounds = Number(Deno.env.get("ROUNDS") ?? 9);
    report(
      await measure([status, look, changed, both("Edit, both events", edit, `echo $$ >> ${file}`)], rounds),
      () => "git status",
    );
  } finally {
    forget(large.write({ [file]: content }));
  }
}

if (!Deno.args.length) throw new Error("Name a repository to clone, or give --large.");
await (Deno.args[0] === "--large" ? inLargeRepository() : inRepository(Deno.realPathSync(Deno.args[0])));
