// Shows that log, report and replay keep to their bounds on a long ledger. ENTRIES sets its length, and UNIQUE the
// share of calls that were never made before.
import { shellWords } from "../../lib/base/quote.ts";
import { called, jsonLines, ran, stopped } from "../report/entries.ts";
import { approvePolicy } from "../support/agent.ts";
import { assertEquals, assertMatch } from "../support/assert.ts";
import { CLI } from "../support/process.ts";
import { repository } from "../support/sandbox.ts";
import { type Contender, measure } from "./measure.ts";

const ENTRIES = Number(Deno.env.get("ENTRIES") ?? 1_000_000);
const UNIQUE = Number(Deno.env.get("UNIQUE") ?? 0.1);
const SESSION_CALLS = 250;
const MAX_RATIO = 3;
const MAX_MB = 300;
const USUAL = ["git status", "npm test", "git diff --stat", "ls -la src", "cat src/cart.ts | head -40", "git push"];

using sandbox = await approvePolicy(repository({ "src/cart.ts": "export {};\n" }), {});
const began = Date.now();
let [written, calls, publishes] = [0, 0, 0];
while (written < ENTRIES) {
  const fields = { session: crypto.randomUUID(), cwd: sandbox.root, ms: 4.2, gateMs: { "lost-work": 1.5, undo: 0.4 } };
  const entries = Array.from({ length: SESSION_CALLS }, (_, index) => {
    if (index === 100) return [stopped("git commit --no-verify -m wip", "skip-hooks", "deny", fields)];
    const isNew = (calls + index) * UNIQUE % 1 < UNIQUE;
    const command = index === 50
      ? "npm publish"
      : isNew
      ? `grep -n name${calls + index} src/cart.ts`
      : USUAL[index % 6];
    return ran(called(command, fields));
  }).flat().slice(0, ENTRIES - written).map((entry) => ({ ...entry, time: new Date(began + written++).toISOString() }));
  calls += entries.filter(({ event }) => event === "PreToolUse").length;
  publishes += entries.filter(({ tool }) => tool?.input?.command === "npm publish").length;
  Deno.writeTextFileSync(sandbox.path(".gatekit/ledger.jsonl"), jsonLines(entries), { append: true });
}
sandbox.write({ "gatekit.jsonc": '{ "rules": [{ "id": "no-publish", "runs": "npm publish" }] }', "../empty.ts": "" });
const megabytes = (path: string) => (Deno.statSync(sandbox.path(path)).size / 2 ** 20).toFixed(1);
console.log(`${written} entries, ${calls} calls, ${megabytes(".gatekit/ledger.jsonl")} MB`);

function contender(name: string, words: string[], check?: Contender["check"]): Contender {
  return { name, command: `exec ${shellWords(words)}`, cwd: sandbox.root, env: sandbox.env, check };
}

const { empty, frame, log } = await measure([
  contender("empty", [Deno.execPath(), "run", "--no-config", "../empty.ts"]),
  contender("frame", [...CLI, "--version"]),
  contender("log", [...CLI, "log"], (stdout) => assertEquals(stdout.split("\n").length, 41)),
]);
const [ratio, frameRatio] = [log, frame].map(({ ms }) => ms / empty.ms);
console.log(
  `log: ${ratio.toFixed(2)} times an empty run of ${empty.ms.toFixed(0)} ms (--version: ${frameRatio.toFixed(2)})`,
);
if (ratio > MAX_RATIO) Deno.exitCode = 1;

/** These take too long to repeat, so GNU time measures one run. */
async function once(name: string, args: string[], expected: RegExp) {
  const { stdout, stderr } = await sandbox.run(["/usr/bin/time", "-f", "%M %e %U %S", ...CLI, ...args]);
  assertMatch(stdout.replaceAll(",", ""), expected, stdout + stderr);
  const [kb, seconds, user, system] = stderr.trim().split("\n").at(-1)!.split(" ").map(Number);
  console.log(`${name}: ${(kb / 1024).toFixed(0)} MB, ${seconds} s (${(user + system).toFixed(1)} s of CPU)`);
  if (kb / 1024 > MAX_MB) Deno.exitCode = 1;
}

await once("report", ["report", "--out", "../report.html"], new RegExp(` ${calls} calls`));
console.log(`the page: ${megabytes("../report.html")} MB`);
const found = new RegExp(`no-publish would have stopped ${publishes} of your last ${calls} calls`);
await once("replay of a new rule", ["replay"], found);
Deno.removeSync(sandbox.path(".gatekit/policy.json"));
await once("replay through every gate", ["replay"], found);
