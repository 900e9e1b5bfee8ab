// What the readers of each form of review share.
import { isRecord, quoteValue } from "../../base/json.ts";
import { type Severity, severityOf } from "../policy.ts";

/** One thing that a reviewer found. */
export interface ReviewFinding {
  severity: Severity;
  text: string;
  /** It has the gravest level of a scale that has no `critical`, as SARIF's `error` is. */
  isGravest?: boolean;
}

/** Why a review's output cannot be read, as a clause. */
export class Unreadable extends Error {}

/** The level that a finding in JSON gives. Throws `Unreadable` for a word that is not known. */
export function knownSeverity(word: unknown): Severity {
  const severity = severityOf(`${word}`);
  if (!severity) throw new Unreadable(`a finding has the severity ${quoteValue(word)}, which is not known`);
  return severity;
}

/** The first of these fields that an object has, in any letter case. `names` are in lower case. */
export function field(value: unknown, ...names: string[]): unknown {
  const entries = isRecord(value) ? Object.entries(value) : [];
  const valueOf = (name: string) => entries.find(([key]) => key.toLowerCase() === name)?.[1];
  return names.map(valueOf).find((found) => found != null);
}
