// The time and memory of single events, and what a large policy adds. ROUNDS sets the number of runs of each.
import { shellWords } from "../../lib/base/quote.ts";
import { columns } from "../../lib/cli/terminal.ts";
import type { Call } from "../support/agent.ts";
import { shop } from "../support/sandbox.ts";
import { heavyPolicy } from "./heavy_policy.ts";
import { denies, installedHook, passes } from "./installed.ts";
import { measure, ratio } from "./measure.ts";

const PLAIN = "git status --short && ls src | head -5";
const RESET = "git reset --hard";
const PASSING: Record<string, Call> = {
  "Bash: a plain command": PLAIN,
  "Bash: grep -rn": "grep -rn total src",
  "Bash: npm test": "npm test",
  "Bash: a loop": 'for f in src/*.ts; do echo "$f: $(wc -l < "$f")"; done',
  "Read": { tool: "Read", input: { file_path: "src/cart.ts" } },
  "Edit": { tool: "Edit", input: { file_path: "src/cart.ts", old_string: "1.2", new_string: "1.25" } },
};

using plain = await shop();
using heavy = await shop();
plain.write({ [`${plain.home}/empty.ts`]: "" });
heavy.write({ "gatekit.jsonc": JSON.stringify(await heavyPolicy(), null, 2) });
const [hook, heavyHook] = [await installedHook(plain), await installedHook(heavy)];

const results = await measure([
  {
    ...hook("empty deno run", PLAIN),
    command: shellWords(["exec", Deno.execPath(), "run", "--no-config", `${plain.home}/empty.ts`]),
  },
  // A session for each, since what one call leaves in its session would weigh on the next.
  ...Object.entries(PASSING).flatMap(([name, call], session) => [
    hook(name, call, passes, { session_id: `s${session}` }),
    heavyHook(`heavy ${name}`, call, passes, { session_id: `s${session}` }),
  ]),
  hook("After a Bash call", PLAIN, passes, {
    session_id: "after",
    tool_use_id: "toolu_after",
    hook_event_name: "PostToolUse",
    tool_response: { stdout: "ok" },
  }),
  hook(`Denied: ${RESET}`, RESET, denies, { session_id: "denied" }),
]);

const empty = results["empty deno run"];
const rows = Object.entries(results).filter(([name]) => !name.startsWith("heavy ")).map(([name, result]) => [
  name,
  `${result.ms.toFixed(1)} ms`,
  ratio(result, empty),
  `${result.mb.toFixed(0)} MB`,
  (result.mb / empty.mb).toFixed(2),
  results[`heavy ${name}`] ? ratio(results[`heavy ${name}`], result) : "",
]);
console.log(
  columns([["", "median", "× empty", "peak memory", "× empty", "300 rules and every preset, × defaults"], ...rows])
    .join("\n"),
);
