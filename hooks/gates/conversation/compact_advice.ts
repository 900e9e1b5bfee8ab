import type { GateBody, GateContext } from "../../../lib/engine/gate.ts";

type Options = { at: number; againAt: number; window: number; calls: number };

/** One compaction cycle. */
interface State {
  /** How many of the two thresholds the advice was given for, and the tokens in use then. */
  advised?: { level: number; tokens: number };
  /** The sizes of the transcript between which no threshold can be reached, so that calls need not read it. */
  quiet?: [from: number, to: number];
  calls?: number;
  bytes?: number;
}

const USUAL_WINDOW = 200_000;
/** A transcript is read again at the latest when it has grown by this much, and always while it is smaller. */
const QUIET_BYTES = 2 ** 16;
const BYTES_PER_TOKEN = 4;

// Without a transcript it runs after every call, so it spares the import of `gateBody`.
export const gate: GateBody = {
  description: "Advises compacting at a good moment as the context fills, at most twice between two compactions.",
  why: "A host compacts when the context is full, which is often in the middle of a step.",
  notes: [
    "It takes the latest token usage from a transcript of Claude Code or Codex. Without one, four bytes of the " +
    "calls' input and output count as a token.",
  ],
  turnOff: "If you leave compaction to the host.",
  modeWhenOn: "warn",
  options: {
    at: { type: "number", default: 70, description: "The percentage of the window at which to advise." },
    againAt: { type: "number", default: 85, description: "The percentage at which to advise once more." },
    window: { type: "number", default: 0, description: "The window in tokens. 0 takes the host's, or else 200000." },
    calls: { type: "number", default: 200, description: "Without token usage: the calls that count as a full window." },
  },
  async *check(context) {
    const { event, options, mode, state = {} } = context as unknown as GateContext<Options, State>;
    if (event.agent) return;
    if (!event.tool && !event.stop) {
      const { reportsCompactionEnd } = await import("./host_abilities.ts");
      if (event.name === "PreCompact" ? !await reportsCompactionEnd(event) : event.source !== "resume") {
        yield { state: null };
      }
      return;
    }
    const usage = event.transcript && (await import("../../../lib/hosts/usage.ts")).latestUsage(event.transcript);
    const { tokens: measured, size = 0, window: recorded } = usage || {};
    const window = options.window || event.contextWindow || recorded || USUAL_WINDOW;
    const next: State = { ...state, quiet: undefined };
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
    const ahead = [options.at, options.againAt].filter((threshold) => percent < threshold);
    // Each new token adds at least a byte to the transcript.
    const room = Math.min(QUIET_BYTES, ...ahead.map((threshold) => window * threshold / 100 - tokens));
    if (size > QUIET_BYTES) next.quiet = [size, size + room];
    if (JSON.stringify(next) !== JSON.stringify(state)) yield { state: next };
  },
};
