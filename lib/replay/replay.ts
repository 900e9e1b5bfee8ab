import type { Gate, LazyGate } from "../engine/gate.ts";
import type { LedgerEntry } from "../ledger/entry.ts";
import type { Project } from "../ledger/project.ts";
import { REDACTED } from "../ledger/redact.ts";
import type { CompiledPolicy, Policy, PolicyInForce, StoredPolicy } from "../policy/policy.ts";
import { stops } from "../report/describe.ts";
import { changedGates, differs, modesUnder, stances } from "./comparison.ts";
import { Recent } from "../report/recent.ts";
import { type Judgement, NO_STATE, type PastCall, pastCall, Rejudge } from "./rejudge.ts";
import type { Source } from "./source.ts";
import { type GateResult, Tally } from "./tally.ts";
import { lastChange, ruleReadsTree } from "./tree.ts";

/** What to replay, and by what. */
export interface Replaying {
  project: Project;
  gates: readonly (Gate | LazyGate)[];
  /** By gate id: the parts of a policy that it reads besides its own setting. */
  readers: Record<string, (keyof Policy)[]>;
  /** The ids of the gates that are known to judge by the files. Any other counts as one when it opens the repository. */
  treeGates: string[];
  draft: CompiledPolicy;
  /** The policy that has judged the ledger's entries since its `since`, if there is one. */
  recordedUnder?: StoredPolicy;
  source: Source;
  wants(entry: LedgerEntry): boolean;
  /** How many different calls to list for a gate. */
  limit: number;
  onProgress?(fraction: number, calls: number): void;
}

/** What a draft would have changed. */
export interface ReplayResult {
  source: Source["kind"];
  /** The calls that were judged, and the times of the first and the last. */
  calls: number;
  from?: string;
  to?: string;
  /** Calls that went ahead and would be stopped, and the reverse, by all gates together. */
  newlyStopped: number;
  noLongerStopped: number;
  /** Calls whose input was cut or redacted, and which were judged on what was kept. */
  partial: number;
  /** Calls whose input was not kept at all, or cannot be read. */
  notJudged: number;
  /** Torn lines and unknown records. */
  skipped: number;
  gates: GateResult[];
}

const REMEMBERED_STATE = 8_000_000;
const REMEMBERED_CALLS = 500;

/** Judges past tool calls by a draft policy, in bounded memory, and changes nothing. */
export async function replay(how: Replaying): Promise<ReplayResult> {
  const { project, gates, readers, draft, recordedUnder, source } = how;
  const inForce: PolicyInForce = { ...draft, approved: true, since: "", replacedOn: [], file: "current", notices: [] };
  const changed = recordedUnder ? changedGates(gates, [recordedUnder, inForce], readers) : gates;
  const [everyGate, onlyChanged] = [gates, changed].map((list) => new Rejudge(project, list, inForce));
  const [modeNow, modeThen] = [inForce, recordedUnder ?? inForce].map((standing) => modesUnder(standing, gates));
  const carrier = (id: string) => gates.some((gate) => gate.id === id) ? id : "rules";
  const named = [
    ...draft.policy.rules.map(({ id }) => id),
    ...Object.keys(draft.policy.gates).filter((id) => differs(draft.policy.gates[id], recordedUnder?.policy.gates[id])),
  ];
  const tally = new Tally(named.filter((id) => modeNow(id) !== "pass"), how.limit);
  const totals = { calls: 0, newlyStopped: 0, noLongerStopped: 0, partial: 0, notJudged: 0, skipped: 0 };
  let treeChangedAt: number | undefined;

  /** Counts one call, and gives whether the draft lets it run. */
  function compare(entry: LedgerEntry, judgement: Judgement, isRecorded: boolean, partial: boolean): boolean {
    const before = stances(entry.findings ?? [], (id) => isRecorded ? modeThen(id) : "deny");
    const after = stances(judgement.findings, modeNow);
    for (const [id, recorded] of before) {
      const wasNotRun = isRecorded && !changed.some((gate) => gate.id === carrier(id));
      // What it objected to may lie in the part that is gone.
      const isBlind = partial && !after.has(id) && modeNow(id) !== "pass";
      if (wasNotRun) after.set(id, recorded);
      else if (isBlind) after.set(id, modeNow(id) === modeThen(id) ? recorded : { ...recorded, stance: modeNow(id) });
    }
    for (const id of new Set([...before.keys(), ...after.keys()])) {
      const [was, now] = [before, after].map((side) => side.get(id)?.stance ?? "pass");
      const { footing, readRepo } = judgement;
      const dependsOnTree = was !== now && (was === "pass" || (now === "pass" && modeNow(id) !== "pass")) &&
        (footing?.expanded || readRepo.includes(id) || how.treeGates.includes(id) ||
          ruleReadsTree(id, draft.policy));
      const treeChanged = Boolean(dependsOnTree) && Date.parse(entry.time) <
          Math.max(footing?.changed ?? 0, treeChangedAt ??= lastChange(project, Object.keys(draft.sources)));
      tally.add(id, entry, { was, now, cause: (after.get(id) ?? before.get(id))!.cause, treeChanged, partial });
    }
    const [wasStopped, isStopped] = [before, after].map((side) => side.values().some(({ stance }) => stops(stance)));
    if (wasStopped !== isStopped) totals[isStopped ? "newlyStopped" : "noLongerStopped"]++;
    return !after.values().some(({ stance }) => stance === "deny");
  }

  const states = new Recent<string, string>(REMEMBERED_STATE, (id, state) => 100 + id.length + state.length);
  const running = new Recent<string, PastCall>(REMEMBERED_CALLS);
  let [bytes, from, to]: [number, string?, string?] = [0];
  for (const entry of source.entries({ onRead: (more) => bytes += more, onSkipped: () => totals.skipped++ })) {
    const { event, tool, session = "", time } = entry;
    how.onProgress?.(bytes / source.bytes, totals.calls);
    if (!tool || !how.wants(entry)) continue;
    const isRecorded = recordedUnder !== undefined && time >= recordedUnder.since;
    const callId = `${session} ${tool.id ?? tool.name}`;
    const isStart = event === "PreToolUse";
    const call = isStart ? tool.input && pastCall(entry) : running.take(callId);
    const state = states.get(session) ?? NO_STATE;
    const judgement = call &&
      await (isRecorded ? onlyChanged : everyGate).judge(call, state, isStart ? undefined : entry);
    if (judgement && session && judgement.state !== state) states.set(session, judgement.state);
    if (!isStart) continue;
    if (!judgement) {
      totals.notJudged++;
      continue;
    }
    totals.calls++;
    if (!from || time < from) from = time;
    if (!to || time > to) to = time;
    const partial = source.kind === "ledger" && (tool.cut === true || isRedacted(tool.input));
    if (partial) totals.partial++;
    const isQuiet = !judgement.findings.length && !entry.findings;
    if (isQuiet || compare(entry, judgement, isRecorded, partial)) running.set(callId, call);
  }
  return { source: source.kind, ...totals, from, to, gates: tally.results(project.root, source.kind === "ledger") };
}

function isRedacted(value: unknown): boolean {
  return typeof value === "string"
    ? value.includes(REDACTED)
    : value instanceof Object && Object.values(value).some(isRedacted);
}
