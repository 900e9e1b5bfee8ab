import { assertEquals, assertMatch } from "../support/assert.ts";
import { folder } from "../support/sandbox.ts";
import { agentWith, prompt, ran, session, todoWrite } from "./support.ts";

Deno.test("recommended-option advises, or refuses when strict", async () => {
  using sandbox = folder();
  const ask = (labels: string[], multiSelect = false) => ({
    tool: "AskUserQuestion",
    input: { questions: [{ question: "Which?", multiSelect, options: labels.map((label) => ({ label })) }] },
  });
  const advised = await (await agentWith(sandbox, { "recommended-option": true })).tries(ask(["A", "B"]));
  assertEquals(advised.verdict, "warn");
  assertMatch(advised.context, /"Which\?" recommends no option.*\(Recommended\)/);
  const strict = await agentWith(sandbox, { "recommended-option": "deny" });
  assertEquals((await strict.tries(ask(["A", "B"]))).verdict, "deny");
  assertEquals((await strict.tries(ask(["A (recommended)", "B"]))).verdict, "pass");
  assertEquals((await strict.tries(ask(["A (Recommended)", "B (Recommended)"], true))).verdict, "pass");
});

Deno.test("unfinished-stop sends a claim over open to-dos back once, and reminds at the next typed prompt", async () => {
  using sandbox = folder();
  const agent = await agentWith(sandbox, { "unfinished-stop": true });
  await agent.does(todoWrite({ Parse: "completed", Document: "pending" }));
  assertEquals((await session(sandbox).stops("All done.")).verdict, "pass");
  assertEquals((await agent.stops("All done.", { background_tasks: [{ id: "b1" }] })).verdict, "pass");
  assertEquals((await agent.stops("The work is done. Which licence should the docs name?")).verdict, "pass");
  assertMatch((await agent.stops("All done.")).reason, /to-do list, 1 item: Document\./);
  assertEquals((await agent.stops("All done.", { stop_hook_active: true })).verdict, "pass");
  assertEquals((await prompt(agent, "<task-notification>\nended</task-notification>")).context, "");
  assertMatch((await prompt(agent, "Thanks")).context, /last turn was sent back/);
  assertEquals((await prompt(agent, "More")).context, "");
  await agent.does(todoWrite({ Parse: "completed", Document: "completed" }));
  assertEquals((await agent.stops("All done.")).verdict, "pass");
});

Deno.test("unfinished-stop follows the Task tools", async () => {
  using sandbox = folder();
  const agent = await agentWith(sandbox, { "unfinished-stop": true });
  for (const id of ["7", "8", "9"]) await ran(agent, "TaskCreate", { subject: `Job ${id}` }, { task: { id } });
  await ran(agent, "TaskUpdate", { taskId: "7", status: "completed" }, {}, { agent_id: "a1", agent_type: "helper" });
  await ran(agent, "TaskUpdate", { taskId: "8", status: "deleted" });
  await ran(agent, "TaskUpdate", { taskId: "9", status: "completed" }, { success: false });
  await ran(agent, "TodoWrite", todoWrite({ Other: "pending" }).input, {}, { agent_id: "a1", agent_type: "helper" });
  assertMatch((await agent.stops("Done.")).reason, /1 item: Job 9\./);
});

Deno.test("unfinished-stop judges by the message, the plan and the policy's phrases", async () => {
  using sandbox = folder({ "docs/plan.md": "- [x] One\r\n- [ ] Two\r\n" });
  const verdicts = async (gates: object, table: Record<string, string>) => {
    await agentWith(sandbox, gates);
    for (const [message, verdict] of Object.entries(table)) {
      assertEquals((await session(sandbox).stops(message)).verdict, verdict, message);
    }
  };
  await verdicts({ "unfinished-stop": true }, {
    "All done.": "pass",
    "All done.\n- [x] code\n- [ ] tests": "deny",
    "All done. The template is:\n```\n- [ ] tests\n```": "pass",
    "- [x] All tests done\n- [ ] docs": "pass",
    "I converted two of the files. Shall I go on?": "deny",
    "두 파일을 고쳤습니다. 계속 진행할까요?": "deny",
    "My plan:\n- [ ] code\n- [ ] tests\nShall I proceed?": "pass",
    "All done. Shall I go ahead and open a pull request?": "pass",
  });
  await verdicts({ "unfinished-stop": true, recap: { plan: "docs/plan.md" } }, {
    "All done.": "deny",
    "Shall I proceed?": "deny",
    "One is done, and Two waits for your API key.": "pass",
  });
  await verdicts(
    { "unfinished-stop": { plan: "docs/*.md", completion: "Fertig", goOn: "Weiter\\?", builtIn: false } },
    {
      "Fertig.": "deny",
      "Weiter?": "deny",
      'Es sagt "Fertig".': "pass",
      "All done.": "pass",
    },
  );
});
