import { readSession } from "../../lib/ledger/session.ts";
import { notesExample, SUMMARY } from "../pipeline/example.ts";
import { ledgerOf, projectOf } from "../support/agent.ts";
import { assertEquals, assertMatch } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { bash, runClaude } from "./support/claude.ts";

const COMMIT = bash("git add -A && git commit -m 'Add notes'");

async function project() {
  const sandbox = notesExample();
  assertEquals((await gatekit(sandbox, ["init", "--host", "claude"])).code, 0);
  return sandbox;
}

Deno.test("Claude Code is refused a skipped step, an open @TODO and an early stop, then finishes", async () => {
  using sandbox = await project();
  const { heard } = await runClaude(sandbox, {
    turns: [
      bash("sh scripts/fetch.sh"),
      COMMIT,
      bash("sh scripts/link.sh"),
      { tool: "Write", input: { file_path: sandbox.path("notes/summary.md"), content: SUMMARY } },
      bash("sh scripts/verify.sh"),
      COMMIT,
      bash("sed -i 's/find the page/& [done]/' notes/gardens.md"),
      COMMIT,
      "The notes are committed.",
      bash("sh scripts/notify.sh"),
      "All done.",
    ],
  });
  const after = (turn: number) => `${heard[turn + 1].result?.text ?? ""}\n${heard[turn + 1].text}`;
  assertMatch(after(0), /"fetch" is done\. Next is "link": run `sh scripts\/link.sh`/);
  assertMatch(after(1), /"commit" comes after "link"/);
  assertMatch(after(5), /1 item is still open:\n- notes\/gardens.md:2: .*@TODO find the page/);
  assertMatch(after(8), /These steps remain: notify/);
  assertMatch(after(9), /That was the last step/);
  assertEquals(heard.flatMap(({ result }, turn) => result?.isError ? [turn - 1] : []), [1, 5]);
  assertEquals(heard.length, 11);

  assertEquals(sandbox.git("log", "--format=%s"), "Add notes\nStart");
  assertEquals(sandbox.read("outbox.txt"), "Notes updated: Add notes\n");
  const ledger = ledgerOf(sandbox);
  assertEquals(
    ledger.flatMap(({ facts = [] }) => facts.filter(({ kind }) => kind === "step").map(({ data }) => data!.step)),
    ["fetch", "link", "summarize", "verify", "commit", "notify"],
  );
  const { session } = ledger.find(({ event }) => event === "Stop")!;
  assertEquals(readSession(projectOf(sandbox).store, session!).gates.pipelines, undefined);
});

Deno.test("a run survives a real compaction and a resume, and another session is not held to it", async () => {
  using sandbox = await project();
  await runClaude(sandbox, { turns: [bash("sh scripts/fetch.sh")] });
  await runClaude(sandbox, { prompt: "/compact", args: ["--continue"], turns: [] });
  const resumed = await runClaude(sandbox, { args: ["--continue"], turns: [COMMIT] });
  assertMatch(resumed.heard[0].text, /Next is "link"/);
  assertMatch(resumed.results[0].text, /"commit" comes after "link"/);

  const other = await runClaude(sandbox, { turns: [COMMIT, "Done."] });
  assertEquals([other.results[0].isError, other.heard.length], [false, 2]);
});
