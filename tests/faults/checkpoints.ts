// Sessions whose hooks take checkpoints of one tree at once: `checkpoints.ts [SESSIONS] [ROUNDS]`.
import { copyOf, journalOf, rewinds } from "../journal/support.ts";
import type { Call } from "../support/agent.ts";
import { hook, preToolUse } from "../support/process.ts";
import { repository } from "../support/sandbox.ts";
import { show, sizeArgument, type Tally } from "./tally.ts";

/** Each session writes files of its own, by turns with a file tool and with a shell command that looks at everything. */
export async function parallelCheckpoints(sessions: number, rounds: number): Promise<Tally> {
  using sandbox = repository({ "a.txt": "a" }).write({ "notes.md": "unsaved" });
  const before = JSON.stringify(Object.entries(copyOf(sandbox)).sort()), faults: string[] = [];
  const ids = Array.from({ length: sessions }, (_, at) => `s${at}`);
  await Promise.all(ids.map(async (session_id) => {
    for (let round = 0; round < rounds; round++) {
      const name = `${session_id}-${round}.txt`, fields = { session_id, tool_use_id: name };
      const write = { tool: "Write", input: { file_path: sandbox.path(name), content: name } };
      const call: Call = round % 2 ? write : `printf ${name} > ${name}; some-tool`;
      const answers = [await hook(sandbox, preToolUse(sandbox, call, fields))];
      sandbox.write({ [name]: name });
      answers.push(
        await hook(
          sandbox,
          preToolUse(sandbox, call, { ...fields, hook_event_name: "PostToolUse", tool_response: {} }),
        ),
      );
      faults.push(...answers.map(({ stdout, stderr }) => stdout + stderr).filter(Boolean));
    }
  }));

  const journal = journalOf(sandbox), steps = journal.steps().length;
  for (const session of ids) {
    const own = journal.changes({ session }).filter(({ path, shared }) => path.includes(`/${session}-`) && !shared);
    if (own.length !== rounds) faults.push(`${session} has ${own.length} of its ${rounds} files`);
    await rewinds(sandbox, "session", session);
  }
  if (JSON.stringify(Object.entries(copyOf(sandbox)).sort()) !== before) {
    faults.push("the rewinds left the tree changed");
  }
  return { counts: { sessions, calls: sessions * rounds, steps }, faults };
}

if (import.meta.main) show("parallel checkpoints", await parallelCheckpoints(sizeArgument(0, 16), sizeArgument(1, 20)));
