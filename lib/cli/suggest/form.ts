import type { Clause } from "./clauses.ts";
import type { Scope, Sentence, WrittenRule } from "./statement.ts";

/** What a form may consult beside its own words. */
export interface Surroundings {
  clause: Clause;
  sentence: Sentence;
  scope: Scope;
  /** The headings and labels above it. */
  topics: string[];
  /** The code spans of the rest of its paragraph that are not themselves forbidden: usually what to use instead. */
  remedies: string[];
  /** Every file of the project. */
  files: string[];
}

/** One way in which people write a rule. */
export interface Form {
  /** It must account for every word of the clause. */
  words: RegExp;
  /** Gives the rules, a gate that holds it already, why the sentence is left, or undefined if it is of another form. */
  draft(parts: string[], around: Surroundings): WrittenRule[] | { gate: string } | string | undefined;
}

/** Why a rule on a command cannot be drafted here, if it cannot: a command is not part of any file. */
export function whyNotOnCommands({ clause, scope }: Surroundings): string | undefined {
  if (scope.globs) return "it holds only for work on some files, and a command belongs to none";
  return clause.tests || clause.within ? "it names a place, and a command belongs to none" : undefined;
}

/** The same for a rule on commits and pushes, which belong to no folder either. */
export function whyNotOnRepository(around: Surroundings): string | undefined {
  const { folder } = around.scope;
  return folder ? `it holds only for work on ${folder}, and a commit belongs to no folder` : whyNotOnCommands(around);
}
