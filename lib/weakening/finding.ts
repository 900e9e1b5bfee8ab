import { asLine } from "../base/text.ts";

/**
 * - `test`: a test asserts less.
 * - `setting`: a tool's configuration asks for less.
 * - `suppression`: a comment or attribute silences a tool.
 * - `ci`: a step of CI may now fail, or asks for less.
 * - `expected`: a test expects another value.
 * - `snapshot`: a stored snapshot was rewritten or deleted.
 */
export type WeakeningKind = "test" | "setting" | "suppression" | "ci" | "expected" | "snapshot";

/** What a check is for. */
export type Purpose = "test" | "lint" | "types";

/** One way in which a change makes a check easier to pass. */
export interface Weakening {
  kind: WeakeningKind;
  /** Relative to the project's root. */
  path: string;
  /** In the file as it is now. For what was deleted, the nearest place that is left. */
  line: number;
  test?: string;
  /** A sentence without its full stop, which names neither the file nor the test. */
  message: string;
  /** The checks that it concerns: those that run one of `tools`, or failing that, those with this purpose. */
  purpose?: Purpose;
  tools?: string[];
}

/** A change to a text file. A side is undefined where the file does not exist. */
export interface TextChange {
  path: string;
  /** The path before, which differs if the file moved. */
  oldPath: string;
  before?: string;
  after?: string;
}

/** `src/cart.test.ts:12, "adds prices": …` */
export function describeWeakening({ path, line, test, message }: Weakening): string {
  return path ? `${path}:${line}${test ? `, "${asLine(test, 60)}"` : ""}: ${message}` : message;
}
