/**
 * The hook process: `deno run --allow-read --allow-write=.gatekit dispatch.ts [--contract HOST] [EVENT]`.
 *
 * @module
 */
import { runHook } from "../lib/engine/run_hook.ts";
import { builtinGates } from "./catalog.ts";

await runHook({ gates: builtinGates });
