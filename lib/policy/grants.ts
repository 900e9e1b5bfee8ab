import { isRecord } from "../base/json.ts";
import type { Format, Store } from "../ledger/store.ts";

/** A span of time for which a person's word holds, in milliseconds since 1970. */
export interface Span {
  from: number;
  until: number;
}

/** The exceptions that a person has made. */
export interface Grants {
  /** By the hash of a call: it may run once, despite these gates. */
  calls: Record<string, Span & { gates: string[] }>;
  /** By gate id: its findings are only recorded. */
  pauses: Record<string, Span>;
}

const FORMAT: Format<Grants> = { version: 1, accepts: ({ calls, pauses }) => isRecord(calls) && isRecord(pauses) };

/** The length of the code by which a stopped call is named. */
export const CODE_LENGTH = 8;

/** The grants that hold now. One from the future does not, so setting the clock back extends nothing. */
export function readGrants(store: Store): Grants {
  const now = Date.now();
  const holding = <T extends Span>(spans: Record<string, T> = {}) =>
    Object.fromEntries(Object.entries(spans).filter(([, span]) => span?.from <= now && now < span.until));
  const stored = store.read("grants.json", FORMAT);
  return { calls: holding(stored?.calls), pauses: holding(stored?.pauses) };
}

/** Replaces the grants. The caller holds the store's lock. */
export function writeGrants(store: Store, grants: Grants): void {
  store.write("grants.json", FORMAT, grants);
}
