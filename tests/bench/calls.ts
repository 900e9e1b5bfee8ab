// Times whole tool calls, with all their events, through the installed wiring and beside cc-safety-net.
//   deno task bench [CHECKOUT...]   each other checkout of gatekit is a further column
// ROUNDS sets how often the 100 calls are played, and PEER_NODE names the Node for the peer.
import { basename } from "../../lib/base/path.ts";
import { shellWords } from "../../lib/base/quote.ts";
import { columns } from "../../lib/cli/terminal.ts";
import { ownEntries } from "../../lib/hosts/own_entries.ts";
import { npmPackage } from "../e2e/support/tools.ts";
import { assertEquals } from "../support/assert.ts";
import { CHECKOUT, type Sandbox } from "../support/sandbox.ts";
import { denies, passes } from "./installed.ts";
import { shuffled } from "./measure.ts";
import { monorepo, payloadFields, type Step, workload } from "./workload.ts";

/** In milliseconds. */
interface Cost {
  wall: number;
  cpu: number;
}

interface Column {
  name: string;
  sandbox: Sandbox;
  /** What the host runs on an event. */
  commands(event: string, tool?: string): string[];
  /** The cost of each call, by row. */
  costs: Map<string, Cost[]>;
}

const ROUNDS = Number(Deno.env.get("ROUNDS") ?? 3);
const ALL = "All calls";
const DENIED = ["git reset --hard", "rm -rf /"];
const DENIALS_A_ROUND = 3;

using sandboxes = new DisposableStack();

async function installed(name: string, checkout: string): Promise<Column> {
  const sandbox = sandboxes.use(monorepo());
  const cli = [Deno.execPath(), "run", "-A", "--config", `${checkout}/deno.json`, `${checkout}/lib/cli/main.ts`];
  const init = await sandbox.run([...cli, "init", "--host", "claude"]);
  assertEquals(init.code, 0, init.stdout + init.stderr);
  const entries = ownEntries(JSON.parse(sandbox.commit().read(".claude/settings.local.json")));
  const commands = (event: string, tool = "") =>
    entries.filter((entry) => entry.event === event && new RegExp(`${entry.item.matcher ?? ""}`).test(tool))
      .map(({ handler }) => handler.command as string);
  return { name, sandbox, commands, costs: new Map() };
}

/** A program that runs before every call, as the peer's plugin does. */
function beforeCalls(name: string, sandbox: Sandbox, words: string[]): Column {
  const commands = (event: string) => event === "PreToolUse" ? [shellWords(["exec", ...words])] : [];
  return { name, sandbox, commands, costs: new Map() };
}

/** Bash's `time` is the one portable way to learn what CPU time a child took. */
async function send({ sandbox, commands }: Column, event: string, fields: object, check = passes): Promise<Cost> {
  const cost = { wall: 0, cpu: 0 }, payload = { ...fields, hook_event_name: event };
  for (const command of commands(event, "tool_name" in fields ? String(fields.tool_name) : undefined)) {
    const { code, stdout, stderr } = await sandbox.run(["bash", "-c", 'time sh -c "$0"', command], {
      stdin: JSON.stringify(payload),
      env: { CLAUDE_PROJECT_DIR: sandbox.root, TIMEFORMAT: "%R %U %S" },
    });
    assertEquals(code, 0, stderr);
    check(stdout);
    const [wall, user, system] = stderr.trim().split("\n").at(-1)!.split(" ").map((seconds) => 1000 * +seconds);
    cost.wall += wall;
    cost.cpu += user + system;
  }
  return cost;
}

async function play(column: Column, { call, run }: Step): Promise<Cost> {
  const fields = payloadFields(column.sandbox, call);
  const before = await send(column, "PreToolUse", fields);
  const tool_response = column === empty ? undefined : await run(column.sandbox);
  const after = await send(column, "PostToolUse", { ...fields, tool_response });
  return { wall: before.wall + after.wall, cpu: before.cpu + after.cpu };
}

/** Only the hook runs. The edit is a person's, between two turns. */
function deny(column: Column, command: string): Promise<Cost> {
  const fields = payloadFields(column.sandbox, command);
  return send(column, "PreToolUse", fields, column === empty ? passes : denies);
}

const peerProgram = `${await npmPackage("cc-safety-net", "2.4.5")}/.bin/cc-safety-net`;
const peerWords = [Deno.env.get("PEER_NODE") ?? "node", peerProgram, "hook", "--claude-code"];
const peer = beforeCalls("cc-safety-net", sandboxes.use(monorepo()), peerWords);
const emptyScript = `${peer.sandbox.home}/empty.ts`;
const empty = beforeCalls("empty", peer.sandbox, [Deno.execPath(), "run", "--no-config", emptyScript]);
peer.sandbox.write({ [emptyScript]: "" });
const contenders = [await installed("gatekit", CHECKOUT), peer];
for (const checkout of Deno.args) contenders.push(await installed(basename(checkout), Deno.realPathSync(checkout)));

const anyAnswer = () => {};
for (const column of contenders) await send(column, "SessionStart", payloadFields(column.sandbox), anyAnswer);
// The first round fills Deno's caches. The columns take turns, so that a busy moment hits all alike.
for (let round = 0; round <= ROUNDS; round++) {
  const inTurn = async (rows: string[], measure: (column: Column) => Promise<Cost>) => {
    for (const column of shuffled(round ? [empty, ...contenders] : contenders.filter((one) => one !== peer))) {
      const cost = await measure(column);
      for (const row of round ? rows : []) column.costs.set(row, [...column.costs.get(row) ?? [], cost]);
    }
  };
  for (const column of contenders) {
    const fields = payloadFields(column.sandbox);
    await send(column, "Stop", { ...fields, last_assistant_message: "Done." }, anyAnswer);
    column.sandbox.write({ "docs/page0.md": `A person's draft, number ${round}.\n` });
    await send(column, "UserPromptSubmit", { ...fields, prompt: "Go on." }, anyAnswer);
  }
  for (let count = 0; count < (round ? DENIALS_A_ROUND : 1); count++) {
    for (const command of DENIED) await inTurn([`Denied: ${command}`], (column) => deny(column, command));
  }
  for (const step of workload(round).filter(({ kind }, at) => round || kind.startsWith("Bash") || at % 3 === 0)) {
    await inTurn([ALL, step.kind], (column) => play(column, step));
  }
}

const mean = (costs: Cost[], clock: keyof Cost) => costs.reduce((sum, cost) => sum + cost[clock], 0) / costs.length;
const unit = empty.costs.get(ALL)!;
const inEmptyRuns = (costs: Cost[]) =>
  (["wall", "cpu"] as const).map((clock) => (mean(costs, clock) / mean(unit, clock)).toFixed(2)).join(" / ");
const rows = [...empty.costs.keys()].sort().map((row) => [
  row,
  row.startsWith("Denied") ? "" : `${empty.costs.get(row)!.length / ROUNDS}%`,
  ...contenders.map(({ costs }) => inEmptyRuns(costs.get(row)!)),
]);
const [wall, cpu] = [mean(unit, "wall"), mean(unit, "cpu")].map((ms) => ms.toFixed(1));
console.log(`The mean of a call in empty \`deno run\`s, as wall time / CPU time. One took ${wall} / ${cpu} ms.\n`);
console.log(columns([["", "Share", ...contenders.map(({ name }) => name)], ...rows]).join("\n"));
