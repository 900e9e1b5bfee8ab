import { driftOf, readLog } from "../../hooks/gates/conversation/knowledge_base.ts";
import type { Agent } from "../support/agent.ts";
import { assert, assertEquals, assertMatch } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { folder, repository } from "../support/sandbox.ts";
import { agentWith, utf16 } from "./support.ts";

const start = (agent: Agent, fields = {}) => agent.send("SessionStart", { source: "startup", ...fields });

Deno.test("a session starts in silence where there is nothing to tell", async () => {
  using sandbox = folder({ "PLAN.md/inside/.keep": "", "MEMORY.md": new Uint8Array(9), "wiki/index.md": "" });
  const ids = ["session-brief", "rule-files", "skill-index", "knowledge-drift", "host-settings"];
  const { context, notice } = await start(await agentWith(sandbox, Object.fromEntries(ids.map((id) => [id, true]))));
  assertEquals([context, notice], ["", ""]);
});

Deno.test("session-brief reads a plan however it was saved, and a huge memory by its tail", async () => {
  using sandbox = folder();
  const agent = await agentWith(sandbox, { "session-brief": { lines: 2 } });
  const plan = "---\nby: me\n---\n# Café\n1. [X] One\n\t* [ ]\u00a0Two\n- [-] No\n- [x](link)\n<!--\n- [ ] No\n-->\n";
  const coloured = plan.replace("\t*", "\x1b[32m\t*").replace("Two", "Two\x1b[0m\0");
  for (
    const saved of [plan, `\ufeff${plan}`, plan.replaceAll("\n", "\r"), utf16(plan), plan.normalize("NFD"), coloured]
  ) {
    sandbox.write({ "PLAN.md": saved });
    assertEquals((await start(agent)).context, '[session-brief] Plan: PLAN.md "Café": 1 of 2 done. Open: Two');
  }
  const memory = `${"An old note\n".repeat(30_000)}Uses pnpm\n한국어\n`;
  for (const saved of [memory, utf16(memory)]) {
    sandbox.write({ "MEMORY.md": saved });
    assertMatch((await start(agent)).context, /the end of MEMORY\.md:\nUses pnpm\n한국어$/);
  }
});

Deno.test("rule-files names the files that exist", async () => {
  using sandbox = folder({ "AGENTS.md": "", ".claude/rules/ts/style.md": "", "docs/a.md": "", "docs/b.md": "" });
  const named = async (setting: unknown) => (await start(await agentWith(sandbox, { "rule-files": setting }))).context;
  assertMatch(await named(true), /in \.claude\/rules\/ts\/style\.md, AGENTS\.md\. /);
  assertMatch(await named({ files: ["docs/*.md", "!docs/b.md"] }), /in docs\/a\.md\. /);
});

Deno.test("skill-index stays under 1,600 characters", async () => {
  using sandbox = folder({
    "skills/a/SKILL.md": "---\r\nname: 'pdf'\r\ndescription: >-\r\n  Reads PDFs:\r\n  all of them.\r\nx: y\r\n---\r\n",
    "skills/plain/SKILL.md": "# Plain\nHas no front matter.",
  });
  const agent = await agentWith(sandbox, { "skill-index": true });
  assertMatch((await start(agent)).context, /\npdf: Reads PDFs: all of them\.\nplain: Has no front matter\.$/);
  for (const [count, end] of [[20, /skill-9: word.*…$/], [250, /, and \d+ more$/]] as const) {
    for (let at = 0; at < count; at++) sandbox.write({ [`skills/skill-${at}/SKILL.md`]: "word ".repeat(99) });
    const { context } = await start(agent);
    assert(context.length < 1600);
    assertMatch(context, end);
  }
});

Deno.test("readLog() takes the last baseline in its usual spellings", () => {
  const entry = "## [2026-03-01] ingest | Baseline models, 12 pages\n";
  for (
    const log of [
      `baseline pages=1 newest=2026-01-01\n${entry}baseline pages=1200 newest=2026-03-01`,
      `${entry}## [2026-03-01] baseline | 1,200 pages`,
      `${entry}- **Baseline**: pages: 1200, latest entry: 2026/3/1`,
      `${entry}<!-- baseline: pages=1200 -->`,
      `- 2026-03-01 10:30 baseline 1200 pages\n${entry}- 2026-01-01 baseline 3 pages`,
      `${entry}| 2026-03-01 | baseline | pages 1200 |\nBaseline results were poor.`,
    ]
  ) {
    assertEquals(readLog(log), { baseline: { pages: 1200, newest: "2026-03-01" }, newest: "2026-03-01" }, log);
    assertEquals(driftOf(readLog(log), 1200), []);
  }
});

Deno.test("knowledge-drift gives one line, whose remedy ends it", async () => {
  const log = `${"- 2025-01-01 old\n".repeat(30_000)}baseline pages=1 newest=2025-01-01\n`;
  using sandbox = folder({ "wiki/index.md": "", "wiki/log.md": log, "wiki/a.md": "", "wiki/.trash/b.md": "" });
  const agent = await agentWith(sandbox, { "knowledge-drift": true });
  assertEquals((await start(agent)).context, "");
  sandbox.write({ "wiki/people/b.md": "" });
  assertMatch((await start(agent)).context, /^.*: its page count is 2, not 1\. .*$/);
  sandbox.write({ "wiki/log.md": `${log}## [2026-02-03] ingest\n` });
  const { context } = await start(agent);
  assertMatch(context, /newest entry is of 2026-02-03, not 2025-01-01/);
  sandbox.write({ "wiki/log.md": sandbox.read("wiki/log.md") + context.split("`")[1] });
  assertEquals((await start(agent)).context, "");
});

Deno.test("host-settings tells the person, and `settings --apply` keeps the file's form", async () => {
  const local = ".claude/settings.local.json";
  using sandbox = repository({
    [local]: '{\n\t"model": "haiku",\n\t"permissions": {\n\t\t"deny": [\n\t\t\t"WebFetch"\n\t\t]\n\t}\n}\n',
    ".claude/settings.json": '{ "permissions": { "deny": ["Read(.env)"] } }',
  });
  const wanted = { model: "opus", permissionMode: "plan", deny: ["Read(.env)", "Bash(sudo:*)"] };
  const agent = await agentWith(sandbox, { "host-settings": wanted });
  assertMatch(
    (await start(agent)).notice,
    /haiku, not opus; .* default, not plan; .* lacks Bash\(sudo:\*\)\..*--apply/,
  );
  assertEquals((await gatekit(sandbox, ["settings"])).code, 1);
  assertEquals((await gatekit(sandbox, ["settings", "--apply"])).code, 0);
  assertEquals(
    sandbox.read(local),
    '{\n\t"model": "opus",\n\t"permissions": {\n\t\t"deny": [\n\t\t\t"WebFetch",\n\t\t\t"Bash(sudo:*)"\n\t\t],\n' +
      '\t\t"defaultMode": "plan"\n\t}\n}\n',
  );
  assertEquals((await start(agent, { model: "claude-opus-5-6" })).notice, "");
  assertMatch((await start(agent, { model: "claude-haiku-5" })).notice, /started or switched another way/);

  sandbox.write({ [local]: '{ "model": ' });
  assertMatch((await gatekit(sandbox, ["settings", "--apply"])).stderr, /settings\.local\.json.*line 1 is not JSON/);
  assertEquals(sandbox.read(local), '{ "model": ');
});
