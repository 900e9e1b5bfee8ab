import type { EventContext } from "../../../lib/engine/gate.ts";
import { checkBoxes, proseLines } from "./markdown.ts";
import type { Note } from "./notes.ts";
import { clip, listedClipped } from "./wording.ts";
import { describeItems } from "./work.ts";

/** Where a plan is looked for when the policy names none. */
export const USUAL_PLANS: string[] = ["PLAN.md", "plan.md", "task_plan.md"];

/** The `plan` option of a gate, or else of another that has one, so that a policy names its plan once. */
export function configuredPlan({ policy }: EventContext, own: string[], otherwise: string[] = []): string[] {
  const others = ["recap", "session-brief", "unfinished-stop"].map((id) => policy.gates[id]?.options.plan as string[]);
  return [own, ...others].find((paths) => paths?.length) ?? otherwise;
}

/** A plan in one line: its title, then how its check boxes stand, or else how it starts. */
export function describePlan({ name, text, isWhole }: Note): string | undefined {
  const lines = proseLines(text);
  if (!lines.length) return undefined;
  const boxes = checkBoxes(lines);
  const title = isWhole ? /^#+ ?(.*)/.exec(lines[0])?.[1] : undefined;
  const label = `${name}${title ? ` "${clip(title, 80)}"` : ""}${isWhole ? "" : " (only its end was read)"}`;
  const body = boxes.length ? describeItems(boxes) : listedClipped(lines.slice(title ? 1 : 0), 5, " / ");
  return body ? `${label}: ${body}` : label;
}
