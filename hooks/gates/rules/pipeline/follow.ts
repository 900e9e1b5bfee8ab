import { infoOf } from "../../../../lib/base/files.ts";
import { callKey, withNote } from "../../../../lib/engine/call_notes.ts";
import type { EventContext, Outcome } from "../../../../lib/engine/gate.ts";
import { cliCommand } from "../../../../lib/ledger/launcher.ts";
import { type Call, callOf, isUnclear } from "../call.ts";
import { endedUnseen } from "../memory.ts";
import { stepsOfCall } from "./call_steps.ts";
import { isCall, type Step } from "../../../../lib/pipeline/pipeline.ts";
import { PipelineProgress } from "./progress.ts";
import { liveRuns, type PipelineState, type Prospect, type Run } from "../../../../lib/pipeline/runs.ts";

/** Takes an event through every pipeline. */
export async function follow(context: EventContext, state: PipelineState = {}): Promise<Outcome<PipelineState>[]> {
  const { event, policy, project } = context;
  const live = liveRuns(project.store, policy, state);
  const call = await callOf(context, event.name === "PreToolUse");
  const outcomes: Outcome<PipelineState>[] = [];
  const runs: Record<string, Run> = {}, prospects: Record<string, Prospect> = {};
  for (const [name, pipeline] of Object.entries(policy.pipelines)) {
    if (pipeline.mode === "off") continue;
    const progress = new PipelineProgress(name, pipeline, live[name], call);
    if (event.result) await afterCall(progress, state.awaited?.[callKey(event)]?.[name]);
    // Looking at a file changes no check and no scan.
    if (event.tool?.group !== "read" || progress.run !== live[name]) await progress.catchUp();
    progress.announce();
    const prospect = event.name === "PreToolUse" ? await beforeCall(progress) : undefined;
    if (prospect) prospects[name] = prospect;
    if (progress.run && event.stop && !event.stop.waiting) atStop(progress);
    if (progress.run && event.source === "resume") progress.tell(`A run is under way. ${progress.next}`);
    if (progress.run) runs[name] = progress.run;
    outcomes.push(...progress.outcomes);
  }
  const filled = <Value extends object>(value?: Value) => value && Object.keys(value).length ? value : undefined;
  const awaited = event.tool ? withNote(state.awaited, event, filled(prospects)) : event.stop ? {} : state.awaited;
  const next = { runs: filled(runs), awaited: filled(awaited) };
  if (JSON.stringify(next) === JSON.stringify(state)) return outcomes;
  return [...outcomes, { state: next.runs || next.awaited ? next : null }];
}

async function beforeCall(progress: PipelineProgress): Promise<Prospect | undefined> {
  const { pipeline, run, call } = progress;
  const { completes, hidden, early, unscannable } = await stepsOfCall(pipeline, run, call);
  if (early) {
    const { step, before } = early;
    const why = hidden ? `, which does not count here, because ${hidden.why}.` : ", which is not done.";
    const remedy = hidden ? "Run the steps in separate calls, or join them with && alone." : progress.next;
    progress.object(`"${step.id}" comes after "${before.id}"${why} ${progress.obstacle}`, remedy);
  } else if (unscannable) {
    const cause = `"${unscannable.id}" needs a scan of files that this call may change first.`;
    progress.object(cause, `Do "${unscannable.id}" in a call of its own.`);
  } else if (await passesScans(progress, hidden ? [...completes, hidden.step] : completes) && hidden) {
    progress.tell(`This will not count as "${hidden.step.id}", because ${hidden.why}.`);
  }

  const next = progress.remaining[completes.length];
  const mayWriteUnseen = (run || completes.length) && !hidden && isOnlyWrite(next) &&
    call.actions.some(isUnclear) && !call.actions.some((action) => isUnclear(action) && action.masked);
  if (!completes.length && !mayWriteUnseen) return undefined;
  return { steps: completes.map(({ id }) => id), since: mayWriteUnseen ? Date.now() : undefined };
}

/** A step's own scan must be clean, and so must an earlier step that was only a scan: an item may be open again. */
async function passesScans(progress: PipelineProgress, steps: Step[]): Promise<boolean> {
  const earlier = progress.pipeline.steps.filter((step) => !isCall(step) && !progress.remaining.includes(step));
  // Writing a file may be how its items are closed, so such a step is scanned for afterwards.
  const held = steps.filter(({ writes }) => !writes);
  for (const { id, scan } of held.length ? [...earlier, ...held] : []) {
    const items = await progress.obstacleTo({ id, scan });
    if (!items) continue;
    const step = held.find((one) => one.id === id) ?? held[0];
    progress.object(`"${step.id}" has to wait. ${items}`, "\nClose each of them, then try again.");
    return false;
  }
  return true;
}

async function afterCall(progress: PipelineProgress, noted: Prospect | undefined): Promise<void> {
  const { event } = progress.call.context;
  const { steps, since } = noted ?? await reconstruct(progress);
  const isUnseen = endedUnseen(event);
  if (event.result!.outcome !== "success" && !isUnseen && !isOnlyTool(progress.remaining[0], event.result!.outcome)) {
    const why = event.result!.outcome === "failure" ? "the call failed" : "the call went on in the background";
    if (steps.length && progress.run) progress.tell(`Nothing counts, because ${why}. ${progress.next}`);
    return;
  }
  async function complete(isConfirmed: boolean): Promise<void> {
    const [step] = progress.remaining, items = step.writes && await progress.obstacleTo(step);
    if (items) progress.tell(`"${step.id}" is not done yet. ${items}`);
    else progress.advance(isConfirmed);
  }
  for (const id of steps) if (progress.remaining[0].id === id) await complete(!isUnseen);
  const next = progress.remaining[0];
  if (since && progress.run && isOnlyWrite(next) && await wasWritten(next, since, progress.call)) await complete(true);
  if (isUnseen && steps.length) {
    progress.outcomes.push({
      notice: `This host does not say whether a command succeeded, so the pipeline ${progress.name} holds ` +
        `${steps.join(" and ")} only to the order. A step with "check" is proved on any host.`,
    });
  }
}

/** The steps of a call that was not seen before it ran. A command is read again only if it names the next step's. */
async function reconstruct({ pipeline, run, call, remaining: [next] }: PipelineProgress): Promise<Prospect> {
  const { command } = call.context.event.tool!;
  const isNamed = next.runs?.some(({ name, words, options }) => command?.includes(options ? words[0] : name));
  if (command === undefined ? next.runs || !isCall(next) : !isNamed) return { steps: [] };
  const { completes } = await stepsOfCall(pipeline, run, await callOf(call.context, true));
  return { steps: completes.map(({ id }) => id) };
}

function atStop(progress: PipelineProgress): void {
  const { name, remaining, pipeline: { cap }, call: { context: { project, event } } } = progress;
  const abandon = cliCommand(project, ["approve", "abandon", name, event.session.slice(0, 8)]);
  progress.object(
    `These steps remain: ${remaining.map(({ id }) => id).join(", ")}. ${progress.obstacle}`,
    `${progress.next} If the run should end here, only the user can abandon it: \`${abandon}\`.`,
    { cap },
  );
}

function isOnlyWrite(step: Step | undefined): boolean {
  return step?.writes !== undefined && !step.runs && !step.tool;
}

/** A subagent or a workflow is used once it is launched. */
function isOnlyTool({ tool, runs, writes }: Step, outcome: string): boolean {
  return outcome === "unknown" && tool !== undefined && !runs && !writes;
}

/** Whether one of a step's files was written while the call ran. */
async function wasWritten({ writes }: Step, since: number, call: Call): Promise<boolean> {
  const [{ filesOf }, { placePaths }] = await Promise.all([import("../folders.ts"), import("../paths.ts")]);
  const placed = placePaths(writes!, call), { observed, deadline } = call.context;
  if ((await observed()).some(({ path, after }) => after && placed.has(path))) return true;
  // The journal leaves out build output, and a file that is written again as it was.
  return filesOf(placed, deadline).some((file) => Number(infoOf(file)?.mtime) >= since);
}
