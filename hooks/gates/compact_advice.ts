import { latestUsage } from "../../lib/context/usage.ts";
import type { Gate, GateContext } from "../../lib/engine/gate.ts";

type Options = { at: number; againAt: number; window: number; calls: number };

/** One compaction cycle. */
interface State {
  /** How many of the two thresholds the advice was given for, and the tokens in use then. */
  advised?: { level: number; tokens: number };
  calls?: number;
  bytes?: number;
}

const USUAL_WINDOW = 200_000;
const BYTES_PER_TOKEN = 4;

// It runs after every call, so it does without `defineGate`, whose module would have to be loaded too.
export const compactAdvice: Gate = {
  id: "compact-advice",
  description: "Advises compacting at a good moment as the context fills, at most twice between two compactions.",
  on: ["PostToolUse", "Stop", "PostCompact", "SessionStart"],
  mode: "off",
  modeWhenOn: "warn",
  options: {
    at: { type: "number", default: 70, description: "The percentage of the window at which to advise." },
    againAt: { type: "number", default: 85, description: "The percentage at which to advise once more." },
    window: { type: "number", default: 0, description: "The window in tokens. 0 takes the host's, or else 200000." },
    calls: { type: "number", default: 200, description: "Without token usage: the calls that count as a full window." },
  },
  *check(context) {
    const { event, options, mode, state = {} } = context as unknown as GateContext<Options, State>;
    if (event.agent) return;
    if (!event.tool && !event.stop) {
      if (event.source !== "resume") yield { state: null };
      return;
    }
    const window = options.window || event.contextWindow || USUAL_WINDOW;
    const measured = event.transcript ? latestUsage(event.transcript) : undefined;
    const next = { ...state };
    if (measured === undefined && event.tool) {
      next.calls = (state.calls ?? 0) + 1;
      next.bytes = (state.bytes ?? 0) + JSON.stringify([event.tool.input, event.result?.output]).length;
    }
    const { calls = 0, bytes = 0 } = next;
    const tokens = measured ?? Math.max(bytes / BYTES_PER_TOKEN, options.calls && window * calls / options.calls);
    // Some hosts compact without an event. It shows as a steep fall in usage.
    if (measured !== undefined && next.advised && measured < next.advised.tokens / 2) delete next.advised;

    const percent = Math.floor(100 * tokens / window);
    const level = [options.at, options.againAt].filter((threshold) => percent >= threshold).length;
    if (level > (next.advised?.level ?? 0)) {
      next.advised = { level, tokens };
      const fill = measured === undefined
        ? `The context is probably filling up (${calls} calls, ${Math.round(bytes / 1000)} kB of input and output).`
        : `The context is ${percent}% full (${measured} of ${window} tokens).`;
      yield { fact: { kind: "compact-advice", summary: fill } };
      if (mode !== "observe") yield { notice: `${fill} Compact it ${level > 1 ? "soon" : "at the next break"}.` };
      // At a stop this would be kept for the next turn, and could arrive after the compaction.
      if (event.tool) yield { context: `${fill} Go on, and write down what is decided and what is left as you do.` };
    }
    if (next.calls !== state.calls || next.advised !== state.advised) yield { state: next };
  },
};
