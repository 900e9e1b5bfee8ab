import type { LazyGate } from "../../../lib/engine/gate.ts";
import { AROUND_CALL, manifest, type Trigger } from "../../../lib/engine/manifest.ts";
import { BOUNDARIES, runsUnseen } from "../../../lib/journal/may_change.ts";

const hasCheckpoint: Trigger = async ({ checkpoint }) => !!await checkpoint();

/** `undo` reports a checkpoint that fails. */
const foundChanges: Trigger = async ({ checkpoint }) => {
  const { steps = [], ending } = await checkpoint().catch(() => undefined) ?? {};
  return steps.some(({ by, changes }) =>
    by !== "person" && changes.some(({ before, predicted }) => before?.size && before.held !== "git" && !predicted)
  ) ||
    (!!ending?.recorded && ending.unseen);
};

const mayChangeUnseen: Trigger = async ({ event, actions }, state) =>
  state !== undefined ||
  (event.name === "PreToolUse" && (await actions()).some(runsUnseen));

const EVENTS = [...AROUND_CALL, ...BOUNDARIES];

/** The gates that keep the journal, and that tell what it found. */
export const journalGates: LazyGate[] = manifest({
  "undo": { on: EVENTS, mode: "warn", when: hasCheckpoint, load: () => import("./undo.ts") },
  "unseen-loss": { on: EVENTS, mode: "warn", when: foundChanges, load: () => import("./unseen_loss.ts") },
  "protected-change": {
    on: [...AROUND_CALL, "UserPromptSubmit", "Stop", "SubagentStop", "SessionStart"],
    mode: "warn",
    when: mayChangeUnseen,
    load: () => import("./protected_change.ts"),
  },
});
