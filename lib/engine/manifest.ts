import type { EventName } from "../hosts/event.ts";
import type { Action } from "../shell/action.ts";
import type { EventContext, GateBody, LazyGate } from "./gate.ts";

/** A cheap test of whether a gate is worth loading. It is true wherever the gate would yield anything. */
export type Trigger = (context: EventContext, state: unknown, id: string) => boolean | Promise<boolean>;

/** When a built-in gate runs, and where its body is. */
export interface ManifestEntry extends Pick<LazyGate, "on" | "mode"> {
  when?: Trigger;
  load(): Promise<{ gate: GateBody }>;
}

/** The events after a tool call. */
export const AFTER_CALL: EventName[] = ["PostToolUse", "PostToolUseFailure"];

/** The events before and after a tool call. */
export const AROUND_CALL: EventName[] = ["PreToolUse", ...AFTER_CALL];

/** The gates of one family, from its entries by id. */
export function manifest(entries: Record<string, ManifestEntry>): LazyGate[] {
  return Object.entries(entries).map(([id, { on, mode, when, load }]) => {
    // Deno gives a second import of a module that is still awaiting at its top level before its exports are set.
    let loading: ReturnType<typeof load> | undefined;
    return {
      id,
      on,
      mode,
      when: when && ((context, state) => when(context, state, id)),
      load: async () => ({ id, on, mode, ...(await (loading ??= load())).gate }),
    };
  });
}

/** A trigger for the calls of which some action passes `test`. */
export function anyAction(test: (action: Action, context: EventContext) => unknown): Trigger {
  return async (context) => (await context.actions()).some((action) => test(action, context));
}
