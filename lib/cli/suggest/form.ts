import type { Clause } from "./endings.ts";
import { samplePath } from "./samples.ts";
import type { Scope, Sentence, WrittenRule } from "./statement.ts";
import type { Matcher } from "./words.ts";

/** What a form may consult beside its own words. */
export interface Surroundings {
  clause: Clause;
  sentence: Sentence;
  scope: Scope;
  /** The headings and labels above it. */
  topics: string[];
  /** The code spans of the rest of its paragraph that are not themselves forbidden: usually what to use instead. */
  remedies: string[];
  /** What its sentence says before the clause, or else the sentences before it: where "it" is named. */
  earlier: string[];
  /** Every file of the project. */
  files: string[];
  root: string;
}

/** The rules, a gate that holds a clause already, why it is left, or undefined if it is of another form. */
export type Drafted = WrittenRule[] | { gate: string } | string | undefined;

/** One way in which people write a rule. */
export interface Form {
  /** It must account for every word of the clause. */
  words: Matcher;
  draft(parts: string[], around: Surroundings): Drafted;
}

/** Marks a rule that leaves some of its sentence as advice. */
export const PARTLY = { description: "Holds only part of its sentence." };

/** A draft whose rules only warn. */
export function asWarning(drafted: Drafted, extra = {}): Drafted {
  return Array.isArray(drafted) ? drafted.map((rule) => ({ ...rule, mode: "warn", ...extra })) : drafted;
}

/** Why a rule on a command cannot be drafted here, if it cannot: a command is not part of any file. */
export function whyNotOnCommands({ clause, scope }: Surroundings): string | undefined {
  if (scope.globs) return "it holds only for work on some files, and a command belongs to none";
  return clause.tests || clause.within ? "it names a place, and a command belongs to none" : undefined;
}

/** A commit or push belongs to no folder, so a nested file's rule on one holds once the session has changed a file there. */
export function onRepository(rules: WrittenRule[], around: Surroundings): WrittenRule[] | string {
  const { folder, globs } = around.scope, writes = globs ?? (folder && [`${folder}/`]);
  const refusal = whyNotOnCommands({ ...around, scope: { folder } });
  if (refusal || !writes) return refusal ?? rules;
  const afterChange = (example: string | { after?: unknown[] }) => {
    const call = typeof example === "string" ? { command: example, after: [] } : example;
    return { ...call, after: [{ write: samplePath(writes[0]), text: "x" }, ...call.after ?? []] };
  };
  return rules.map(({ catches, spares, ...rule }) => ({
    ...rule,
    after: { writes },
    catches: (catches as string[]).map(afterChange),
    spares: [...(spares as string[]).map(afterChange), (catches as string[])[0]],
  }));
}

/** A form whose rules are about the repository as a whole. */
export function onRepositoryForm({ words, draft }: Form): Form {
  return {
    words,
    draft(parts, around) {
      const drafted = draft(parts, around);
      return Array.isArray(drafted) ? onRepository(drafted, around) : drafted;
    },
  };
}
