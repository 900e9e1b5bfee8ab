import { namesIn } from "../base/files.ts";
import { cliCommand } from "../ledger/launcher.ts";
import type { Project } from "../ledger/project.ts";
import { readSession } from "../ledger/session.ts";
import type { Format, Store } from "../ledger/store.ts";
import { instruction, type Pipeline, type Pipelines, type Step } from "./pipeline.ts";

/** One session's way through a pipeline. */
export interface Run {
  /** Tells it from every other run. */
  id: string;
  /** The id of its session. */
  session: string;
  /** When it started, in ISO 8601. */
  since: string;
  /** The ids of the steps that are behind it. */
  done: string[];
}

/** What a call that has not ended would achieve in one pipeline. */
export interface Prospect {
  /** The steps that its success completes. */
  steps: string[];
  /** When the call began, if it may write the files of a `writes` step unseen. */
  since?: number;
}

/** The `pipelines` gate's state in a session. */
export interface PipelineState {
  /** By the pipeline's name. */
  runs?: Record<string, Run>;
  /** By call, then by the pipeline's name. */
  awaited?: Record<string, Record<string, Prospect>>;
}

/** A run as `status` and the recap show it. */
export interface RunSummary {
  /** The pipeline's name. */
  name: string;
  /** The run's id. */
  id: string;
  /** The id of its session. */
  session: string;
  /** When it started, in ISO 8601. */
  since: string;
  /** The ids of the steps that are done. */
  done: string[];
  /** The ids of the steps that remain, the next one first. */
  remaining: string[];
  /** One line: `notes: 2 of 6 steps done. Next is "summarize": write summary.md.` */
  summary: string;
}

// Kept apart from the sessions, whose files their own hooks replace.
const ABANDONED = "abandoned-runs.json";
const FORMAT: Format<{ ids: string[] }> = { version: 1, accepts: ({ ids }) => Array.isArray(ids) };
const MAX_ABANDONED = 500;

/** Ends runs from outside their sessions. The caller holds the store's lock. */
export function abandon(store: Store, ids: string[]): void {
  store.write(ABANDONED, FORMAT, { ids: [...store.read(ABANDONED, FORMAT)?.ids ?? [], ...ids].slice(-MAX_ABANDONED) });
}

/** The steps that a run has yet to do. The policy may have changed since it started. */
export function remainingSteps({ steps }: Pipeline, run?: Run): Step[] {
  return steps.filter(({ id }) => !run?.done.includes(id));
}

/** The runs of a session that are not abandoned, and whose pipeline is still in the policy with steps to do. */
export function liveRuns(store: Store, { pipelines }: Pipelines, state?: PipelineState): Record<string, Run> {
  const runs = Object.entries(state?.runs ?? {});
  const abandoned = runs.length ? store.read(ABANDONED, FORMAT)?.ids : undefined;
  return Object.fromEntries(runs.filter(([name, run]) => {
    const pipeline = pipelines[name];
    return pipeline && pipeline.mode !== "off" && remainingSteps(pipeline, run).length && !abandoned?.includes(run.id);
  }));
}

/** `Next is "link": run ...`, for someone who is in `cwd`. */
export function nextSentence(step: Step, project: Project, cwd?: string): string {
  return `Next is "${step.id}": ${instruction(step, (check) => cliCommand(project, ["verify", check], cwd))}`;
}

/** One session's runs. In a gate, `state` is `context.stateOf("pipelines")`. */
export function describeRuns(project: Project, policy: Pipelines, state: PipelineState | undefined): RunSummary[] {
  return Object.entries(liveRuns(project.store, policy, state)).map(([name, run]) => {
    const pipeline = policy.pipelines[name], remaining = remainingSteps(pipeline, run), { length } = pipeline.steps;
    const done = `${length - remaining.length} of ${length} steps done`;
    const summary = `${name}: ${done}. ${nextSentence(remaining[0], project)}`;
    return { name, ...run, remaining: remaining.map(({ id }) => id), summary };
  });
}

/** The runs of every session of a project, oldest first. */
export function allRuns(project: Project, policy: Pipelines): RunSummary[] {
  if (!Object.keys(policy.pipelines).length) return [];
  const { store } = project;
  return namesIn(store.path("sessions")).filter((name) => name.endsWith(".json")).flatMap((name) => {
    const id = name.slice(0, -5).replace(/_([0-9a-f]+)_/g, (_, code) => String.fromCharCode(parseInt(code, 16)));
    return describeRuns(project, policy, readSession(store, id).gates.pipelines as PipelineState | undefined);
  }).sort((a, b) => a.since.localeCompare(b.since));
}
