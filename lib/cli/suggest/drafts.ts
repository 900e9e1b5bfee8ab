// Turns a survey into rules that are ready for the policy: merged, named, cited and tested.
import { GatekitError } from "../../base/errors.ts";
import type { Gate } from "../../engine/gate.ts";
import { POLICY_FILE, type Project } from "../../ledger/project.ts";
import { asIfApproved, compilePolicy } from "../../policy/compile.ts";
import { settingOf } from "../../policy/modes.ts";
import type { CompiledPolicy } from "../../policy/policy.ts";
import { PolicyError } from "../../policy/problems.ts";
import { ruleSchema } from "../../rules/schema.ts";
import { tryExample } from "../commands/rule_examples.ts";
import { projectGates } from "../policy.ts";
import { oneOrList, type Statement, type WrittenRule } from "./statement.ts";
import { type Survey, survey } from "./survey.ts";

/** What `suggest` makes of a project's rule files. */
export interface Suggestions extends Pick<Survey, "read" | "skipped"> {
  drafts: { rule: WrittenRule; from: Statement[] }[];
  /** What a rule of the policy cites, or a gate that is on holds already. */
  covered: { statement: Statement; by: string[] }[];
  left: { statement: Statement; why: string }[];
}

/** Drafts a rule for each statement that the policy on disk does not cite. Throws when that policy has an error. */
export async function suggestRules(project: Project): Promise<Suggestions> {
  const gates = await projectGates(project);
  const compiled = await compilePolicy(project.root, gates).catch((error) => {
    if (!(error instanceof PolicyError)) throw error;
    throw new GatekitError(error.message, `${POLICY_FILE} was left as it is. Correct it, then run this again.`);
  });
  const { read, skipped, stated } = await survey(project, compiled.policy.rules);
  const found: Suggestions = { read, skipped, drafts: [], covered: [], left: [] };
  const taken = new Set([...gates, ...compiled.policy.rules].map(({ id }) => id));
  const byMeaning = new Map<string, Suggestions["drafts"][number]>(), faultOf = tester(compiled, project);

  for (const { statement, reading, citedBy } of stated) {
    const why = citedBy.length
      ? undefined
      : "left" in reading
      ? reading.left
      : "gate" in reading
      ? whyOff(reading.gate, gates, compiled)
      : await faultOf(reading.rules);
    if (why) found.left.push({ statement, why });
    else if (!("rules" in reading) || citedBy.length) {
      found.covered.push({ statement, by: "gate" in reading && !citedBy.length ? [reading.gate] : citedBy });
    } else {
      const source = [reading.alsoCites ?? [], statement].flat().map(({ file, text }) => ({ file, text }));
      for (const { id, description, message, catches, spares, ...conditions } of reading.rules) {
        const meaning = JSON.stringify(conditions);
        if (!byMeaning.has(meaning)) {
          const rule = {
            id: freeId(id, taken),
            ...description !== undefined && { description },
            ...conditions,
            message,
            source: [],
            catches,
            spares,
          };
          byMeaning.set(meaning, { rule, from: [] });
        }
        const draft = byMeaning.get(meaning)!;
        const cited = [
          ...new Map([draft.rule.source, source].flat().map((one) => [JSON.stringify(one), one])).values(),
        ];
        draft.rule.source = oneOrList(cited);
        draft.from.push(statement);
      }
    }
  }
  return { ...found, drafts: [...byMeaning.values()] };
}

function whyOff(id: string, gates: Gate[], compiled: CompiledPolicy): string | undefined {
  const { mode } = settingOf(gates.find((gate) => gate.id === id)!, asIfApproved(compiled));
  return mode === "off" ? `the gate ${id} would hold it, but is off` : undefined;
}

function freeId(wanted: string, taken: Set<string>): string {
  let id = wanted;
  for (let count = 2; taken.has(id); count++) id = `${wanted}-${count}`;
  taken.add(id);
  return id;
}

/** Gives a test of drafts, which says why one does not compile or fails its own examples. */
function tester(compiled: CompiledPolicy, project: Project): (drafts: WrittenRule[]) => Promise<string | undefined> {
  const schema = ruleSchema();
  return async (drafts) => {
    for (const draft of drafts) {
      const { data: rule, error } = schema.safeParse(JSON.parse(JSON.stringify(draft)));
      if (error) return `its draft's "${error.issues[0].path.join(".") || "rule"}" ${error.issues[0].message}`;
      for (const example of [...rule.catches!, ...rule.spares!]) {
        const cause = await tryExample(rule, example, compiled, project).catch((error) => {
          if (!(error instanceof GatekitError)) throw error;
          return null;
        });
        if (cause === null || (cause !== undefined) !== rule.catches!.includes(example)) {
          return `its draft fails on its own example, ${JSON.stringify(example.call)}`;
        }
      }
    }
  };
}
