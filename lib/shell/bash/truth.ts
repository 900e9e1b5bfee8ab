import type { Origin } from "../program.ts";

/** True, false, or undefined for what cannot be decided. */
export type Truth = boolean | undefined;

/** Whether a branch may be decided by a value. */
export function isSure({ known = true, origins }: { known?: boolean; origins?: Origin[] }): boolean {
  return known && !origins?.some(({ standIn }) => standIn);
}

export function not(truth: Truth): Truth {
  return truth === undefined ? truth : !truth;
}

export function and(left: Truth, right: Truth): Truth {
  return left === false || right === false ? false : left && right;
}

export function or(left: Truth, right: Truth): Truth {
  return not(and(not(left), not(right)));
}

/** The exit status of a test. */
export function statusOf(truth: Truth): number | undefined {
  return truth === undefined ? truth : Number(!truth);
}
