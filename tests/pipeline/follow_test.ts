import { ruleGates } from "../../hooks/gates/rules/manifest.ts";
import { processEvent } from "../../lib/engine/process_event.ts";
import { claude } from "../../lib/hosts/claude.ts";
import { toolCall } from "../../lib/hosts/payload.ts";
import { pipelineProposals } from "../../lib/policy/pipeline_proposals.ts";
import { allRuns } from "../../lib/pipeline/runs.ts";
import { projectPolicy } from "../../lib/cli/policy.ts";
import { assertJudges, faultsOf, session, write } from "../rules/support.ts";
import { type Agent, approvePolicy, projectOf, toolFields } from "../support/agent.ts";
import { assertEquals, assertMatch, assertRejects } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { repository, type Sandbox } from "../support/sandbox.ts";
import { notesExample, SUMMARY } from "./example.ts";

const FETCH = "sh scripts/fetch.sh", LINK = "sh scripts/link.sh", COMMIT = "git commit -m notes";

function withSteps(steps: object[], more = {}) {
  return approvePolicy(repository({ "scripts/fetch.sh": "curl x\n", "scripts/link.sh": "linker\n" }), {
    pipelines: { notes: { steps, ...more } },
  });
}

const notes = (more = {}) =>
  withSteps([{ id: "fetch", runs: FETCH }, { id: "link", runs: LINK }, { id: "commit", runs: "git commit" }], more);

async function doneIn(sandbox: Sandbox) {
  const project = projectOf(sandbox);
  return allRuns(project, (await projectPolicy(project)).policy).map(({ done }) => done.join(" "));
}

async function ends(
  agent: Agent,
  command: string,
  event: "PostToolUse" | "PostToolUseFailure",
  more: object,
  input = {},
) {
  const fields = { tool_name: "Bash", tool_input: { command, ...input }, tool_use_id: crypto.randomUUID() };
  await agent.send("PreToolUse", fields);
  return agent.send(event, { ...fields, ...more });
}

Deno.test("outside a run nothing is hindered, and words start none", async () => {
  using project = await notes();
  const agent = session(project);
  await agent.send("UserPromptSubmit", { prompt: `Run the notes pipeline: ${FETCH}` });
  for (const command of [`echo '${FETCH}'`, "cat scripts/fetch.sh", LINK, COMMIT]) await agent.does(command);
  await ends(agent, FETCH, "PostToolUseFailure", { error: "Exit code 1" });
  assertEquals([await doneIn(project), (await agent.stops()).verdict], [[], "pass"]);
});

Deno.test("a step counts only when its own success is seen", async () => {
  using project = await notes();
  const agent = session(project);
  assertMatch((await agent.does("cd scripts && bash ./fetch.sh")).context, /"fetch" is done. Next is "link": run `sh /);
  const hidden = [`${LINK} || true`, `${LINK} | tail`, `${LINK}; echo $?`, `${LINK} &`, `true || ${LINK}`];
  for (const command of [...hidden, `if ${LINK}; then :; fi`, `echo ${LINK}`, `${LINK} --help`]) {
    await agent.does(command);
  }
  await ends(agent, LINK, "PostToolUseFailure", { error: "Exit code 1" });
  await ends(agent, LINK, "PostToolUse", { tool_response: { backgroundTaskId: "b1" } });
  await ends(agent, LINK, "PostToolUse", { tool_response: {} }, { run_in_background: true });
  assertEquals(await doneIn(project), ["fetch"]);
  assertMatch((await agent.tries(`${LINK} | tail`)).context, /will not count as "link"/);
  await agent.does(`set -o pipefail; ${LINK} | tail`);
  assertEquals(await doneIn(project), ["fetch link"]);
});

Deno.test("a step out of order is denied, in a chain too", async () => {
  using project = await notes();
  const agent = session(project);
  await assertJudges(agent, [`${FETCH} && ${COMMIT}`, `${FETCH}; ${COMMIT}`], [`${FETCH} && ${LINK} && ${COMMIT}`]);
  await agent.does(FETCH);
  await assertJudges(agent, [COMMIT, `${COMMIT} && ${LINK}`, `${LINK}; ${COMMIT}`, `${LINK} || ${COMMIT}`], [
    FETCH,
    "git status && git add -A",
    "git commit --dry-run",
    "git -C ../other commit -m x",
    write("notes.md"),
  ]);
  assertMatch((await agent.does(`${LINK} && ${COMMIT}`)).context, /"commit" is done. That was the last step/);
  assertEquals([await doneIn(project), (await agent.stops()).verdict], [[], "pass"]);
});

Deno.test("a stop is sent back up to the cap, in that session alone, across compaction and resume", async () => {
  using project = await notes({ cap: 2 });
  const agent = session(project);
  await agent.send("PostToolUse", { ...toolFields(FETCH), tool_response: {} });
  await agent.send("SessionStart", { source: "compact" });
  await agent.send("SessionEnd");
  assertMatch((await agent.send("SessionStart", { source: "resume" })).context, /Next is "link"/);
  for (const other of [session(project), session(project, "")]) {
    assertEquals([(await other.tries(COMMIT)).verdict, (await other.stops()).verdict], ["pass", "pass"]);
  }
  assertEquals((await agent.stops("Waiting.", { background_tasks: [{ id: "b1" }] })).verdict, "pass");
  const stops = [await agent.stops(), await agent.stops(), await agent.stops()];
  assertEquals(stops.map(({ verdict }) => verdict), ["deny", "deny", "pass"]);
  assertMatch(stops[2].notice, /These steps remain: link, commit/);
});

Deno.test("a person can abandon one session's run", async () => {
  using sandbox = await notes();
  const [first, second] = [session(sandbox, "First.1"), session(sandbox, "second")];
  for (const agent of [first, second]) await agent.does(FETCH);
  const project = projectOf(sandbox);
  const context = { project, inForce: await projectPolicy(project), gates: [], cwd: sandbox.root };
  const named = async (...words: string[]) => await pipelineProposals.named(words, context);
  await assertRejects(named("abandon", "note"), /There is no pipeline "note"/);
  assertMatch((await named("abandon", "notes"))!.title, /2 runs/);
  await (await named("abandon", "notes", "First"))!.grant();
  assertEquals([(await first.stops()).verdict, (await second.stops()).verdict], ["pass", "deny"]);
  await first.does(FETCH);
  assertEquals((await first.stops()).verdict, "deny");
});

Deno.test("a step can be a tool's use, a file that any program writes, or a scan", async () => {
  using project = await withSteps([
    { id: "search", tool: "mcp__books__*" },
    { id: "draft", writes: "out/*.md" },
    { id: "tidy", scan: { files: "out", for: "XXX" } },
    { id: "send", runs: "mailer" },
  ]);
  const agent = session(project);
  await agent.does({ tool: "mcp__books__search", input: {} });
  for (const command of ["drafter", "touch out/a.md", "drafter > out/a.md || true"]) await agent.does(command);
  assertEquals(await doneIn(project), ["search"]);
  const drafted = await agent.does("drafter", () => project.write({ "out/a.md": "XXX\n" }));
  assertMatch(drafted.context, /"draft" is done. Next is "tidy".*out\/a.md:1: XXX/s);
  await assertJudges(agent, ["mailer"], []);
  assertMatch((await agent.writes("out/a.md", "Clean.\n")).context, /"tidy" is done/);
  await agent.writes("out/b.md", "XXX\n");
  await assertJudges(agent, ["mailer"], []);
});

Deno.test("a step's check is done by a receipt for the files as they are", async () => {
  const steps = [{ id: "fetch", runs: "fetcher" }, { id: "test", check: "ready" }, {
    id: "commit",
    runs: "git commit",
  }];
  using project = await approvePolicy(repository(), {
    checks: { ready: { run: "test -f ready" } },
    pipelines: { notes: { steps } },
  });
  const agent = session(project);
  assertMatch((await agent.does("fetcher")).context, /Next is "test": get `.* verify ready` to pass/);
  await agent.does("test -f ready");
  assertEquals((await gatekit(project, ["verify"])).code, 1);
  assertMatch((await agent.tries(COMMIT)).reason, /The check "ready" has not passed/);
  assertEquals((await gatekit(project.write({ ready: "" }), ["verify"])).code, 0);
  await assertJudges(agent, [], [COMMIT]);
  assertEquals(await doneIn(project), ["fetch test"]);
});

Deno.test("the example's scan judges each item, and lists those that are left", async () => {
  using project = notesExample();
  const agent = session(await approvePolicy(project, project.read("gatekit.jsonc")));
  const runs = (command: string) => agent.does(command, () => project.run(["sh", "-c", command]));
  await runs(`${FETCH} && ${LINK}`);
  await agent.writes("notes/summary.md", `${SUMMARY}@TODO one [done] @TODO two\n[done] @TODO three\n`);
  await runs("sh scripts/verify.sh");
  const { reason } = await agent.tries(COMMIT);
  assertMatch(
    reason,
    /2 items are still open:\n- notes\/gardens.md:2: .*find the page\n- notes\/summary.md:3: @TODO two\s/,
  );
  await runs("sed -i 's/$/ [done]/' notes/*.md");
  await assertJudges(agent, [`echo @TODO >> notes/maps.md && ${COMMIT}`], [`git add -A && ${COMMIT}`]);
});

Deno.test("where a host never reports success, the order holds and the person is told", async () => {
  using sandbox = await notes();
  const how = { project: projectOf(sandbox), gates: ruleGates, can: claude.can, commit: true };
  const event = { host: "other", session: "s", cwd: sandbox.root, tool: await toolCall("Bash", { command: FETCH }) };
  await processEvent({ ...event, name: "PreToolUse" }, how);
  const { answer, facts } = await processEvent({
    ...event,
    name: "PostToolUse",
    result: { outcome: "unknown", output: "" },
  }, how);
  assertMatch(answer.notice!, /does not say whether a command succeeded/);
  assertEquals(facts.map(({ data }) => data!.confirmed), [false]);
  await assertJudges(session(sandbox, "s"), [COMMIT], [LINK]);
});

Deno.test("a pipeline that cannot work is named, with the reason", async () => {
  const first = { id: "a", runs: "a" };
  const cases: [object[], RegExp][] = [
    [[], /is empty/],
    [[first, { id: "b" }], /can never be done/],
    [[first, first], /as for an earlier step/],
    [[{ id: "a", scan: { files: "a", for: "x" } }], /can never start a run/],
    [[first, { id: "b", check: "tset" }], /names the check "tset", which is not defined/],
  ];
  for (const [steps, reason] of cases) assertMatch((await faultsOf({ pipelines: { p: { steps } } })).join(), reason);
});
