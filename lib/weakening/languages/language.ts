import type { Grammar } from "../syntax.ts";

/** What differs between languages. Patterns for calls are tried on the names of the chain, joined by dots. */
export interface Language extends Grammar {
  /** The paths of its source files. */
  files: RegExp;
  /** Its comments and literal texts, in which brackets mean nothing. */
  opaque: RegExp;
  /** Indentation, not brackets, sets a body apart. */
  isIndented?: boolean;
  /** Words in the commands that run its tests and linters. */
  runners: RegExp;
  /** Whether a file may hold tests or their helpers. */
  holdsTests(path: string, text: string): boolean;
  /** The paths in which runners look for tests by default. Undefined if they look everywhere. */
  collected?: RegExp;
  /** Whether a function is a test, by its name, its decorators and the classes or modules around it. */
  isTest?(name: string, decorators: string[], within: string[]): boolean;
  /** Calls that declare a test with a callback, and calls that group such tests. */
  testCall?: RegExp;
  groupCall?: RegExp;
  /** In a decorator, a declaring call or its options: the test may not run, or may fail. */
  skipMark: RegExp;
  /** In a declaring call or its options: the other tests do not run. */
  onlyMark?: RegExp;
  /** In a file's text: none of its tests may run. */
  fileSkip?: RegExp;
  skipCall?: RegExp;
  /** Calls that fail the test. The condition around one is an assertion. */
  failCall: RegExp;
  /** Calls that assert, besides those whose name says so. */
  assertCall?: RegExp;
  /** The argument by which any call may fail the test. */
  handle?: RegExp;
  /** Methods that fail the test if the operation before them failed. */
  unwrap?: RegExp;
  /** Code that throws a result away, and its error with it. */
  discard: RegExp;
  /** Calls whose callback or block may fail without failing the test. */
  swallowCall?: RegExp;
  /** The clauses of a `try` that catch a failed assertion. */
  catchesFailure?: RegExp;
  /** Decorators that are one case of a table each. */
  caseMark?: RegExp;
}

/** Loads the parser's runtime and a grammar, which a search for suppressions does not need. */
export async function grammarFrom<Module>(load: () => Promise<Module>): Promise<Module> {
  await import("../../base/lezer.ts");
  return load();
}

/** As many spaces as a text is long. */
export function blank(text: string): string {
  return " ".repeat(text.length);
}
