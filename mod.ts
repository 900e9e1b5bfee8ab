/**
 * gatekit turns a project's rules for coding agents into gates that hold.
 *
 * @module
 */
export { defineGate, type Gate } from "./lib/engine/gate.ts";
export { runHook } from "./lib/engine/run_hook.ts";
