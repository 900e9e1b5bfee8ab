import { ruleGates } from "../../hooks/gates/rules/manifest.ts";
import { loadGates } from "../../lib/engine/context.ts";
import { optionValues } from "../../lib/policy/gate_schema.ts";
import { Agent, approvePolicy, ledgerOf } from "../support/agent.ts";
import { assert, assertEquals, assertNotMatch } from "../support/assert.ts";
import { repository, shop } from "../support/sandbox.ts";
import { assertJudges, session, write } from "./support.ts";

const presets = (await loadGates(ruleGates)).filter((gate) => gate.rules);

Deno.test("each preset judges its examples, and its printed rules judge alike as a user's own", async () => {
  using project = await shop();
  const printed = presets.flatMap((preset) => preset.rules!(optionValues(preset)));
  const said = [];
  for (const policy of [{ gates: Object.fromEntries(presets.map(({ id }) => [id, true])) }, { rules: printed }]) {
    await approvePolicy(project, policy);
    const messages = [];
    for (const { id, catches = [], spares = [] } of presets) {
      for (const call of [...catches, ...spares]) {
        const own = (await session(project).tries(call)).findings.filter(({ gate }) => gate.startsWith(id));
        assertEquals(own.length > 0, catches.includes(call), `${id}: ${JSON.stringify(call)}`);
        messages.push(own.map(({ cause, next }) => cause + next));
      }
    }
    said.push(messages);
  }
  assertEquals(said[0], said[1]);
  assertNotMatch(said.join(), /could not judge/);
});

Deno.test("workflow-cost logs the declared pattern, and reads a script that is given by its path", async () => {
  using project = repository({ "flow.js": "export const meta = { name: 'x', description: 'Check' }" });
  const agent = session(await approvePolicy(project, { gates: { "workflow-cost": true } }));
  const script = "export const meta = {\n  phases: [{ title: 'a' }],\n  description: 'It\\'s a Tournament',\n}";
  await assertJudges(agent, [{ tool: "Workflow", input: { scriptPath: "flow.js" } }], [
    { tool: "Workflow", input: { script } },
  ]);
  const facts = ledgerOf(project).flatMap(({ facts = [] }) => facts);
  assertEquals(facts.map(({ gate, summary }) => [gate, summary]), [["workflow-cost", "Workflow: Tournament"]]);
});

Deno.test("subagent-cap stops the ninth subagent of a session", async () => {
  using project = repository();
  const agent = session(await approvePolicy(project, { gates: { "subagent-cap": true } }));
  const delegate = (prompt: string) => ({ tool: "Agent", input: { prompt } });
  await assertJudges(agent, [], [..."12345678"].map(delegate));
  await assertJudges(agent, [delegate("9")], ["ls"]);
});

Deno.test("a preset takes its options and mode, whatever the mode of the rules", async () => {
  using project = repository();
  const gates = {
    "rules": "off",
    "research-first": true,
    "never-do": { mode: "warn", patterns: [["moment\\(", "Use Temporal"]], commands: "yarn" },
  };
  const agent = session(await approvePolicy(project, { gates }));
  assertEquals((await agent.tries(write("a.ts", "debugger;"))).findings.map(({ gate }) => gate), ["research-first"]);
  await agent.does({ tool: "WebSearch", input: { query: "Temporal" } });
  const { verdict, context } = await agent.tries(write("a.ts", "moment();"));
  assertEquals(verdict, "warn");
  assert(context.startsWith('[never-do] This adds "moment(" to a.ts:1. Use Temporal.'), context);
  assertEquals((await agent.tries("yarn add x")).verdict, "warn");
});

Deno.test("a deploy and a push to main pass by default, and a preset stops each", async () => {
  using project = repository();
  const verdicts = async () => {
    const agent = new Agent(project);
    return [(await agent.tries("npx firebase deploy")).verdict, (await agent.tries("git push origin main")).verdict];
  };
  assertEquals(await verdicts(), ["pass", "pass"]);
  await approvePolicy(project, { gates: { "deploys": true, "protected-branches": true } });
  assertEquals(await verdicts(), ["ask", "deny"]);
  await assertJudges(
    session(project),
    ["git commit -m x", "pnpm deploy:prod", "npx wrangler@4 deploy", "make deploy"],
    [
      "git init ../scratch && cd ../scratch && git commit -m x && git push origin main",
      "gcloud run services list",
      "cat deploy.sh",
    ],
  );
});

Deno.test("package-manager leaves the project's own scripts, and other folders, alone", async () => {
  using project = repository({ "package.json": '{"scripts": {"fixtures": "cd fixtures && npm install"}}' });
  const agent = session(await approvePolicy(project, { gates: { "package-manager": { use: ["pnpm", "uv"] } } }));
  await assertJudges(agent, [
    "npm i",
    "npm ci",
    "bun add a",
    "pip install a",
    "python3 -m pip install a",
    "poetry add a",
  ], [
    "pnpm install",
    "pnpm fixtures",
    "cd $(mktemp -d) && npm install a",
    "npm install -g a",
    "npm view a",
    "uv pip install a",
    "uv add a",
  ]);
});

Deno.test("dependency-changes sees the common installers, and spares what is declared already", async () => {
  using project = repository({ "package.json": "{}" });
  const agent = session(await approvePolicy(project, { gates: { "dependency-changes": true } }));
  await assertJudges(agent, [
    "pip install reqeusts",
    "npx -y exprses",
    "npx --yes exprses",
    "npx create-a@latest",
    "python3 -m pip install -U a",
    "uv pip install a",
    "uvx a",
    "pipx install a",
    "pnpm dlx a",
    "bunx a@1.2.0",
    "gem install a",
    "go install example.com/a@v1",
    "cargo install a",
    "sudo apt-get install -y a",
    "conda install -c conda-forge a",
    "dotnet add package A",
    "deno install npm:a",
  ], [
    "pip install -r requirements.txt",
    "pip install -e '.[dev]'",
    "pip install .",
    "pip list",
    "uv sync",
    "pipenv install",
    "deno install",
    "go install ./...",
    "npx eslint .",
    "npx vitest run src/@types/a.test.ts",
  ]);
});
