import type { EventName } from "./event.ts";
import type { Host } from "./host.ts";

/** How far gatekit's promises hold on a host. */
export interface Coverage {
  enforced: string[];
  /** The agent or the person is told, but nothing is stopped. */
  advice: string[];
  unavailable: string[];
}

/** Works out from a host's abilities what holds there. */
export function coverageOf({ can, events, wiring }: Host): Coverage {
  const fires = (name: EventName) => wiring.events.some((event) => events[event] === name);
  const speaks = can.contextOn.length > 0;
  const blocking = (name: EventName): keyof Coverage =>
    !fires(name) ? "unavailable" : can.blockOn.includes(name) ? "enforced" : speaks ? "advice" : "unavailable";
  const levels: Record<string, keyof Coverage> = {
    "denying a call": blocking("PreToolUse"),
    [can.ask ? "asking the person" : "asking (it denies, with a code to approve)"]: can.ask
      ? "enforced"
      : "unavailable",
    "sending a stop back": blocking("Stop"),
    "holding subagents": blocking("SubagentStop"),
    "pipeline steps that are commands": can.reportsSuccess ? "enforced" : "unavailable",
    "masking secrets in output": can.replaceOutput ? "enforced" : "unavailable",
    "warnings and context": speaks ? "advice" : "unavailable",
    "the recap after compaction": speaks && (fires("PreCompact") || fires("PostCompact")) ? "advice" : "unavailable",
    [can.noticeOn.length ? "notices to the person" : "notices, passed on by the model"]: speaks
      ? "advice"
      : "unavailable",
  };
  const at = (level: keyof Coverage) => Object.keys(levels).filter((feature) => levels[feature] === level);
  return { enforced: at("enforced"), advice: at("advice"), unavailable: at("unavailable") };
}
