import { GatekitError } from "../../base/errors.ts";
import { resolvePath } from "../../base/path.ts";
import { suggest } from "../../base/suggest.ts";
import { counted } from "../../base/words.ts";
import { POLICY_FILE, type Project } from "../../ledger/project.ts";
import { compilePolicy } from "../../policy/compile.ts";
import type { CompiledPolicy } from "../../policy/policy.ts";
import { PolicyError, problemLine } from "../../policy/problems.ts";
import { readAdvice } from "../../../hooks/gates/rules/message.ts";
import type { Rule, RuleExample } from "../../rules/rule.ts";
import { type Command, JSON_FLAG, UsageError } from "../command.ts";
import { misnamedPolicies, projectGates } from "../policy.ts";
import { tryExample } from "./rule_examples.ts";
import { asLine, asText, mark, print, printError, printJson, style } from "../terminal.ts";

interface RuleReport {
  id: string;
  examples: number;
  failures: { kind: "catches" | "spares" | "messageFile"; example: unknown; message: string }[];
}

export const command: Command = {
  words: "[RULE...]",
  details: "It reads the policy file as it is on disk, approved or not. Examples are judged, never run.",
  flags: JSON_FLAG,
  examples: [["test", "check the policy and every rule"], ["test no-publish", "try one rule's examples"]],
  readOnly: true,
  async run({ project, words, has }) {
    printError(...misnamedPolicies(project));
    let compiled: CompiledPolicy;
    try {
      compiled = await compilePolicy(project.root, await projectGates(project));
    } catch (error) {
      if (!(error instanceof PolicyError)) throw error;
      if (has("json")) printJson({ version: 1, ok: false, problems: error.problems, rules: [] });
      else print(...error.problems.map((problem) => `${mark.bad} ${asLine(problemLine(problem))}`));
      return false;
    }
    const { rules } = compiled.policy, ids = rules.map(({ id }) => id);
    const unknown = words.find((word) => !ids.includes(word));
    if (unknown) throw new UsageError(`There is no rule "${unknown}".`, suggest(unknown, ids));

    const reports: RuleReport[] = [];
    for (const rule of rules) {
      if (!words.length || words.includes(rule.id)) reports.push(await testRule(rule, compiled, project));
    }
    const ok = reports.every(({ failures }) => !failures.length);
    if (has("json")) printJson({ version: 1, ok, problems: [], rules: reports });
    else if (POLICY_FILE in compiled.sources) print(...reports.flatMap(describe), summary(reports));
    else print(`${mark.note} There is no ${POLICY_FILE}, so the defaults apply and there is nothing to test.`);
    return ok;
  },
};

async function testRule(rule: Rule, compiled: CompiledPolicy, project: Project): Promise<RuleReport> {
  const { id, catches = [], spares = [], messageFile } = rule;
  const failures: RuleReport["failures"] = [];
  if (messageFile && !readAdvice(resolvePath(project.root, messageFile))) {
    const message = `${messageFile} is missing, or has no text under "## Advisory".`;
    failures.push({ kind: "messageFile", example: messageFile, message });
  }
  for (const [kind, examples] of [["catches", catches], ["spares", spares]] as const) {
    for (const example of examples) {
      const fail = (why: string) =>
        failures.push({ kind, example: example.call, message: `${shown(example)}: ${why}` });
      try {
        const cause = await tryExample(rule, example, compiled, project, kind);
        if (kind === "catches" && cause === undefined) fail("should be caught, but passes.");
        if (kind === "spares" && cause !== undefined) fail(`should pass, but is caught. ${cause}`);
      } catch (error) {
        if (!(error instanceof GatekitError)) throw error;
        fail(`is not a call that can be judged. ${error.message}`);
      }
    }
  }
  return { id, examples: catches.length + spares.length, failures };
}

function shown({ call }: RuleExample): string {
  return typeof call === "string" ? `\`${call}\`` : JSON.stringify(call);
}

function describe({ id, examples, failures }: RuleReport): string[] {
  if (failures.length) return [`${mark.bad} ${asText(id)}`, ...failures.map(({ message }) => `    ${asLine(message)}`)];
  return examples ? [`${mark.good} ${asText(id)} ${style.dim(counted(examples, "example"))}`] : [];
}

function summary(reports: RuleReport[]): string {
  const examples = reports.reduce((sum, report) => sum + report.examples, 0);
  const failures = reports.flatMap((report) => report.failures).length;
  const untested = reports.filter((report) => !report.examples).length;
  const counts = [counted(reports.length, "rule"), counted(examples, "example"), counted(failures, "failure")];
  const remark = untested ? ` Without "catches" or "spares": ${counted(untested, "rule")}.` : "";
  return `${POLICY_FILE} compiles: ${counts.join(", ")}.${remark}`;
}
