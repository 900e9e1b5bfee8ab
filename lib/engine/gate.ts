import type { Deadline } from "../base/errors.ts";
import type { Repo } from "../git/repo.ts";
import type { EventName, HookEvent } from "../hosts/event.ts";
import type { Checkpoint } from "../journal/checkpoint.ts";
import type { Journal, ObservedChange } from "../journal/journal.ts";
import type { Fact, Verdict } from "../ledger/entry.ts";
import type { Project } from "../ledger/project.ts";
import type { GateInfo, OptionSpecs, OptionValues } from "../policy/gate_info.ts";
import type { Policy, PolicyInForce } from "../policy/policy.ts";
import type { Mode } from "../schema/mode.ts";
import type { Action, Effects } from "../shell/action.ts";

/** A function from an event to findings and proposed changes. It does not print, write, exit or know its host. */
export interface Gate<Specs extends OptionSpecs = OptionSpecs, State = unknown> extends GateInfo<Specs> {
  /** The events that it runs on. */
  on: EventName | EventName[];
  /** Only the approved policy can soften it: no one-time approval, pause or `GATEKIT_OFF`. */
  locked?: boolean;
  /** Judges one event. Throwing counts as a finding before a tool call, and as a notice elsewhere. */
  check(context: GateContext<OptionValues<Specs>, State>): Iterable<Outcome<State>> | AsyncIterable<Outcome<State>>;
}

/** A built-in gate, less what its family's manifest states. */
export type GateBody<Specs extends OptionSpecs = OptionSpecs, State = unknown> = Omit<
  Gate<Specs, State>,
  "id" | "on" | "mode"
>;

/** A gate that is loaded only for the events that could concern it. */
export interface LazyGate {
  /** The same as the gate's. */
  id: string;
  /** The same as the gate's. */
  on: EventName | EventName[];
  /** The same as the gate's. */
  mode: Mode;
  /** A cheap test that is true for at least every event on which the gate would yield anything. */
  when?(context: EventContext, state: unknown): boolean | Promise<boolean>;
  /** Imports the gate. */
  load(): Promise<Gate>;
}

/** What all gates can learn about an event. Each function works on first use and remembers its answer. */
export interface EventContext {
  /** What happened. */
  event: HookEvent;
  /** The tree where the session started, which holds its state. */
  project: Project;
  /** The policy in force. */
  policy: Policy;
  /** The same, with its sources and how it stands to the file. */
  inForce: PolicyInForce;
  /** Throws when the time to answer is up. Call it in every long loop. */
  deadline: Deadline;
  /** The tree that the call is in, which may be another worktree. "Inside the project" is judged from its root. */
  tree(): Project;
  /** What the tool call would do, step by step. Empty for other events. After the call, the files have moved on. */
  actions(): Promise<Action[]>;
  /** The flat view of `actions`. */
  effects(): Promise<Effects>;
  /** The git repository around `dir`, by default the call's own directory. */
  repo(dir?: string): Promise<Repo | undefined>;
  /**
   * What the call that has just ended really changed. Empty on other events, and when an event is only evaluated.
   *
   * @internal
   */
  observed(): Promise<ObservedChange[]>;
  /**
   * What changed in the project, when and by whom, up to this event.
   *
   * @internal
   */
  journal(): Promise<Journal>;
  /**
   * The event's look at the tree, if it calls for one. The gates of the journal store it.
   *
   * @internal
   */
  checkpoint(): Promise<Checkpoint | undefined>;
  /** Another gate's state in this session. */
  stateOf<Other>(gateId: string): Other | undefined;
  /** Every gate of this hook, loaded. */
  gates(): Promise<Gate[]>;
}

/** What one gate is given. */
export interface GateContext<Options = Record<string, unknown>, State = unknown> extends EventContext {
  /** The gate's id. */
  id: string;
  /** The gate's options: the policy's over the defaults. */
  options: Options;
  /** The gate's mode under the policy. */
  mode: Mode;
  /** What the gate stored in this session. Do not change it; yield a new one. */
  state: State | undefined;
}

/** Something that a gate objects to. The message is `[gate-id] cause next`. */
export interface Finding {
  /** What is wrong, as a sentence. */
  cause: string;
  /** What to do instead, as a sentence. That remedy must itself pass. */
  next: string;
  /** The strictest mode that this finding takes, such as `ask` where the gate is unsure. */
  atMost?: Mode;
  /** The agent can meet the gate by itself, so the message does not end with how a person could allow the call. */
  curable?: boolean;
  /** Speaks for a rule, which has an id and a mode of its own. */
  as?: { id: string; mode: Mode; promoteAfter?: number };
  /** On a stop: how often it is sent back before gatekit lets go and tells the person `cause`. 3 by default. */
  cap?: number;
  /** On a stop: stands for the state of the work. gatekit lets go when it is the same on two tries. */
  progress?: string;
}

/** What a gate can yield besides a finding. The engine applies it, under a lock, once the decision is known. */
export interface Change<State = unknown> {
  /** Text for the model. It is kept for a later event if this one cannot carry it. */
  context?: string;
  /** Text for the person. */
  notice?: string;
  /** The gate's new state in this session, as JSON. `null` clears it. */
  state?: State | null;
  /** A fact for the ledger. */
  fact?: Omit<Fact, "gate">;
  /** What the model sees in place of the tool's output, in the same shape. */
  output?: unknown;
  /** Other work on `.gatekit/`. It is skipped when the event is only evaluated. */
  commit?: () => void | Promise<void>;
  /** Applies only when the event ends in one of these ways. `["pass", "warn"]` means that it went ahead. */
  only?: readonly Verdict[];
}

/** One thing that a gate yields. */
export type Outcome<State = unknown> = Finding | Change<State>;

/**
 * Declares a gate, and types its options from their descriptions.
 *
 * @example
 * ```ts
 * import { defineGate } from "@gatekit/gatekit";
 *
 * export const bulkDelete = defineGate({
 *   id: "bulk-delete",
 *   description: "One call deletes only a few paths.",
 *   on: "PreToolUse",
 *   mode: "ask",
 *   options: { max: { type: "number", default: 20, description: "The most paths in one call." } },
 *   async *check({ effects, options }) {
 *     const { deletes } = await effects();
 *     if (deletes.length > options.max) {
 *       yield { cause: `This deletes ${deletes.length} paths.`, next: "Delete them in smaller steps." };
 *     }
 *   },
 * });
 * ```
 */
export function defineGate<Specs extends OptionSpecs = Record<never, never>, State = unknown>(
  gate: Gate<Specs, State>,
): Gate {
  if (!/^[a-z][a-z0-9-]*$/.test(gate.id)) {
    throw new TypeError(`Cannot define gate "${gate.id}": an id is lower-case letters, digits and dashes`);
  }
  const reserved = ["mode", "promoteAfter"].find((name) => name in (gate.options ?? {}));
  if (reserved) throw new TypeError(`Cannot define gate "${gate.id}": every gate already has the option "${reserved}"`);
  return gate as unknown as Gate;
}

/** Declares the body of a built-in gate, and types its options from their descriptions. */
export function gateBody<Specs extends OptionSpecs = Record<never, never>, State = unknown>(
  body: GateBody<Specs, State>,
): GateBody {
  return body as unknown as GateBody;
}
