// Shows what ten times as much of each thing does to a passing call. ROUNDS sets the number of runs of each.
import { columns } from "../../lib/cli/terminal.ts";
import type { Call } from "../support/agent.ts";
import { repository, type Sandbox } from "../support/sandbox.ts";
import { heavyPolicy } from "./heavy_policy.ts";
import { installedHook, passes } from "./installed.ts";
import { type Contender, measure, ratio } from "./measure.ts";

const PLAIN = "git status --short && ls src | head -5";
/** Of thousands of new files, the journal says that it cannot save all. */
const UNSAVED =
  /^\{"systemMessage":"\[undo\] Too large, too many[^"\\]*","hookSpecificOutput":\{"hookEventName":"PreToolUse","additionalContext":"\[undo\][^"\\]*"\}\}/;
const passesOrIsUnsaved = (stdout: string) => passes(stdout.replace(UNSAVED, ""));
const line = (value: object) => `${JSON.stringify(value)}\n`;
const lines = (command: (index: number) => string) => (count: number) =>
  Array.from({ length: count }, (_, index) => command(index)).join("\n");
const sources = (sandbox: Sandbox, count: number) =>
  sandbox.write(times(count, (index) => [`src/${index}.ts`, `${index}`]));
const times = (count: number, file: (index: number) => [string, string]) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => file(index)));

/** By name: the smaller amount, and how to make a project or a call of some amount. */
const GROWING: Record<
  string,
  [number, (sandbox: Sandbox, amount: number) => Promise<unknown> | unknown, ((amount: number) => Call)?]
> = {
  rules: [
    30,
    async (sandbox, count) => sandbox.write({ "gatekit.jsonc": JSON.stringify(await heavyPolicy(count), null, 2) }),
  ],
  "ledger entries": [
    10_000,
    (sandbox, count) =>
      sandbox.write({
        ".gatekit/ledger.jsonl": line({ version: 1, time: new Date().toISOString(), event: "Stop", decision: "pass" })
          .repeat(count),
      }),
  ],
  sessions: [
    100,
    (sandbox, count) => sandbox.write(times(count, (index) => [`.gatekit/sessions/old-${index}.json`, "{}"])),
  ],
  "transcript rows": [
    20_000,
    (sandbox, count) =>
      sandbox.write({
        [`${sandbox.home}/transcript.jsonl`]: line({ type: "user", message: { content: "Go on. ".repeat(10) } }).repeat(
          count,
        ),
      }),
  ],
  files: [
    1000,
    (sandbox, count) => sandbox.write(times(count, (index) => [`src/${index % 100}/${index}.ts`, `${index}`])).commit(),
  ],
  "commands in a call": [
    500,
    () => {},
    lines((index) => `echo ${index} > out/${index}.txt`),
  ],
  "appends to one file": [
    500,
    () => {},
    lines((index) => `cat >> notes.txt <<END\nline ${index}\nEND`),
  ],
  "variables and branches": [500, () => {}, lines((index) => `v${index}=1; all+=(x); if lint; then ls | wc; fi`)],
  "rewrites of one file": [500, () => {}, lines((index) => `sed s/a${index}/b/ README.md > t && mv t README.md`)],
  "files joined into one": [500, sources, lines((index) => `cat src/${index}.ts >> all.txt`)],
  "files added to git": [500, sources, lines((index) => `git add src/${index}.ts`)],
  "exports, each before a program": [100, () => {}, lines((index) => `export V${index}=1; some-tool`)],
  "appends, each committed": [
    200,
    () => {},
    lines((index) => `echo ${index} >> notes.txt && git add notes.txt && git commit -m ${index}`),
  ],
  "renames of one file": [200, () => {}, lines((index) => `mv ${index ? `f${index}` : "README.md"} f${index + 1}`)],
  "new files, each committed": [
    200,
    () => {},
    lines((index) => `echo ${index} > f${index}.txt && git add -A && git commit -m ${index}`),
  ],
  "lines written": [
    5000,
    () => {},
    (count) => ({
      tool: "Write",
      input: { file_path: "src/new.ts", content: "export const total = sum(prices);\n".repeat(count) },
    }),
  ],
};

using sandboxes = new DisposableStack();
const contenders: Contender[] = [];
for (const [name, [least, prepare, call]] of Object.entries(GROWING)) {
  for (const amount of [least, least * 10]) {
    const sandbox = sandboxes.use(repository({ "src/a.ts": "", "README.md": "" }));
    await prepare(sandbox, amount);
    const fields = { transcript_path: `${sandbox.home}/transcript.jsonl` };
    contenders.push(
      (await installedHook(sandbox))(`${amount} ${name}`, call?.(amount) ?? PLAIN, passesOrIsUnsaved, fields),
    );
  }
}
const results = await measure(contenders);
console.log(
  columns([
    ["", "median", "with ten times as many", "ratio"],
    ...Object.entries(GROWING).map(([name, [least]]) => {
      const [few, many] = [least, least * 10].map((amount) => results[`${amount} ${name}`]);
      return [`${least} ${name}`, `${few.ms.toFixed(1)} ms`, `${many.ms.toFixed(1)} ms`, ratio(many, few)];
    }),
  ]).join("\n"),
);
