import { lstat } from "../../lib/base/files.ts";
import { remember } from "../../lib/contract/record.ts";
import { personalProject } from "../../lib/ledger/project.ts";
import { newSession, writeSession } from "../../lib/ledger/session.ts";
import { KEPT } from "../../lib/ledger/tidy.ts";
import { defaultPolicy } from "../../lib/policy/draft.ts";
import { putInForce } from "../../lib/policy/record.ts";
import { Agent, approvePolicy, projectOf } from "../support/agent.ts";
import { assertEquals } from "../support/assert.ts";
import { repository, type Sandbox } from "../support/sandbox.ts";
import { backdate, filesBeneath } from "./stored_files.ts";

const DAY = 86_400_000;

function idleFor(sandbox: Sandbox, id: string, milliseconds: number) {
  writeSession(projectOf(sandbox).store, id, newSession());
  backdate(sandbox.path(`.gatekit/sessions/${id}.json`), milliseconds);
}

Deno.test("a session's start removes what is old, and spares what is in use", async () => {
  using sandbox = repository();
  for (const [id, days] of [["gone", 61], ["resumable", 59], ["live", 90]] as const) idleFor(sandbox, id, days * DAY);
  const ages = { "a.json.1.tmp": 120_000, "b.json.2.tmp": 0, "c.json.damaged": 31 * DAY, "d.json.damaged": DAY };
  for (const [name, age] of Object.entries(ages)) {
    backdate(sandbox.write({ [`.gatekit/receipts/${name}`]: "" }).path(`.gatekit/receipts/${name}`), age);
  }
  await new Agent(sandbox, "live").tries({ tool: "Glob", input: { pattern: "*.md" } });
  await new Agent(sandbox, "resumable").send("SessionStart");
  assertEquals(filesBeneath(sandbox.path(".gatekit/sessions")), ["live.json", "resumable.json"]);
  assertEquals(filesBeneath(sandbox.path(".gatekit/receipts")), ["b.json.2.tmp", "d.json.damaged"]);
});

Deno.test("past the count of sessions, the least recently active go", async () => {
  using sandbox = repository();
  for (let age = 0; age <= KEPT.sessions; age++) idleFor(sandbox, `s${age}`, age * 60_000);
  await new Agent(sandbox, "s1000").tries({ tool: "Glob", input: { pattern: "*.md" } });
  await new Agent(sandbox).send("SessionStart");
  const isKept = (age: number) => !!lstat(sandbox.path(`.gatekit/sessions/s${age}.json`));
  assertEquals([0, 798, 799, 999, 1000].map(isKept), [true, true, false, false, true]);
});

Deno.test("only the latest approved policies are kept", async () => {
  const older = Array.from({ length: KEPT.policies + 5 }, (_, at) => [`.git/gatekit/policies/${at}.json`, "{}"]);
  using sandbox = await approvePolicy(repository().write(Object.fromEntries(older)), {
    gates: { "skip-hooks": "ask" },
  });
  assertEquals(filesBeneath(sandbox.path(".git/gatekit/policies")).length, KEPT.policies);
  Deno.removeSync(sandbox.path(".gatekit"), { recursive: true });
  assertEquals((await new Agent(sandbox).tries("git commit --no-verify")).verdict, "ask");
});

Deno.test("a draft in a store that no hook can write goes with the next write there", async () => {
  using sandbox = repository();
  const project = projectOf(sandbox), personal = personalProject(project)!;
  const drafts = [sandbox.path(".git/gatekit/baselines.json.1.tmp"), `${personal.store.dir}/policy.json.1.tmp`];
  for (const draft of drafts) backdate(sandbox.write({ [draft]: "" }).path(draft), 120_000);
  remember(project, "baselines", "test", "main", {});
  putInForce(personal, await defaultPolicy());
  assertEquals(drafts.filter(lstat), []);
});

Deno.test("an ignore file that a kill left empty is written again", async () => {
  using sandbox = repository().write({ ".gatekit/.gitignore": "" });
  await new Agent(sandbox).send("SessionStart");
  assertEquals(sandbox.git("status", "--porcelain"), "");
});
