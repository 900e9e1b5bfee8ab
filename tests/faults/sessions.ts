// The size of `.gatekit/` over many sessions: `sessions.ts [SESSIONS]`.
import { readSession } from "../../lib/ledger/session.ts";
import { KEPT } from "../../lib/ledger/tidy.ts";
import { diskSize } from "../../lib/journal/limits.ts";
import { Agent, approvePolicy, projectOf } from "../support/agent.ts";
import { repository } from "../support/sandbox.ts";
import { filesBeneath } from "./stored_files.ts";
import { show, sizeArgument, type Tally } from "./tally.ts";

/** Four files of the ledger, and a block for each session that is kept. */
const BOUND = 70 * 2 ** 20;

/** Each session has a call that leaves state. One that began first stays at work, and must keep its own. */
export async function manySessions(sessions: number): Promise<Tally> {
  // The limit gives each session a count to keep.
  using sandbox = await approvePolicy(repository(), { rules: [{ id: "few-notes", writes: "*.md", limit: 9 }] });
  const writes = (name: string) => ({ tool: "Write", input: { file_path: sandbox.path(name), content: "a" } });
  const live = new Agent(sandbox, "live");
  await live.tries(writes("first.md"));
  const state = () => JSON.stringify(readSession(projectOf(sandbox).store, "live")), before = state();
  for (let count = 1; count <= sessions; count++) {
    const agent = new Agent(sandbox);
    await agent.tries(writes("new.md"));
    // A start looks at every session's file, so here only some sessions have one.
    if (count % 50 && count < sessions) continue;
    await live.tries({ tool: "Glob", input: { pattern: "*.md" } });
    await agent.send("SessionStart");
  }
  const files = filesBeneath(sandbox.path(".gatekit"));
  const bytes = files.reduce((sum, name) => sum + diskSize(Deno.statSync(sandbox.path(`.gatekit/${name}`)).size), 0);
  const kept = files.filter((name) => name.startsWith("sessions/")).length;
  const faults = [
    ...kept > KEPT.sessions || kept < Math.min(sessions, KEPT.sessions / 2) ? [`${kept} sessions are kept`] : [],
    ...bytes > BOUND ? [`.gatekit takes ${bytes} bytes`] : [],
    ...state() === before ? [] : ["a live session lost its state"],
  ];
  return { counts: { sessions, kept, "KB on disk": bytes / 1024 }, faults };
}

if (import.meta.main) show("sessions", await manySessions(sizeArgument(0, 10_000)));
