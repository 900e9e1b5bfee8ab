import type { Mode } from "../schema/mode.ts";
import type { Conditions, PathSet, Pattern } from "../rules/rule.ts";

/** Steps that must happen in order. */
export interface Pipeline {
  /** The steps. A run starts when the first is done. */
  steps: Step[];
  /** What becomes of a step out of order and of an early stop. `deny` by default. */
  mode?: Mode;
  /** How often a stop is sent back while steps remain. */
  cap?: number;
}

/** One step. A call does it, unless it has only a `check` or a `scan`. */
export interface Step extends Pick<Conditions, "runs" | "writes" | "tool"> {
  /** The name in messages and the ledger. */
  id: string;
  /** The step is done when this check of the policy has passed on the files as they are. */
  check?: string;
  /** The step cannot be done while this finds anything. */
  scan?: Scan;
  /** What the agent is told when the step is next. */
  message?: string;
}

/** A search for open items in some files. */
export interface Scan {
  /** Where to look. */
  files: PathSet;
  /** What marks an item. */
  for: Pattern[];
  /** What closes an item, on its line. */
  unless?: Pattern[];
}

/** Whether a tool call does this step. */
export function isCall({ runs, writes, tool }: Step): boolean {
  return (runs ?? writes ?? tool) !== undefined;
}

/** What the agent must do for a step, as a sentence. `verify` spells the command that runs a check. */
export function instruction(step: Step, verify: (check: string) => string): string {
  const { runs, writes, tool, check, scan, message } = step;
  const either = (names: string[]) => names.filter((name) => !name.startsWith("!")).join(" or ");
  const paths = ({ patterns, outside = [] }: PathSet) => either([...new Set([...patterns, ...outside])]);
  const parts = [
    scan && `close every open item in ${paths(scan.files)}`,
    runs && `run ${either(runs.map(({ text }) => `\`${text}\``))}`,
    tool && `use ${either(tool)}`,
    writes && `write ${paths(writes)}`,
    check && `get \`${verify(check)}\` to pass`,
  ];
  return [`${parts.filter(Boolean).join(", and ")}.`, message].filter(Boolean).join(" ");
}

/** The part of a policy that is about pipelines. */
export interface Pipelines {
  /** Ordered steps, by the pipeline's name. */
  pipelines: Record<string, Pipeline>;
}
