import type { Weakening } from "../finding.ts";
import { canonical } from "../text.ts";
import type { Claim } from "./claims.ts";

/** Why a failure at some point of a test might not be reported. */
export interface Obstacles {
  /** The conditions on which it is reached. */
  guards: string[];
  /** The statement before it that always leaves. */
  exit?: string;
  /** What catches its failure. */
  swallowedBy?: string;
}

export interface Assertion extends Claim, Obstacles {
  /** As written. */
  code: string;
  line: number;
  /** The function that it calls, where that may be a helper with assertions of its own. */
  helper?: string;
  /** It is one only if `helper` turns out to assert. */
  isTentative?: boolean;
}

export interface Mark {
  code: string;
  line: number;
  isConditional: boolean;
}

/** A test, or a function that tests may call. */
export interface Unit {
  isTest: boolean;
  path: string;
  name: string;
  /** The names of the groups, classes and modules around it. */
  within: string[];
  line: number;
  /** Its code without comments, and its text with them. */
  code: string;
  text: string;
  assertions: Assertion[];
  /** Its own and those of what is around it. */
  skips: Mark[];
  only?: Mark;
  /** The rows of the tables that it runs through. */
  cases: string[];
  /** The conditions on which it is declared, and what leaves before it is. */
  obstacles: Obstacles;
}

export type Side = "before" | "after";
export type Units = Record<Side, Unit[]>;

/** What a unit keeps through a change that neither renames nor moves it. */
export function identityOf({ path, within, name }: Unit): string {
  return JSON.stringify([path, within, name]);
}

/** An assertion's code as far as it stands in the file. Of a condition around a failure, that is the condition. */
export function startOf(code: string): string {
  return code.replace(/ \{ [\w.]+ \}$/, "");
}

/** Code as it is the same in any test. Go passes the test itself to some assertions, and not to others. */
export function plainly(code: string): string {
  return canonical(code).replaceAll("(t,", "(");
}

/** A finding, without the test that it is about. */
export type Difference = Pick<Weakening, "kind" | "line" | "message">;
