import type { LedgerEntry } from "../../ledger/entry.ts";
import type { Policy } from "../../policy/policy.ts";

/** One way through a pipeline. */
export interface PipelineRun {
  pipeline: string;
  session?: string;
  from: string;
  state: "finished" | "abandoned" | "unfinished";
  /** A step without a time is not done. `unconfirmed` means that the host did not say whether it succeeded. */
  steps: { step: string; time?: string; unconfirmed?: boolean }[];
}

const MAX_RUNS = 50;

/** Collects the latest runs from entries that come newest first. */
export class PipelineRuns {
  /** There were earlier runs. */
  more = false;
  readonly #runs = new Map<unknown, PipelineRun>();
  readonly #abandoned = new Set<string>();

  add({ facts = [], session, time }: LedgerEntry): void {
    for (const { kind, data } of facts.toReversed()) {
      const isAbandoning = kind === "approval" && String(data?.subject).startsWith("abandon ");
      if (isAbandoning && !this.more) String(data!.hash).split(" ").forEach((id) => this.#abandoned.add(id));
      if (kind !== "step" || typeof data?.pipeline !== "string") continue;
      if (!this.#runs.has(data.run) && this.#runs.size === MAX_RUNS) {
        this.more = true;
        continue;
      }
      const state = data.last ? "finished" : this.#abandoned.has(String(data.run)) ? "abandoned" : "unfinished";
      const run = this.#runs.getOrInsert(data.run, { pipeline: data.pipeline, session, from: time, state, steps: [] });
      run.from = time;
      if (run.steps.some(({ step }) => step === String(data.step))) continue;
      run.steps.unshift({ step: String(data.step), time, ...data.confirmed === false && { unconfirmed: true } });
    }
  }

  /** Newest first. An unfinished run also has the steps that the policy puts after its last. */
  results({ pipelines }: Policy): PipelineRun[] {
    return [...this.#runs.values()].map((run) => {
      const planned = run.state !== "finished" && pipelines[run.pipeline]?.steps || [];
      const ahead = planned.slice(planned.findIndex(({ id }) => id === run.steps.at(-1)!.step) + 1);
      return { ...run, steps: [...run.steps, ...ahead.map(({ id }) => ({ step: id }))] };
    });
  }
}
