// Breaks each gate in a copy of the tree, and reports those that no quick test misses: `mutate.ts [GATE...]`.
import { builtinGates } from "../../hooks/catalog.ts";
import { conversationGates } from "../../hooks/gates/conversation/manifest.ts";
import { ruleGates } from "../../hooks/gates/rules/manifest.ts";
import { evidenceGates } from "../../hooks/gates/evidence/manifest.ts";
import { secretGates } from "../../hooks/gates/secrets/manifest.ts";
import { journalGates } from "../../hooks/gates/journal/manifest.ts";
import { lossGates } from "../../hooks/gates/loss/manifest.ts";
import { guardGates } from "../../hooks/gates/guard/manifest.ts";
import { loadGates } from "../../lib/engine/context.ts";
import { CHECKOUT, folder } from "../support/sandbox.ts";
import { filesBeneath } from "./stored_files.ts";
import { show } from "./tally.ts";
import { irreversibleGates } from "../../hooks/gates/irreversible/manifest.ts";

const EXAMPLES_TEST = "tests/gates/catalog_test.ts";
const MUTATIONS = {
  "yields nothing": { fields: "", check: "() => []", symptom: "missed" },
  "objects to everything": {
    fields: "when: undefined,",
    check: '() => [{ cause: "Broken on purpose.", next: "Go on." }]',
    symptom: "caught",
  },
};
type Mutation = keyof typeof MUTATIONS;

using copy = folder();
const parts = ["hooks", "lib", "tests", "docs", "mod.ts", "deno.json", "deno.lock"];
await copy.run(["cp", "-R", ...parts.map((name) => `${CHECKOUT}/${name}`), "."]);
const catalog = copy.read("hooks/catalog.ts");
const tests = filesBeneath(copy.path("tests")).filter((name) => /^(?!e2e|faults|formats).*_test\.ts$/.test(name))
  .map((name) => `tests/${name}`);

async function runBroken(file: string, ids: string[], mutation: Mutation = "yields nothing") {
  const { fields, check } = MUTATIONS[mutation];
  const breaking = `for (const entry of builtinGates.filter(({ id }) => ${JSON.stringify(ids)}.includes(id))) {
    const { load } = entry;
    Object.assign(entry, { ${fields} load: async () => ({ ...await load(), check: ${check} }) });
  }`;
  copy.write({ "hooks/catalog.ts": catalog + breaking });
  const words = [Deno.execPath(), "test", "-A", "--no-check", "--fail-fast", file];
  return await copy.run(words, { env: { NO_COLOR: "1" } });
}

const passes = new Map<string, boolean>();
/** A file that fails anyway shows nothing. */
async function passesUnbroken(file: string) {
  if (!passes.has(file)) passes.set(file, !(await runBroken(file, [])).code);
  return passes.get(file);
}

/** Each part of the catalog, and the folders that test its gates. */
const PARTS = [
  [guardGates, /\/gates\//],
  [lossGates, /\/gates\//],
  [journalGates, /journal/],
  [secretGates, /secrets/],
  [irreversibleGates, /irreversible/],
  [evidenceGates, /contract/],
  [ruleGates, /rules|pipeline/],
  [conversationGates, /context/],
] as const;

/** The test files of a gate's part, and others that are named for it. The likeliest to notice come first. */
function testsOf(id: string) {
  const folders = PARTS.find(([gates]) => gates.some((gate) => gate.id === id))?.[1] ?? /./;
  const mentions = (file: string) => copy.read(file).split(id).length - 1;
  const weight = (file: string) => mentions(file) + 5 * id.split("-").filter((word) => file.includes(word)).length;
  return tests.filter((file) => folders.test(file) || file.replaceAll("_", "-").includes(id))
    .filter((file) => file !== EXAMPLES_TEST).sort((a, b) => weight(b) - weight(a));
}

async function isNoticed(id: string, mutation: Mutation) {
  for (const file of testsOf(id)) {
    if ((await runBroken(file, [id], mutation)).code && await passesUnbroken(file)) return file;
  }
}

const gates = (await loadGates(builtinGates)).filter(({ id }) => !Deno.args.length || Deno.args.includes(id));
const counts = { gates: gates.length, mutants: 0, noticed: 0 }, faults = [];
for (const mutation of Object.keys(MUTATIONS) as Mutation[]) {
  // Only a gate that can stop or warn of something can object to everything.
  const ids = gates.filter(({ on }) => mutation === "yields nothing" || /PreToolUse|Stop/.test(`${on}`))
    .map(({ id }) => id);
  // The test of the gates' own examples names each gate that fails it, so one run serves them all.
  const examples = await passesUnbroken(EXAMPLES_TEST) ? (await runBroken(EXAMPLES_TEST, ids, mutation)).stdout : "";
  for (const id of ids) {
    const isNamed = new RegExp(`['"\`]${id} ${MUTATIONS[mutation].symptom} `).test(examples);
    const file = isNamed ? EXAMPLES_TEST : await isNoticed(id, mutation);
    console.log(`${id} ${mutation}: ${file ?? "NO TEST FAILS"}`);
    counts.mutants++;
    if (file) counts.noticed++;
    else faults.push(`no test fails when ${id} ${mutation}`);
  }
}
show("mutation", { counts, faults });
