// Turns a rule file of the hookify plugin into a rule.
import { GatekitError } from "../../base/errors.ts";
import { isRecord } from "../../base/json.ts";
import { compilePattern } from "../../rules/compile_pattern.ts";
import { escapeRegex } from "../../shell/text/regex.ts";
import { splitFrontMatter } from "./front_matter.ts";
import { samplePath, sampleText } from "./samples.ts";
import { asMessage, idFrom, type Reading, type Statement } from "./statement.ts";

interface Condition {
  field: string;
  operator: string;
  pattern: string;
}

/** For each event: hookify's fields, and the condition that stands for each. The first is that of a lone `pattern`. */
const FIELDS: Record<string, Record<string, string>> = {
  bash: { command: "input" },
  file: {
    ...{ new_text: "adds", new_string: "adds", content: "adds" },
    ...{ old_text: "removes", old_string: "removes", file_path: "writes" },
  },
  prompt: { user_prompt: "prompt" },
};

/** hookify's expressions ignore case, and its other operators do not. */
const OPERATORS: Record<string, (pattern: string) => string> = {
  regex_match: (pattern) => `(?i)${pattern.replace(/^\(\?i\)/, "")}`,
  contains: escapeRegex,
  equals: (text) => `^${escapeRegex(text)}$`,
  starts_with: (text) => `^${escapeRegex(text)}`,
  ends_with: (text) => `${escapeRegex(text)}$`,
};

/** The one statement of a hookify file, with its rule. Throws when it has no front matter. */
export function hookifyRule(text: string, file: string): { statement: Statement; reading: Reading } {
  const { fields, body } = splitFrontMatter(text, ["pattern", "name", "tool_matcher"]);
  if (!Object.keys(fields).length) throw new GatekitError("it has no front matter between --- lines", "Add it.");
  const { name = "unnamed", event = "all", action = "warn", pattern, tool_matcher: tools } = fields;
  const listed = [fields.conditions].flat().filter(isRecord);
  const lone = pattern ? [{ field: Object.keys(FIELDS[`${event}`] ?? { content: "" })[0], pattern }] : [];
  const conditions: Condition[] = (listed.length ? listed : lone as Record<string, unknown>[])
    .map(({ field, operator = "regex_match", pattern = "" }) => ({
      field: `${field}`,
      operator: `${operator}`,
      pattern: `${pattern}`,
    }));
  const isOff = /^false$/i.test(`${fields.enabled}`);
  const tests = conditions.map(({ field, operator, pattern }) => `${field} ${operator} ${pattern}`).join(" and ");
  const said = `${name}: ${action} on ${event}${tools ? ` (${tools})` : ""} if ${tests}${isOff ? " (off)" : ""}`;
  const statement: Statement = { file, line: 1, text: said, kind: "hookify" };
  const parts = isOff ? "it is switched off" : partsOf(`${event}`, conditions);
  if (typeof parts === "string") return { statement, reading: { left: parts } };
  const rule = {
    id: idFrom(`${name}`),
    ...action !== "block" && { mode: "warn" },
    ...tools && tools !== "*" ? { tool: `${tools}` } : {},
    ...parts,
    ...body.trim() && { message: asMessage(body.trim()) },
  };
  return { statement, reading: { rules: [rule] } };
}

/** The conditions and examples, or why there are none. */
function partsOf(event: string, conditions: Condition[]): Record<string, unknown> | string {
  if (!conditions.length) return "it has no pattern";
  const fields = event === "all" ? { ...FIELDS.bash, ...FIELDS.file, ...FIELDS.prompt } : FIELDS[event];
  if (event === "stop") return "what must happen before a stop is a check, not a rule";
  const parts: Record<string, string | string[]> = {}, samples: Record<string, string> = {};
  for (const { field, operator, pattern } of conditions) {
    const key = fields && Object.hasOwn(fields, field) && fields[field];
    if (!key || !Object.hasOwn(OPERATORS, operator)) return `no condition stands for "${field} ${operator}"`;
    if (key in samples) return `it tests ${field} twice`;
    const expression = OPERATORS[operator](pattern), compiled = compilePattern(expression);
    if (typeof compiled === "string") return `its pattern ${compiled}`;
    if (/\\[AZ]/.test(compiled.pattern)) return "its pattern has \\A or \\Z, which JavaScript lacks";
    const globs = key === "writes" && globsFor(compiled.pattern);
    if (key === "writes" && !globs && /[/^]/.test(pattern)) return "no glob stands for its pattern of paths";
    Object.assign(
      parts,
      key === "writes" && !globs ? { writes: "**", named: expression } : { [key]: globs || expression },
    );
    samples[key] = globs ? samplePath(globs[0]) : sampleText(compiled.pattern);
  }
  const { input, prompt, adds = "", removes, writes: write = "example.txt" } = samples;
  if (input) return { group: "shell", ...parts, field: "command", catches: [input], spares: ["true"] };
  if (prompt) return { ...parts, catches: [{ prompt }], spares: [{ prompt: "?" }] };
  return { ...parts, catches: [{ write, ...removes && { was: removes }, text: adds }], spares: ["true"] };
}

/** Globs for an expression that is only a choice of plain texts, each of which may end the path. */
function globsFor(expression: string): string[] | undefined {
  const choices = expression.split("|").map((choice) => /^((?:[\w/ -]|\\[./-])+)(\$?)$/.exec(choice));
  if (!choices.every((choice) => choice !== null)) return undefined;
  return choices.map(([, escaped, end]) => {
    const text = escaped.replaceAll("\\", "");
    return `**${text.startsWith("/") ? "" : "/*"}${text}${end ? "" : "*"}`;
  });
}
