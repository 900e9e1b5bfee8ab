// Lezer's runtime reads `process.env.LOG` as it loads, which the hook may not. So it loads while there is no `process`.
// Static imports run in order and without a pause, so no other code sees the gap.
import { restoreProcess } from "./hide_process.ts";
import "@lezer/lr";

restoreProcess();

/** Imports a Lezer grammar, after its runtime. A grammar that is imported in any other way crashes the hook. */
export function loadGrammar<Grammar>(load: () => Promise<Grammar>): Promise<Grammar> {
  return load();
}
