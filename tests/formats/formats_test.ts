import { GatekitError } from "../../lib/base/errors.ts";
import { readText } from "../../lib/base/files.ts";
import { projectPolicy } from "../../lib/cli/policy.ts";
import { readReceipts } from "../../lib/contract/receipt.ts";
import { recall } from "../../lib/contract/record.ts";
import { notAccepted } from "../../lib/contract/weakened/accepted.ts";
import { keptResults } from "../../lib/contract/weakened/examine.ts";
import { recur } from "../../hooks/gates/conversation/recurrence.ts";
import { FileList } from "../../lib/journal/file_list.ts";
import { Journal } from "../../lib/journal/journal.ts";
import { oldSaves } from "../../lib/journal/old_saves.ts";
import { readState } from "../../lib/journal/state.ts";
import { readInstall } from "../../lib/ledger/install.ts";
import type { Project } from "../../lib/ledger/project.ts";
import { readLedger } from "../../lib/ledger/read.ts";
import { readSession } from "../../lib/ledger/session.ts";
import { abandon } from "../../lib/pipeline/runs.ts";
import { readDraft } from "../../lib/policy/draft.ts";
import { readGrants } from "../../lib/policy/grants.ts";
import { POLICY_FORMAT } from "../../lib/policy/in_force.ts";
import { recordedPolicy } from "../../lib/policy/record.ts";
import { filesBeneath } from "../faults/stored_files.ts";
import { Agent, projectOf } from "../support/agent.ts";
import { assert, assertEquals, assertMatch, assertRejects } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { CHECKOUT, repository } from "../support/sandbox.ts";
import { FIXTURES, kindOf, livedIn, STORES } from "./lived_in.ts";

/** Files that hold no state: they are empty, or are written anew and never read back. */
const STATELESS = [".gitignore", "lock", "running/*", "gatekit", "schema.json", "request.txt"];
const CHECK = JSON.stringify(["test", "sh run.sh", undefined, undefined]);

const fixtures = Object.entries(STORES).flatMap(([folder, dir]) =>
  filesBeneath(`${FIXTURES}/${folder}`).map((name) => ({
    kind: kindOf(name),
    path: `${dir}/${name}`,
    bytes: Deno.readFileSync(`${FIXTURES}/${folder}/${name}`),
  }))
);
const asKept = () => Object.fromEntries(fixtures.map(({ path, bytes }) => [path, bytes]));

const tally = (name: "corrections" | "warnings", ...words: string[]) => ({ store }: Project) =>
  recur(store, name, { words, times: 1, after: 0 }).count === 2;
const hasReceipt = async ({ store }: Project) => (await readReceipts(store, "test")).receipts[0].verdict === "pass";
const hasRecord = (project: Project) => recordedPolicy(project)?.policy.checks.test.run === "sh run.sh";

/** By kind of document: opens it as the product does, and says whether what the fixture holds came through. */
const READERS: Record<string, (project: Project) => boolean | Promise<boolean>> = {
  "policy.json": ({ store }) => store.read("policy.json", POLICY_FORMAT)?.approved === true,
  "draft.json": async (project) => {
    const { fault, compiled } = await readDraft(project, () => Promise.resolve([]), true);
    if (fault) throw new GatekitError(fault, "");
    return compiled?.sources["gatekit.jsonc"] === "{}";
  },
  "grants.json": ({ store }) => !readGrants(store).pauses["skip-hooks"],
  "install.json": (project) => readInstall(project)?.approveTask?.[0] === "deno",
  "sessions/*.json": ({ store }) => readSession(store, "s1").warned["recommended-option"] === 1,
  "receipts/*.json": hasReceipt,
  "seal.json": hasReceipt,
  "pins.json": (project) => recall(project, "pins", CHECK).length === 1,
  "baselines.json": (project) => recall<{ total: number }>(project, "baselines", CHECK)[0].value.total === 3,
  "plans.json": (project) => recall<{ file: string }>(project, "plans", "plan")[0].value.file === "plan.md",
  "weakenings.json": (project) =>
    !notAccepted(project, [{
      kind: "setting",
      path: ".nycrc.json",
      line: 1,
      message: "`lines` was lowered from 90 to 35",
    }]).length,
  "examined.json": (project) => keptResults(project)[0][1].weakenings[0].path === ".nycrc.json",
  "abandoned-runs.json": ({ store }) => {
    abandon(store, ["another"]);
    return JSON.parse(readText(store.path("abandoned-runs.json"))!).ids.length === 2;
  },
  "recurring-corrections.json": tally("corrections", "pnpm", "npm"),
  "recurring-warnings.json": tally("warnings", "recommended-option"),
  "undo/saves/*.json": ({ store }) => oldSaves(store).at(-1)?.changes[0].path === "ideas.md",
  "journal/state.json": (project) =>
    new FileList(project.store, readState(project.store).trees[0]).get("ideas.md")?.size === 11 &&
    new Journal(project).changes({ session: "s1" }).length === 101,
  "latest.json": hasRecord,
  "policies/*.json": hasRecord,
};
const documents = fixtures.filter(({ path }) => path.endsWith(".json"));

Deno.test("every file that gatekit stores has a fixture, a version and a line in the manual", async () => {
  using sandbox = await livedIn();
  const manual = readText(`${CHECKOUT}/docs/formats.md`)!;
  for (const dir of Object.values(STORES)) {
    const names = filesBeneath(sandbox.path(dir)), stateful = names.filter((name) => !STATELESS.includes(kindOf(name)));
    const kept = fixtures.filter(({ path }) => path.startsWith(`${dir}/`)).map(({ kind }) => kind)
      // Only earlier releases wrote these.
      .filter((kind) => !kind.startsWith("undo/"));
    assertEquals(new Set(stateful.map(kindOf)), new Set(kept));
    for (const name of stateful.filter((name) => /\.jsonl?$/.test(name))) {
      assertMatch(sandbox.read(`${dir}/${name}`), /^\n?(\{"version":\d+,.*\n?)+$/, name);
    }
    for (const name of names) assert(manual.includes(`\`${kindOf(name)}\``), name);
  }
});

Deno.test("each kept document opens, and a newer version of it is refused and left untouched", async () => {
  using sandbox = repository({ "gatekit.jsonc": "{}" });
  for (const { kind, path, bytes } of documents) {
    const project = projectOf(sandbox.write({ [path]: bytes, ...asKept() }));
    assertEquals([await READERS[kind](project), project.store.problems], [true, []], path);
    const newer = new TextDecoder().decode(bytes).replace(/^\{"version":\d+/, '{"version":99');
    sandbox.write({ [path]: newer });
    await assertRejects(async () => await READERS[kind](project), /written by a newer gatekit/, path);
    assertEquals(sandbox.read(path), newer);
    sandbox.write({ [path]: bytes });
  }
});

Deno.test("the hook and the CLI work on the kept state", async () => {
  using sandbox = repository({ "gatekit.jsonc": "{}" }).write(asKept());
  assertEquals((await projectPolicy(projectOf(sandbox))).file, "pending");
  assertEquals((await new Agent(sandbox, "s1").tries("git commit --no-verify")).verdict, "ask");
  await gatekit(sandbox, ["undo", oldSaves(projectOf(sandbox).store)[0].id]);
  assertEquals(sandbox.read("ideas.md"), "Keep this.\n");
  assertEquals(filesBeneath(sandbox.root).filter((name) => name.endsWith(".damaged")), []);
});

Deno.test("with every document newer, the default gates hold, the person is told, and none is changed", async () => {
  const newer = Object.fromEntries(documents.map(({ path }) => [path, '{"version":99}']));
  using sandbox = repository({ "gatekit.jsonc": "{}" }).write(newer);
  const { verdict, notice } = await new Agent(sandbox, "s1").tries("git commit --no-verify");
  assertEquals(verdict, "deny");
  assertMatch(notice, /written by a newer gatekit/);
  assertMatch((await gatekit(sandbox, ["init", "--host", "claude"])).stderr, /written by a newer gatekit/);
  for (const [path, text] of Object.entries(newer)) assertEquals(sandbox.read(path), text, path);
});

Deno.test("the kept ledger opens, and newer lines in it are skipped, counted and left", async () => {
  const kept = readText(`${FIXTURES}/state/ledger.jsonl`)!, lines = kept.trim().split("\n").length;
  const mixed = kept + kept.replaceAll('{"version":1,"time"', '{"version":99,"time"');
  using sandbox = repository().write({ ".gatekit/ledger.jsonl": mixed });
  await new Agent(sandbox).tries("git commit --no-verify");
  let skipped = 0;
  const entries = [...readLedger(projectOf(sandbox).store, { onSkipped: () => skipped++ })];
  assertEquals([entries.length, skipped], [lines + 1, lines]);
  assert(sandbox.read(".gatekit/ledger.jsonl").startsWith(mixed));
  assertMatch((await gatekit(sandbox, ["log"])).stderr, new RegExp(`Skipped ${lines} `));
});
