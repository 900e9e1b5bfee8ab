// Many hook processes at once on one project: `parallel.ts [EVENTS] [AT_ONCE]`.
import { readLedger } from "../../lib/ledger/read.ts";
import { readSession } from "../../lib/ledger/session.ts";
import { callProposals } from "../../lib/policy/exception_proposals.ts";
import { ledgerOf, projectOf } from "../support/agent.ts";
import { hook, preToolUse } from "../support/process.ts";
import { CHECKOUT, repository, type Sandbox } from "../support/sandbox.ts";
import { interrupt, show, sizeArgument, type Tally } from "./tally.ts";

const STOPPED = "git commit --no-verify";
const ENTRY = `
  import { builtinGates } from "${CHECKOUT}/hooks/catalog.ts";
  import { runHook } from "${CHECKOUT}/lib/engine/run_hook.ts";
  const check = ({ state = 0 }) => [{ state: state + 1 }];
  await runHook({ gates: [...builtinGates, { id: "counter", description: "", on: "PreToolUse", mode: "warn", check }] });`;

async function allowOnce(sandbox: Sandbox) {
  const project = projectOf(sandbox);
  const proposal = await callProposals.named([ledgerOf(sandbox)[0].call!.slice(0, 8)], { project } as never);
  await project.store.locked(proposal!.grant);
}

/** Every event of one session raises a counter. The first wave all try one call that a person allowed once. */
export async function parallelHooks(most: number, atOnce: number, stop?: AbortSignal): Promise<Tally> {
  using sandbox = repository({ "entry.js": ENTRY, "a.txt": "a" });
  const read = { tool: "Read", input: { file_path: sandbox.path("a.txt") } };
  const times: number[] = [], notices: string[] = [];
  let sent = 0, allowed = 0, tried = 0;
  async function send() {
    const id = sent++, started = performance.now();
    const call = id <= atOnce || id % 100 === 0 ? STOPPED : id % 4 ? read : "ls";
    const payload = preToolUse(sandbox, call, { tool_use_id: `call-${id}` });
    const { decision, reason, notice, stderr } = await hook(sandbox, payload, { script: sandbox.path("entry.js") });
    times.push(performance.now() - started);
    if (call === STOPPED) tried++;
    if (call === STOPPED && decision === "pass") allowed++;
    if (notice || stderr || (call !== STOPPED && decision !== "pass")) notices.push(notice || stderr || reason);
  }
  await send();
  await allowOnce(sandbox);
  await Promise.all(Array.from({ length: atOnce }, async () => {
    while (sent < most && !stop?.aborted) await send();
  }));

  const events = sent, { store } = projectOf(sandbox);
  let torn = 0;
  const ids = [...readLedger(store, { onSkipped: () => torn++ }).map(({ tool }) => tool?.id)];
  const counter = readSession(store, "s1").gates.counter as number;
  const faults = [...new Set(notices)];
  if (ids.length !== events || new Set(ids).size !== events) faults.push(`the ledger has ${ids.length} lines`);
  if (torn) faults.push(`${torn} lines are torn`);
  if (counter !== events) faults.push(`the counter is ${counter}`);
  if (allowed !== 1) faults.push(`the approval was used ${allowed} times`);
  times.sort((a, b) => a - b);
  const counts = {
    events,
    "at once": atOnce,
    "ledger lines": ids.length,
    torn,
    counted: counter,
    "tries of the approved call": tried,
    allowed,
    "ms median": Math.round(times[times.length >> 1]),
    "ms at the 99th percentile": Math.round(times[Math.floor(times.length * 0.99)]),
    "ms slowest": Math.round(times.at(-1)!),
  };
  return { counts, faults };
}

if (import.meta.main) {
  show("parallel hooks", await parallelHooks(sizeArgument(0, 10_000), sizeArgument(1, 64), interrupt()));
}
