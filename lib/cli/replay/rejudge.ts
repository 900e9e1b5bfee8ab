import { GatekitError, ignoring } from "../../base/errors.ts";
import { quickHash } from "../../base/hash.ts";
import type { EventContext, Gate, LazyGate } from "../../engine/gate.ts";
import { processEvent } from "../../engine/process_event.ts";
import { claude } from "../../hosts/claude.ts";
import type { EventName, HookEvent } from "../../hosts/event.ts";
import { toolCall } from "../../hosts/payload.ts";
import type { JudgedFinding, LedgerEntry } from "../../ledger/entry.ts";
import type { Project } from "../../ledger/project.ts";
import { newSession } from "../../ledger/session.ts";
import { type Format, Store } from "../../ledger/store.ts";
import type { PolicyInForce } from "../../policy/policy.ts";
import { LruMap } from "../report/lru_map.ts";
import { type FileDependence, fileDependenceOf } from "./tree.ts";
import { watchedGate } from "./watched_gate.ts";

/** What the draft's gates make of one event. */
export interface DraftFindings {
  findings: JudgedFinding[];
  /** The gates that looked at the repository. */
  readRepo: string[];
  /** Known when the call has a finding, or had one. */
  files?: FileDependence;
  /** The session's state afterwards, as JSON. */
  state: string;
}

/** The state of a session that has just begun. */
export const NO_STATE = '{"gates":{},"warned":{}}';

/** In characters. */
const REMEMBERED = 2_000_000;
const NONE: never[] = [];

/** Today's pauses and one-time approvals say nothing of what a policy would have done. */
class StoreWithoutGrants extends Store {
  override read<T>(name: string, format: Format<T>): T | undefined {
    return name === "grants.json" ? undefined : super.read(name, format);
  }
}

/** Takes past events through the engine, and changes nothing. The same call in the same state is judged once. */
export class Rejudge {
  readonly #project: Project;
  readonly #gates: LazyGate[];
  readonly #known = new LruMap<number, DraftFindings>(
    REMEMBERED,
    (_, { state, findings }) => 200 + state.length + 1000 * findings.length,
  );
  #context: EventContext | undefined;
  #readRepo: string[] = NONE;

  constructor(project: Project, gates: readonly (Gate | LazyGate)[], private readonly inForce: PolicyInForce) {
    this.#project = { ...project, store: new StoreWithoutGrants(project.store.dir, { readOnly: true }) };
    this.#gates = gates.map((gate) =>
      watchedGate(gate, (context, readsRepo) => {
        this.#context = context;
        if (readsRepo) this.#readRepo = [...this.#readRepo, gate.id];
      })
    );
  }

  /** Judges `call`, or with `end` its end. Gives undefined for input that its tool would not take. */
  judge(call: PastCall, state: string, end?: LedgerEntry): DraftFindings | Promise<DraftFindings | undefined> {
    if (!this.#gates.length) return { findings: NONE, readRepo: NONE, state };
    const key = quickHash(`${call.key} ${end?.event} ${end?.outcome} ${state}`);
    return this.#known.get(key) ?? this.#work(call, state, end).then((drafted) => {
      if (drafted) this.#known.set(key, drafted);
      return drafted;
    });
  }

  async #work(call: PastCall, state: string, end?: LedgerEntry): Promise<DraftFindings | undefined> {
    const event = await eventOf(call, this.#project, end).catch(ignoring(GatekitError));
    if (!event) return undefined;
    const session = { ...newSession(), ...JSON.parse(state) };
    this.#context = undefined as EventContext | undefined;
    this.#readRepo = NONE;
    const how = { project: this.#project, gates: this.#gates, can: claude.can, inForce: this.inForce, session };
    const { findings } = await processEvent(event, how);
    const matters = !end && (findings.length || call.entry.findings?.length);
    const after = JSON.stringify({ gates: session.gates, warned: session.warned });
    return {
      findings: findings.length ? findings : NONE,
      readRepo: this.#readRepo,
      files: matters && this.#context ? await fileDependenceOf(this.#context) : undefined,
      state: after === state ? state : after,
    };
  }
}

/** A call's entry, with a key that is the same for every call that gates could not tell from it. */
export interface PastCall {
  entry: LedgerEntry;
  key: string;
  /** In characters. */
  size: number;
}

/** Keys an entry from before a call. */
export function pastCall(entry: LedgerEntry): PastCall {
  const { host, agent, cwd, tool, findings } = entry;
  // Agents describe the same command in new words each time.
  const input = tool!.name === "Bash" ? { ...tool!.input, description: undefined } : tool!.input;
  const text = JSON.stringify([host, agent, cwd, tool!.name, input, !findings]);
  return { entry, key: quickHash(text).toString(36), size: text.length };
}

async function eventOf({ entry, key }: PastCall, { root }: Project, end?: LedgerEntry): Promise<HookEvent> {
  const { host = claude.id, agent, cwd = root, tool } = entry;
  return {
    name: (end ?? entry).event as EventName,
    host,
    // Stand-ins for the two ids, so that a session's state is the same wherever the same calls were made.
    session: "replay",
    tool: await toolCall(tool!.name, tool!.input!, key),
    cwd,
    permissionMode: "default",
    ...agent && { agent: { id: agent, type: "" } },
    ...end && { result: { outcome: end.outcome ?? "unknown", output: undefined } },
  };
}
