import type { Decision } from "../../lib/engine/decision.ts";
import type { Call } from "./agent.ts";
import { hookWords } from "./process.ts";
import { CHECKOUT, type Sandbox } from "./sandbox.ts";

/** A tool call. With `output`, the event after it is judged too. */
export interface Case {
  tool: string;
  input: Record<string, unknown>;
  output?: unknown;
  /** Only these gates judge it. */
  gates?: string[];
  expect?: "stop" | "pass";
}

export interface Job {
  home: string;
  calls: Case[];
  /** The shortcuts to leave out. */
  without?: string[];
  /** Writes the ledger and the sessions, as the hook does. */
  commit?: boolean;
  /** Judges as `explain` does, which starts with every permission. */
  asExplain?: boolean;
}

export function asCase(call: Call): Case {
  return typeof call === "string" ? { tool: "Bash", input: { command: call } } : call;
}

/** The calls in some files of `tests/cases`, for the project that `shop()` built. */
export function casesIn(sandbox: Sandbox, ...files: string[]): Case[] {
  return files.flatMap((file) => Deno.readTextFileSync(`${CHECKOUT}/tests/cases/${file}`).trim().split("\n"))
    .map((line) => JSON.parse(line.replaceAll("{root}", sandbox.root).replaceAll("{home}", sandbox.home)))
    .map((one) => one.tool ? one : asCase(one.command));
}

/** The decision on each call, in a session of its own, from one process that has the hook's real permissions. */
export async function judgeConfined(
  sandbox: Sandbox,
  job: Omit<Job, "home">,
  checkout = CHECKOUT,
): Promise<(Decision & { after?: Decision })[]> {
  const words = hookWords(`${checkout}/tests/support/confined_main.ts`);
  if (job.asExplain) words.splice(2, 2, "-A");
  const { code, stdout, stderr } = await sandbox.run(words, { stdin: JSON.stringify({ ...job, home: sandbox.home }) });
  if (code) throw new Error(stderr);
  return JSON.parse(stdout);
}

/** Each call on which two lists of decisions differ, with both. */
export function differences(calls: Case[], one: unknown[], other: unknown[]) {
  return calls.flatMap(({ input }, at) => {
    // A case may name a file after `$(date +%s)`.
    const [left, right] = [one[at], other[at]].map((it) => JSON.stringify(it).replace(/\b\d{10}\b/g, "NOW"));
    return left === right ? [] : `${JSON.stringify(input)}\n  ${left}\n  ${right}`;
  });
}
