import type { Finding, Outcome } from "../../../../lib/engine/gate.ts";
import type { Call } from "../call.ts";
import { isCall, type Pipeline, type Step } from "../../../../lib/pipeline/pipeline.ts";
import { nextSentence, type PipelineState, remainingSteps, type Run } from "../../../../lib/pipeline/runs.ts";

/** One pipeline in one session, as an event moves it on. */
export class PipelineProgress {
  /** What the gate yields for this pipeline, apart from its state. */
  readonly outcomes: Outcome<PipelineState>[] = [];
  /** What keeps the next step from being done, when it is a check or a scan. */
  obstacle = "";
  readonly #passed: string[] = [];

  constructor(readonly name: string, readonly pipeline: Pipeline, public run: Run | undefined, readonly call: Call) {}

  /** The steps still to do. Outside a run, all of them. */
  get remaining(): Step[] {
    return remainingSteps(this.pipeline, this.run);
  }

  /** `Next is "link": run ...`. */
  get next(): string {
    const { project, event } = this.call.context;
    return nextSentence(this.remaining[0], project, event.cwd);
  }

  /** Puts the next step behind the run. The first step starts it, and the last one ends it. */
  advance(isConfirmed = true): void {
    const { name, remaining: [{ id: step }, following] } = this;
    const { session } = this.call.context.event;
    const run = this.run ?? { id: crypto.randomUUID(), session, since: new Date().toISOString(), done: [] };
    const how = isConfirmed ? "is done" : "ran, and the host did not say whether it succeeded";
    const data = { pipeline: name, run: run.id, step, confirmed: isConfirmed, last: !following };
    this.outcomes.push({ fact: { kind: "step", summary: `${name}: step "${step}" ${how}`, data } });
    this.#passed.push(`"${step}" ${how}.`);
    this.run = following ? { ...run, done: [...run.done, step] } : undefined;
  }

  /** Passes each next step that needs no call, because its check stands or its scan finds nothing. */
  async catchUp(): Promise<void> {
    while (this.run && !isCall(this.remaining[0])) {
      this.obstacle = await this.obstacleTo(this.remaining[0]);
      if (this.obstacle) return;
      this.advance();
    }
  }

  /** What a step's scan or check has against it, as sentences. Empty when nothing. */
  async obstacleTo({ scan, check }: Step): Promise<string> {
    const items = scan && (await import("./scan.ts")).describeOpenItems(scan, this.call);
    return items || (check && await (await import("./check.ts")).unmetCheck(check, this.call.context)) || "";
  }

  /** Tells the agent what this event achieved, and what is next. */
  announce(): void {
    const ahead = this.run ? `${this.next} ${this.obstacle}`.trim() : "That was the last step.";
    if (this.#passed.length) this.tell(`${this.#passed.splice(0).join(" ")} ${ahead}`);
  }

  /** Says something about this pipeline to the agent. */
  tell(text: string): void {
    if (this.pipeline.mode !== "observe") this.outcomes.push({ context: `Pipeline ${this.name}: ${text}` });
  }

  /** Objects to the event, until the agent has taken the steps in their order. */
  object(cause: string, next: string, more?: Partial<Finding>): void {
    this.outcomes.push({
      cause: `Pipeline ${this.name}: ${cause}`.trimEnd(),
      next,
      atMost: this.pipeline.mode,
      curable: true,
      ...more,
    });
  }
}
