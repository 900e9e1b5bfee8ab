import { count, flag, mode, oneOf, oneOrMore, section, text, z } from "../schema/values.ts";
import { mayHaveMessage } from "./command_message.ts";
import { commands } from "./command_schema.ts";
import { completed, conditionsShape, contradiction, some } from "./conditions_schema.ts";
import { exampleSchema } from "./example_schema.ts";
import { pathSet } from "./path_schema.ts";
import { patterns, refuse } from "./pattern_schema.ts";
import type { Conditions, Demands, Rule } from "./rule.ts";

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
    source: some(oneOrMore(sourceSchema())).optional().describe("The sentences of the instructions that it enforces."),
    scan: flag().optional().describe("Whether it holds in `scan`. A rule on a path alone does only if this is true."),
    ...conditionsShape(),
    after: callsSchema().optional().describe("It holds only once one of these has run in this session."),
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

function sourceSchema() {
  return section({
    file: text().describe("The file, by its path from the root."),
    text: text().describe("The sentence."),
  });
}

/** Calls to look back for: each a command, or an object of conditions. */
function callsSchema(): z.ZodType<Conditions[]> {
  const call = section(conditionsShape()).transform((conditions, context): Conditions[] => {
    const why = contradiction(completed(conditions)) ?? (conditions.prompt && "it must be a tool call");
    return why ? refuse(context, `can never succeed: ${why}.`) : [completed(conditions)];
  });
  const command = text().pipe(commands() as z.ZodType<Conditions["runs"], string>).transform((runs) => [{ runs }]);
  return some(oneOrMore(z.union([command, call]))).transform((lists) => lists.flat());
}

function demandsSchema(): z.ZodType<Demands> {
  const companion = text().refine((path) => !/\{(?!(dir|name|ext)\})\w*\}/.test(path), {
    error: "can hold only {dir}, {name} and {ext}, as in {dir}/{name}.test.{ext}.",
  });
  return section({
    file: pathSet().optional().describe("One of these paths exists."),
    after: callsSchema().optional()
      .describe("One of these has succeeded in this session: a command, or an object of conditions."),
    text: some(patterns()).optional().describe("The file, brief, prompt or message has a match of each pattern."),
    header: some(patterns()).optional().describe("The file's first 20 lines have a match of each pattern."),
    subject: some(patterns()).optional().describe("The message's first line or title has a match of each pattern."),
    sections: some(oneOrMore(text())).optional().describe("The file, brief, prompt or message has these sections."),
    name: some(patterns()).optional().describe("The file's name matches one of these patterns."),
    change: pathSet().optional().describe("One of these paths changes too."),
    companion: some(oneOrMore(companion)).optional()
      .describe("One of these paths exists, with the changed file's {dir}, {name} and {ext} filled in."),
    before: some(oneOrMore(oneOf(["commit", "push", "stop"] as const))).optional()
      .describe(
        "When `change` or `companion` is due (default: commit and stop), or by when `after` must follow a change.",
      ),
    checks: some(oneOrMore(text())).optional().describe("These checks have passed on the files as they are."),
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
  const hasText = writes ?? creates ?? brief ?? prompt ?? (hasPaths ? undefined : runs ?? tool ?? group);
  if ((demands?.text || demands?.sections) && !hasText) return 'there is no text to look at. Add "writes" or "brief"';
  const isOnMessage = runs && !hasPaths && (demands?.text ?? demands?.sections ?? demands?.subject);
  if (isOnMessage ? !runs.some(mayHaveMessage) : demands?.subject) {
    return 'there is no text to look at. Give "runs" a command with a message, such as git commit or gh pr create';
  }
  if (rule.scan && !(writes ?? creates ?? deletes ?? rule.commits ?? rule.says ?? isOnMessage)) {
    return '"scan" sees only changed files and commit messages. Add "writes", or leave it out';
  }
  const due = demands?.change
    ? "change"
    : demands?.companion
    ? "companion"
    : demands?.before && demands.after && "after";
  if (demands?.before && !due) {
    return '"require.before" says when "require.change" or "require.after" is due, which is not given';
  }
  if (due === "after" && rule.scan) return '"scan" cannot see which commands have run. Leave it out';
  if (due && !(writes ?? creates ?? deletes)) return `"require.${due}" follows a change. Add "writes"`;
  const isAlone = !isCounted && !rule.after &&
    Object.keys(demands ?? {}).every((key) => key === due || key === "before");
  if (due && !isAlone) return `"require.${due}" is due later than the rest. Give it a rule of its own`;
  if (rule.repeats && (demands || rule.limit !== undefined || prompt)) return '"repeats" needs a rule of its own';
  return undefined;
}
