import type { WeakeningKind } from "../weakening/finding.ts";

/** The levels of a reviewer's findings, gravest first. */
export const SEVERITIES = ["critical", "high", "medium", "low", "info"] as const;

/** How grave a finding is. */
export type Severity = typeof SEVERITIES[number];

/** A command whose success is evidence. Paths are relative to the project's root, durations in milliseconds. */
export interface Check {
  /** The command, for the system's shell. */
  run: string;
  /** Where it runs. */
  cwd?: string;
  /** The files that its result depends on. By default, every file that git does not ignore. */
  inputs?: string[];
  /** Makes it stand for one check in each package of the workspace, or in those whose folders match. */
  packages?: true | string[];
  /** Of one package's check: whether a path is an input. It is worked out from the content, and never stored. */
  covers?(path: string): boolean;
  /** It is required even where its inputs are as the remote has them. */
  always?: boolean;
  /** Checks that must pass before it starts. */
  needs?: string[];
  /** How long it may run. */
  timeout?: number;
  /** How long a pass holds. By default, as long as the inputs stay the same. */
  expires?: number;
  /** Variables to set for it. */
  env?: Record<string, string>;
  /** Whether it must report tests. By default they are counted when the output shows any. */
  tests?: boolean;
  /** A file that it writes, which is read in place of its output. */
  report?: string;
  /** Further files that belong to its task, or with `!` scripts that do not. */
  pin?: string[];
  /** False keeps it from being pointed out after an edit of its `inputs`. */
  remind?: boolean;
  /** Whether new and changed tests are also run on the code from before, and whether one must fail there. */
  newTests?: "record" | "require";
  /** Makes it a review, which is judged by what it finds. */
  findings?: {
    /** The most findings that pass, by level. */
    max: Partial<Record<Severity, number>>;
    /** The exit codes with which the reviewer has finished. */
    exitCodes?: number[];
  };
}

/** One check that an act depends on. */
export interface Requirement {
  /** The check's name. */
  check: string;
  /** How recent its pass must be, in milliseconds. */
  within?: number;
}

/** What can depend on checks. */
export const ACTS = ["stop", "commit", "push"] as const;

/** Ending a turn, committing or pushing. */
export type Act = typeof ACTS[number];

/** The checks that each act depends on, in order. */
export type Requirements = Partial<Record<Act, Requirement[]>>;

/** The part of a policy that is about evidence. */
export interface Contract {
  /** The checks that `verify` runs, by name. */
  checks: Record<string, Check>;
  /** The checks that stopping, committing and pushing depend on. */
  require: Requirements;
  /** Once `packages` is worked out: the checks that each such entry stands for. */
  groups?: Record<string, string[]>;
  /** What follows from each kind of weakening, where that is not the default. */
  weakenings?: Partial<Record<WeakeningKind, WeakeningResponse>>;
}

/** What can follow from a weakening, mildest first. Each includes those before it. */
export const WEAKENING_RESPONSES = ["ignore", "notice", "unverified", "deny"] as const;

/** What follows from a weakening. */
export type WeakeningResponse = typeof WEAKENING_RESPONSES[number];

/** What follows from a kind of weakening under a policy. */
export function responseTo(kind: WeakeningKind, { weakenings }: Contract): WeakeningResponse {
  return weakenings?.[kind] ?? (kind === "test" || kind === "setting" ? "unverified" : "notice");
}

const OTHER_NAMES: Record<string, Severity> = {
  blocker: "critical",
  fatal: "critical",
  error: "high",
  major: "high",
  moderate: "medium",
  warning: "medium",
  warn: "medium",
  minor: "low",
  note: "low",
  nit: "info",
  none: "info",
  informational: "info",
};

/** Every word for a level that is understood. */
export const SEVERITY_WORDS: readonly string[] = [...SEVERITIES, ...Object.keys(OTHER_NAMES)];

/** The level that a reviewer's word stands for. */
export function severityOf(word: string): Severity | undefined {
  const plain = word.trim().toLowerCase();
  return Object.hasOwn(OTHER_NAMES, plain) ? OTHER_NAMES[plain] : SEVERITIES.find((level) => level === plain);
}
