import type { Example } from "./rule.ts";
import { count, flag, mode, oneOf, oneOrMore, section, text, z } from "../schema/values.ts";
import { commands } from "./command_schema.ts";
import { completed, conditionsShape, contradiction, some } from "./conditions_schema.ts";
import { pathSet } from "./path_schema.ts";
import { patterns, refuse } from "./pattern_schema.ts";
import type { Conditions, Demands, Rule, RuleExample } from "./rule.ts";

/** This area's keys of a policy file. */
export function rulesShape(): { rules: z.ZodType<Rule[] | undefined> } {
  const rules = z.array(ruleSchema()).transform((list, context) => {
    list.forEach(({ id }, at) => {
      const first = list.findIndex((rule) => rule.id === id);
      if (first < at) refuse(context, `is "${id}", as for rules[${first}]. Give each rule its own id.`, at, "id");
    });
    return list;
  });
  return { rules: rules.optional().describe("The project's own rules.") };
}

/** A name that can stand in a message, on a command line and in `GATEKIT_OFF`. */
export function identifier(): z.ZodType<string> {
  return z.string().regex(/^[^\s,[\]*-][^\s,[\]]*$/, { error: "must be one word, such as no-publish." })
    .refine((id) => !(id in {}), { error: "is a reserved word. Choose another." });
}

/** One rule. */
export function ruleSchema(): z.ZodType<Rule> {
  const examples = oneOrMore(exampleSchema()).optional();
  return section({
    id: identifier().describe("The name in messages and the ledger."),
    description: z.string().optional().describe("A note for the policy's readers."),
    mode: mode().optional().describe("What becomes of a finding. Default: deny."),
    promoteAfter: count(1).optional().describe("After this many unheeded warnings in a session, the rule denies."),
    message: text().optional().describe("What to do instead. {path}, {command}, {found} and others are filled in."),
    messageFile: text().transform((path) => path.trim().replaceAll("\\", "/")).optional()
      .describe("A Markdown file, by its path from the root. Its `## Advisory` section is the message."),
    ...conditionsShape(),
    require: demandsSchema().optional().describe("What makes a selected call acceptable."),
    limit: count().optional().describe("How many selected calls a session may make."),
    repeats: count(1).optional().describe("How often the same call may fail with nothing changed in between."),
    log: flag().optional().describe("Record each selected call in the ledger, in place of forbidding it."),
    catches: examples.describe("Calls that the rule must object to. `gatekit test` runs them."),
    spares: examples.describe("Calls that the rule must let go."),
  }).transform(({ description: _description, ...written }, context) => {
    const rule: Rule = completed(written);
    const why = contradiction(rule) ?? misfit(rule);
    return why ? refuse(context, `("${rule.id}") can never work: ${why}.`) : rule;
  });
}

function demandsSchema(): z.ZodType<Demands> {
  const call = section(conditionsShape()).transform((conditions, context): Conditions[] => {
    const why = contradiction(completed(conditions)) ?? (conditions.prompt && "it must be a tool call");
    return why ? refuse(context, `can never succeed: ${why}.`) : [completed(conditions)];
  });
  const command = text().pipe(commands() as z.ZodType<Conditions["runs"], string>).transform((runs) => [{ runs }]);
  return section({
    file: pathSet().optional().describe("One of these paths exists."),
    after: some(oneOrMore(z.union([command, call]))).transform((lists) => lists.flat()).optional()
      .describe("One of these has succeeded in this session: a command, or an object of conditions."),
    text: some(patterns()).optional().describe("The file, brief or prompt has a match of each pattern."),
    header: some(patterns()).optional().describe("The file's first 20 lines have a match of each pattern."),
    sections: some(oneOrMore(text())).optional().describe("The file, brief or prompt has each of these sections."),
    name: some(patterns()).optional().describe("The file's name matches one of these patterns."),
    change: pathSet().optional().describe("One of these paths changes too."),
    before: some(oneOrMore(oneOf(["commit", "stop"] as const))).optional().describe(
      "When `change` is due. Default: both.",
    ),
  });
}

/** Why the parts of a rule do not go together, if they do not. */
function misfit(rule: Rule): string | undefined {
  const { require: demands, runs, reads, writes, creates, deletes, tool, group, input, brief, prompt } = rule;
  const hasPaths = reads ?? writes ?? creates ?? deletes;
  const isCounted = rule.limit !== undefined || rule.repeats;
  if (!(runs ?? hasPaths ?? tool ?? group ?? input ?? brief ?? prompt) && !isCounted) {
    return 'it selects nothing. Give it "runs", "writes" or another condition';
  }
  if (demands && !Object.keys(demands).length) return '"require" is empty';
  if (demands?.name && !hasPaths) return '"require.name" is about a file. Name some with "creates"';
  if (demands?.header && !(writes ?? creates)) return '"require.header" is about a file. Name some with "writes"';
  const hasText = writes ?? creates ?? brief ?? prompt ?? (runs || hasPaths ? undefined : tool ?? group);
  if ((demands?.text || demands?.sections) && !hasText) return 'there is no text to look at. Add "writes" or "brief"';
  if (demands?.before && !demands.change) {
    return '"require.before" says when "require.change" is due, which is not given';
  }
  if (demands?.change && !(writes ?? creates ?? deletes)) return '"require.change" follows a change. Add "writes"';
  const isAlone = !isCounted && Object.keys(demands ?? {}).every((key) => key === "change" || key === "before");
  if (demands?.change && !isAlone) return '"require.change" is due later than the rest. Give it a rule of its own';
  if (rule.repeats && (demands || rule.limit !== undefined || prompt)) return '"repeats" needs a rule of its own';
  return undefined;
}

function exampleSchema(): z.ZodType<RuleExample> {
  const forms = {
    command: text().optional().describe("A shell command."),
    write: text().optional().describe("The path of a file that is written with `text`."),
    text: z.string().optional().describe("The file's new text."),
    tool: text().optional().describe("A tool's name."),
    input: z.record(z.string(), z.unknown()).optional().describe("The tool's input."),
  };
  const callOf = ({ command, write, text = "", tool, input = {} }: z.output<z.ZodObject<typeof forms>>) =>
    write ? { tool: "Write", input: { file_path: write, content: text } } : tool ? { tool, input } : command;
  const earlier = z.union([
    text(),
    section(forms).transform((form, context): Example => callOf(form) ?? refuse(context, "names no call.")),
  ]);
  return z.union([
    text().transform((call) => ({ call })),
    section({
      ...forms,
      prompt: text().optional().describe("A prompt."),
      after: oneOrMore(earlier).optional().describe("Calls that succeeded earlier in the session."),
      branch: text().optional().describe("The branch. Without it, the rule's `branch` is taken to match."),
    }).transform(({ prompt, after, branch, ...form }, context) => {
      const call = prompt ? { prompt } : callOf(form);
      return call ? { call, after, branch } : refuse(context, 'needs "command", "write", "tool" or "prompt".');
    }),
  ]);
}
