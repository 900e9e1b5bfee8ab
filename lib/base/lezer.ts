// Lezer's runtime reads `process.env.LOG` as it loads, which the hook may not. So it loads while there is no `process`.
// Static imports run in order and without a pause, so no other code sees the gap.
// Import this before a grammar, which otherwise crashes the hook.
import { restoreProcess } from "./hide_process.ts";
import "@lezer/lr";

restoreProcess();
