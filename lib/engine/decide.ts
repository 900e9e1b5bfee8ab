import { sha256 } from "../base/hash.ts";
import type { HookEvent } from "../hosts/event.ts";
import type { JudgedFinding } from "../ledger/entry.ts";
import type { Session } from "../ledger/session.ts";
import { type Grants, readGrants, writeGrants } from "../policy/grants.ts";
import { composeAnswer } from "./compose_answer.ts";
import { applyChanges } from "./changes.ts";
import type { GateRun, PendingDecision } from "./decision.ts";
import type { Finding } from "./gate.ts";
import { ANY_GATE, applyPolicy, type DecisionInputs, stopperOf } from "./apply_policy.ts";

/** Turns what the gates yielded into one decision, and brings `given.session` up to date. */
export async function decide(
  runs: GateRun[],
  notices: string[],
  given: Omit<DecisionInputs, "grants" | "call">,
): Promise<PendingDecision> {
  const { context: { event, project }, session } = given;
  const found = runs.flatMap((run) =>
    run.outcomes.filter((one) => "cause" in one).map((finding) => ({ run, finding }))
  );
  const call = found.length && event.name === "PreToolUse" ? await hashOfCall(event) : undefined;
  const grants: Grants = found.length && given.remembers ? readGrants(project.store) : { calls: {}, pauses: {} };
  const judged = found.flatMap(({ run, finding }) => {
    const result = applyPolicy(finding, run, { ...given, grants, call });
    return result ? [{ run, finding, result }] : [];
  });
  const findings = judged.map(({ result }) => result);
  const verdict = (["deny", "ask", "warn"] as const).find((mode) => findings.some((one) => one.mode === mode)) ??
    "pass";

  if (verdict !== "deny") countWarnings(session, findings);
  if (event.stop) countStops(session, event, judged.filter(({ result }) => result.mode === "deny"));
  const { facts, commits, texts } = applyChanges(runs, verdict, session, given.switchedOff);
  texts.notices.unshift(...notices);
  texts.notices.push(...project.store.problems.splice(0).map((problem) => `[gatekit] ${problem}`));

  const isStopped = verdict === "deny" || verdict === "ask";
  const isLocked = judged.some(({ run, result }) => run.locked && result.mode === verdict);
  const approvable = isStopped && !isLocked && given.remembers ? call : undefined;
  // No other gate's remedy gets a call past a locked one.
  const told = judged.map(({ run, result }) =>
    isLocked && verdict === "deny" && !run.locked && result.mode !== "warn" ? { ...result, next: "" } : result
  );
  const isCurable = judged.every(({ finding, result }) => finding.curable || result.mode !== verdict);
  const answer = await composeAnswer(
    { verdict, findings: told, call: isCurable ? undefined : approvable },
    texts,
    given,
  );
  const spendGrant = () => {
    delete grants.calls[call!];
    writeGrants(project.store, grants);
  };
  const usesGrant = verdict !== "deny" && findings.some(({ changed }) => changed?.by === "approval");
  return { decision: { verdict, findings, facts, answer, call: approvable }, commits, ...usesGrant && { spendGrant } };
}

/** The same command in the same place is the same call, however the agent describes it on the next try. */
function hashOfCall({ tool, cwd }: HookEvent): Promise<string> {
  return sha256(JSON.stringify([cwd, tool?.command ?? [tool?.name, tool?.input]]));
}

function countWarnings(session: Session, findings: JudgedFinding[]): void {
  for (const gate of new Set(findings.filter(({ mode }) => mode === "warn").map(({ gate }) => gate))) {
    session.warned[gate] = (session.warned[gate] ?? 0) + 1;
  }
}

/** Counts start again only when a stop goes through. Hosts also fire prompt events that no person typed. */
function countStops(session: Session, event: HookEvent, blocking: { finding: Finding; result: JudgedFinding }[]): void {
  const agent = stopperOf(event);
  if (!blocking.length) return void delete session.stops[agent];
  const tries = session.stops[agent] ??= {};
  const progressByGate = new Map(blocking.map(({ finding, result }) => [result.gate, finding.progress]));
  for (const [gate, progress] of progressByGate.set(ANY_GATE, undefined)) {
    tries[gate] = { blocks: (tries[gate]?.blocks ?? 0) + 1, progress };
  }
}
