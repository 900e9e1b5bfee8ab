import { GatekitError } from "../base/errors.ts";
import { quoteValue } from "../base/json.ts";
import type { CrossFault, z } from "../schema/values.ts";

/** One fault in a policy file. */
export interface PolicyProblem {
  file: string;
  line: number;
  message: string;
}

/** A fault with its place, as compilers give one. */
export function problemLine({ file, line, message }: PolicyProblem): string {
  return `${file}:${line}: ${message}`;
}

/** A policy that cannot be used, with every fault that was found. */
export class PolicyError extends GatekitError {
  constructor(readonly problems: PolicyProblem[]) {
    const lines = problems.slice(0, 10).map(problemLine);
    if (problems.length > lines.length) lines.push(`And ${problems.length - lines.length} more.`);
    super(lines.join("\n"), "Correct the file, then approve it.");
  }
}

const TYPE_NAMES: Record<string, string> = {
  array: "a list",
  boolean: "true or false",
  object: "an object",
  record: "an object",
  tuple: "a list",
};

/** Words zod's type faults as the rest of the policy's messages are worded. */
export function wordIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== "invalid_type") return undefined;
  const expected = TYPE_NAMES[issue.expected] ?? `a ${issue.expected}`;
  return issue.input === undefined
    ? `is missing. Give ${expected}.`
    : `must be ${expected}, got ${quoteValue(issue.input)}.`;
}

/** Turns zod's issues into one fault for each key. */
export function faultsOf(issues: readonly z.core.$ZodIssue[], above: PropertyKey[] = []): CrossFault[] {
  return issues.flatMap((issue) => {
    const path = [...above, ...issue.path] as CrossFault["path"];
    if (issue.code === "unrecognized_keys") {
      const messages = issue.message.split("\n");
      return issue.keys.map((key, index) => ({ path: [...path, key], message: messages[index] ?? issue.message }));
    }
    if (issue.code === "invalid_key") return faultsOf(issue.issues, path);
    if (issue.code !== "invalid_union" || !issue.errors.length) return [{ path, message: issue.message }];
    // Of a value's possible forms, report on the one that the writer meant: the one that got furthest.
    return faultsOf(issue.errors.reduce((best, form) => reach(form) > reach(best) ? form : best), path);
  });
}

/** How far a value got in one form: not even its type, its type, or into its parts. */
function reach(form: z.core.$ZodIssue[]): number {
  if (form.some(({ path, code }) => path.length || code === "unrecognized_keys")) return 2;
  return form.some(({ code }) => code !== "invalid_type") ? 1 : 0;
}

/** A fault as a sentence that starts with its key: `"rules[0].mode" cannot be ...`. */
export function describeFault({ path, message }: CrossFault): string {
  const key = path.map((step) => typeof step === "number" ? `[${step}]` : `.${step}`).join("").replace(/^\./, "");
  return `${key ? JSON.stringify(key) : "The policy"} ${message}`;
}
