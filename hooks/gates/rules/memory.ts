import type { OpenFindings } from "../../../lib/engine/open_findings.ts";
import type { HookEvent } from "../../../lib/hosts/event.ts";

/** What a list of rules remembers of a session. */
export interface Memory extends OpenFindings {
  /** By rule: how many of the calls that it limits went ahead. */
  counts?: Record<string, number>;
  /** The rules whose `require.after` has succeeded. */
  succeeded?: string[];
  /** By rule: a path whose change its `require.after` has yet to follow. */
  owed?: Record<string, string>;
  /** The rules whose condition `after` holds. */
  begun?: string[];
  /** By call: how often it has failed since something last changed. */
  failures?: Record<string, number>;
  /** By rule, as keys: the paths that it selected, where the journal cannot tell which those were. */
  changed?: Record<string, Record<string, string>>;
  /** By call that has not ended: what its success would mean. */
  awaited?: Record<string, Awaited>;
}

/** What is settled when a call ends. */
export interface Awaited {
  /** The rules whose `require.after` it meets. */
  meets?: string[];
  /** By rule: a path that it changes, which `require.after` must then follow. */
  owes?: Record<string, string>;
  /** The rules whose condition `after` it meets. */
  begins?: string[];
  /** It may change something, so that a failed call is worth another try. */
  changes?: boolean;
}

/** The call has ended, and the host does not say how. */
export function endedUnseen({ tool, result }: HookEvent): boolean {
  return result?.outcome === "unknown" && !tool?.background;
}
