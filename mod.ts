/**
 * gatekit turns a project's rules for coding agents into gates that hold. This module is for writing gates of your
 * own, and for putting gates into your own harness.
 *
 * @example
 * ```ts
 * import { effectsOf } from "@gatekit/gatekit";
 *
 * const { writes } = await effectsOf("out=build; cd /srv && echo done > $out.txt", { cwd: "/" });
 * if (!writes.includes("/srv/build.txt")) throw new Error(`Got ${writes}`);
 * ```
 *
 * @module
 */
export { builtinGates } from "./hooks/catalog.ts";
export { type AgentSdkHooks, agentSdkHooks, type AgentSdkOptions } from "./lib/api/agent_sdk.ts";
export { evaluate, type EvaluateOptions, type Evaluation } from "./lib/api/evaluate.ts";
export { ledgerEntries, type LedgerOptions } from "./lib/api/ledger.ts";
export { testGate, type TestGateOptions } from "./lib/api/test_gate.ts";
export { type CheckResult, verify, type VerifyOptions } from "./lib/api/verify.ts";
export { defineGate } from "./lib/engine/gate.ts";
export { type HookOptions, runHook } from "./lib/engine/run_hook.ts";
export { effectsOf } from "./lib/simulate/effects_of.ts";

export type { Deadline } from "./lib/base/errors.ts";
export type { Change, EventContext, Finding, Gate, GateContext, LazyGate, Outcome } from "./lib/engine/gate.ts";
export type { EventName, HookEvent, ToolCall, ToolGroup, ToolResult } from "./lib/hosts/event.ts";
export type { Fact, JudgedFinding, LedgerEntry, Verdict } from "./lib/ledger/entry.ts";
export type { GateInfo, OptionSpec, OptionSpecs, OptionTypes, OptionValues } from "./lib/policy/gate_info.ts";
export type { Example } from "./lib/rules/rule.ts";
export type { Mode } from "./lib/schema/mode.ts";
export type { Pattern, WrittenRule } from "./lib/rules/rule.ts";
export type {
  Action,
  Delete,
  Effects,
  FileOperation,
  GitCall,
  LazyText,
  Read,
  Search,
  ShellOptions,
  Unknown,
  Write,
} from "./lib/shell/action.ts";
