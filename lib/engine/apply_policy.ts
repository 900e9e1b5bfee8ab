import { times } from "../base/words.ts";
import type { HookEvent } from "../hosts/event.ts";
import type { Abilities } from "../hosts/host.ts";
import type { JudgedFinding } from "../ledger/entry.ts";
import type { Session } from "../ledger/session.ts";
import type { Grants } from "../policy/grants.ts";
import { MODES } from "../schema/mode.ts";
import type { Mode } from "../schema/mode.ts";
import type { GateRun } from "./decision.ts";
import type { EventContext, Finding } from "./gate.ts";

/** All that bears on what becomes of a finding. */
export interface DecisionInputs {
  context: EventContext;
  session: Session;
  /** Counts in `session` will be kept, so a cap on stops can work. */
  remembers: boolean;
  can: Abilities;
  /** Gates that the person switched off when starting the host. */
  switchedOff: readonly string[];
  grants: Grants;
  /** The hash of the tool call, if there is one. */
  call?: string;
}

type Softening = NonNullable<JudgedFinding["changed"]>;

/** The key under which a session counts the blocked stops of all gates together. */
export const ANY_GATE = "*";

const DEFAULT_STOP_CAP = 3;
/** Below the 8 blocks in a row after which hosts end the turn themselves, without a word to the person. */
const MAX_STOP_CAP = 7;

/** Applies the policy, the person's exceptions and the host's limits to a finding. */
export function applyPolicy(finding: Finding, run: GateRun, now: DecisionInputs): JudgedFinding | undefined {
  const { id: gate, mode: set, promoteAfter } = finding.as ?? run;
  const ceiling = MODES.indexOf(finding.atMost ?? "deny");
  // Setting the gate that carries rules to `warn` softens them all.
  let mode: Mode = MODES[Math.min(MODES.indexOf(set), MODES.indexOf(run.mode), ceiling)];
  if (mode === "off") return undefined;
  let changed: Softening | undefined;
  const { event, policy } = now.context;

  const ignored = now.session.warned[gate] ?? 0;
  if (mode === "warn" && promoteAfter && ignored >= promoteAfter && ceiling >= MODES.indexOf("ask")) {
    mode = "deny";
    changed = { by: "promotion", note: `This warning was ignored ${times(ignored)}, so it is now a denial.` };
  }
  const exception = mode !== "observe" && !run.locked && exceptionFor([gate, run.id], now);
  if (exception) [mode, changed] = ["observe", exception];

  if (mode === "ask" && event.name !== "PreToolUse") mode = "deny";
  if (mode === "ask" && (policy.unattended || !now.can.ask)) {
    mode = "deny";
    const [by, why, otherwise] = policy.unattended
      ? ["unattended", "This run is unattended, so nobody can be asked", ". Go on with other work"] as const
      : ["host", "This host cannot ask the user", ", so consult them yourself"] as const;
    changed = { by, note: `${why}${finding.curable ? "" : otherwise}.` };
  }
  if (mode === "deny" && !now.can.blockOn.includes(event.name)) {
    [mode, changed] = ["warn", { by: "host", note: `The host cannot block ${event.name}.` }];
  }
  const release = mode === "deny" && event.stop && releaseOfStop(gate, finding, now);
  if (release) [mode, changed] = ["observe", release];
  return { gate, mode, cause: finding.cause, next: finding.next, changed };
}

function exceptionFor(ids: string[], { switchedOff, grants, call }: DecisionInputs): Softening | undefined {
  if (ids.some((id) => switchedOff.includes(id))) return { by: "switch", note: "GATEKIT_OFF names this gate." };
  const pause = ids.map((id) => Object.hasOwn(grants.pauses, id) && grants.pauses[id]).find(Boolean);
  if (pause) return { by: "pause", note: `A person paused this gate until ${new Date(pause.until).toISOString()}.` };
  if (call && grants.calls[call]?.gates.includes(ids[0])) {
    return { by: "approval", note: "A person allowed this call once." };
  }
}

/** Whose tries a stop counts among: the main agent's, a subagent's, or those to complete a task. */
export function stopperOf({ name, agent }: HookEvent): string {
  return (agent?.id ?? "") + (name === "TaskCompleted" ? "#task" : "");
}

function releaseOfStop(
  gate: string,
  finding: Finding,
  { context, session, remembers }: DecisionInputs,
): Softening | undefined {
  const { stop } = context.event;
  const letGo = (why: string): Softening => ({ by: "cap", note: `The agent was allowed to stop: ${why}.` });
  if (!remembers) return stop?.repeated ? letGo("it was sent back once, and no count can be kept") : undefined;
  const tries = session.stops[stopperOf(context.event)] ?? {};
  const { blocks = 0, progress } = tries[gate] ?? {};
  if (blocks >= (finding.cap ?? DEFAULT_STOP_CAP)) return letGo(`it was sent back ${times(blocks)}`);
  if (blocks && progress !== undefined && progress === finding.progress) {
    return letGo("nothing changed between two tries");
  }
  return tries[ANY_GATE]?.blocks >= MAX_STOP_CAP ? letGo(`it was sent back ${times(MAX_STOP_CAP)}`) : undefined;
}
