import { suggest } from "../base/suggest.ts";
import { count, type CrossFault, mode, section, text, z } from "../schema/values.ts";
import { commands } from "../rules/command_schema.ts";
import { contradiction, names, some } from "../rules/conditions_schema.ts";
import { pathSet } from "../rules/path_schema.ts";
import { patterns, refuse } from "../rules/pattern_schema.ts";
import { identifier } from "../rules/schema.ts";
import { isCall, type Pipeline, type Pipelines, type Step } from "./pipeline.ts";

/** This area's keys of a policy file. */
export function pipelinesShape(): { pipelines: z.ZodType<Record<string, Pipeline> | undefined> } {
  const pipeline = section({
    description: z.string().optional().describe("A note for the policy's readers."),
    steps: z.array(stepSchema()).min(1, { error: "is empty. Give the steps in order." })
      .describe("The steps in order. A run starts when the first is done."),
    mode: mode().optional().describe("What becomes of a step out of order and of an early stop. Default: deny."),
    cap: count().refine((cap) => cap <= 7, { error: "can be at most 7, after which hosts end the turn themselves." })
      .optional().describe("How often a stop is sent back while steps remain. Default: 3."),
  }).transform(({ description: _description, ...pipeline }, context) => {
    if (!isCall(pipeline.steps[0])) {
      refuse(context, 'can never start a run. The first step needs "runs", "writes" or "tool".', "steps", 0);
    }
    pipeline.steps.forEach(({ id }, at, steps) => {
      if (steps.findIndex((step) => step.id === id) === at) return;
      refuse(context, `is "${id}", as for an earlier step. Give each step its own id.`, "steps", at, "id");
    });
    return pipeline;
  });
  return { pipelines: z.record(identifier(), pipeline).optional().describe("Ordered steps, by the pipeline's name.") };
}

function stepSchema(): z.ZodType<Step> {
  return section({
    id: identifier().describe("The name in messages and the ledger."),
    runs: commands().optional().describe("The step is done when this command succeeds."),
    writes: pathSet().optional().describe("The step is done when one of these files is written."),
    tool: names().optional().describe("The step is done when this tool is used."),
    check: text().optional().describe("The step is done when this check has passed on the files as they are."),
    scan: section({
      files: pathSet().describe("Where to look."),
      for: some(patterns()).describe("What marks an item."),
      unless: patterns().optional().describe("What closes an item, on its line."),
    }).optional().describe("The step cannot be done while this finds an open item."),
    message: text().optional().describe("What the agent is told when the step is next."),
  }).transform((step, context) => {
    const why = !isCall(step) && !step.check && !step.scan
      ? 'it needs "runs", "writes", "tool", "check" or "scan"'
      : isCall(step) && step.check
      ? '"check" needs a step of its own'
      : contradiction(step);
    return why ? refuse(context, `("${step.id}") can never be done: ${why}.`) : step;
  });
}

/** Faults that show only in the whole policy. */
export function pipelineFaults({ pipelines, checks }: Pipelines & { checks: object }): CrossFault[] {
  return Object.entries(pipelines).flatMap(([name, { steps }]) =>
    steps.flatMap(({ check }, at) =>
      check === undefined || Object.hasOwn(checks, check) ? [] : [{
        path: ["pipelines", name, "steps", at, "check"],
        message: `names the check "${check}", which is not defined. ${suggest(check, Object.keys(checks))}`,
      }]
    )
  );
}
