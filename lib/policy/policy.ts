import type { Contract } from "../contract/policy.ts";
import type { Pipelines } from "../pipeline/pipeline.ts";
import type { Rule } from "../rules/rule.ts";
import type { Mode } from "../schema/mode.ts";

/** What a policy says of one gate. Whatever it leaves out keeps the gate's default. */
export interface GateSetting {
  /** What becomes of the gate's findings. */
  mode?: Mode;
  /** After this many unheeded warnings in a session, the gate denies. */
  promoteAfter?: number;
  /** The gate's own options. */
  options: Record<string, unknown>;
  /** For a preset that is on: the rules that it stands for, compiled with its options. */
  rules?: Rule[];
}

/**
 * A checked policy, as plain data.
 *
 * @internal
 */
export interface Policy extends Contract, Pipelines {
  /** Settings by gate id. */
  gates: Record<string, GateSetting>;
  /** Nobody is there to answer, so every question becomes a denial. */
  unattended: boolean;
  /** The project's own rules. */
  rules: Rule[];
}

/** The policy of a project that has none. */
export const DEFAULT_POLICY: Policy = {
  gates: {},
  unattended: false,
  checks: {},
  require: {},
  rules: [],
  pipelines: {},
};

/** A policy with the text that it was compiled from. */
export interface CompiledPolicy {
  /** The text of `gatekit.jsonc` and of each file that it takes in, by path from the root. Empty for the defaults. */
  sources: Record<string, string>;
  /** A hash of `sources` that ignores how line ends are spelled. */
  hash: string;
  /** The settings. */
  policy: Policy;
  /** The version of gatekit that compiled it. */
  compiledBy: string;
}

/** A policy that is, or once was, in force. */
export interface StoredPolicy extends CompiledPolicy {
  /** A person ran `init` or `approve` for it. Otherwise the hook adopted it. */
  approved: boolean;
  /** When it came into force. */
  since: string;
  /** The branches on which a person approved another policy in its place. */
  replacedOn: string[];
}

/**
 * The policy that holds now, and how it stands to the file.
 *
 * @internal
 */
export interface PolicyInForce extends StoredPolicy {
  /** Whether the file on disk is this policy, an edit that waits for approval, or an edit that cannot be used. */
  file: "current" | "pending" | "broken";
  /** What the person should be told, once a session. */
  notices: string[];
  /** When `policy` is the project's laid over the user's personal one: those two. */
  layers?: { project: Policy; personal: Policy };
  /** Stores what was worked out, so that the next hook need not. The caller holds the store's lock. */
  save?(): void;
}
