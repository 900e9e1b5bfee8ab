import { appendEntry } from "../../lib/ledger/append.ts";
import { called, HOSTILE, jsonLines, ran, stopped, withLedger } from "../report/entries.ts";
import { Agent, approvePolicy, projectOf } from "../support/agent.ts";
import { assert, assertEquals, assertMatch, assertNotMatch } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { CHECKOUT, repository } from "../support/sandbox.ts";

const NO_LINK = { id: "no-link", runs: "npm link", message: "Use the workspace." };
const draft = (sandbox, policy) => sandbox.write({ "gatekit.jsonc": JSON.stringify(policy) });

async function replayed(sandbox, ...args) {
  const { stdout, stderr, code } = await gatekit(sandbox, ["replay", "--json", ...args]);
  assertEquals(code, 0, stderr);
  const result = JSON.parse(stdout);
  const changes = result.gates.flatMap(({ gate, calls }) =>
    calls.map(({ was, now, call, treeChanged }) => `${gate} ${was}>${now} ${call}${treeChanged ? " ~" : ""}`)
  );
  return { ...result, changes: changes.sort() };
}

Deno.test("replay lists what a draft would stop and let go, and changes nothing", async () => {
  using sandbox = await approvePolicy(repository({ "a.txt": "a" }).write({ "a.txt": "unsaved" }), {});
  const agent = new Agent(sandbox);
  for (const call of ["npm link", "grep 'npm link' a.txt", "npm link", "cd . && npm link --tag next"]) {
    await agent.does(call);
  }
  await agent.tries("git commit --no-verify -m wip");
  await agent.tries("git reset --hard");
  sandbox.commit();
  draft(sandbox, { gates: { "skip-hooks": "off" }, rules: [NO_LINK, { ...NO_LINK, id: "idle", runs: "make" }] });
  const state = async () => (await sandbox.run(["sh", "-c", "find . -type f -exec cksum {} +"])).stdout;
  const before = await state();
  const { stdout } = await gatekit(sandbox, ["replay"]);
  assertMatch(
    stdout,
    /no-link would have stopped 3 of your last 6 calls\.\n.*pass → deny +npm link +\(2 times\)/,
  );
  assertMatch(stdout, /skip-hooks .* It would no longer stop 1\.\n.*deny → pass +git commit --no-verify -m wip\n/);
  assertMatch(stdout, /lost-work would have stopped 1 of your last 6 calls, as it did/);
  assertMatch(stdout, /idle would have stopped none[^]*3 more calls would have been stopped, and 1 no longer/);
  assertEquals(await state(), before);
  const id = /(\w{7}) .*npm link --tag/.exec(stdout)![1];
  assertMatch((await gatekit(sandbox, ["log", id])).stdout, /--tag next/);
});

Deno.test("replay marks a verdict only if it depends on the tree and the tree has changed since", async () => {
  using sandbox = repository({ "a.txt": "a", "ship.sh": "npm link" }).write({ "a.txt": "unsaved" });
  const time = new Date(Date.now() + 60_000).toISOString();
  withLedger(sandbox, [
    ...["git reset --hard", "npm link", "sh ship.sh"].map((command) => called(command)),
    stopped("rm -r notes", "lost-work"),
    called("git restore a.txt", { time }),
  ]);
  assertEquals((await replayed(draft(sandbox, { rules: [NO_LINK] }))).changes, [
    "lost-work deny>pass rm -r notes ~",
    "lost-work pass>deny git reset --hard ~",
    "lost-work pass>deny git restore a.txt",
    "no-link pass>deny npm link",
    "no-link pass>deny sh ship.sh ~",
  ]);
});

Deno.test("replay keeps each session's state apart, and ignores today's pauses", async () => {
  const calls = (session, ...commands) => commands.flatMap((command) => ran(called(command, { session })));
  using sandbox = withLedger(repository(), [
    ...calls("a", "make test", "make ship A"),
    ...ran(called("make test", { session: "b" }), "failure"),
    ...calls("b", "make ship B"),
    ...calls("c", "curl x", "curl x", "curl x"),
    ...calls("d", "curl x"),
  ]);
  const rules = [
    { id: "tested", runs: "make ship", require: { after: { runs: "make test" } } },
    { id: "few", runs: "curl", mode: "warn", promoteAfter: 2 },
  ];
  sandbox.write({
    "drafts/strict.jsonc": JSON.stringify({ rules }),
    ".gatekit/grants.json": JSON.stringify({ version: 1, calls: {}, pauses: { few: { from: 0, until: 9e12 } } }),
  });
  assertEquals((await replayed(sandbox, "--policy", "drafts/strict.jsonc")).changes, [
    "few pass>deny curl x",
    "few pass>warn curl x",
    "tested pass>deny make ship B",
  ]);
});

Deno.test("replay counts cut calls and torn lines, and frees no call for what the ledger left out", async () => {
  using sandbox = withLedger(repository(), ["{torn", called(`npm link '${HOSTILE.replaceAll("'", "")}'`)]);
  const { store } = projectOf(sandbox);
  appendEntry(store, stopped(`echo ${"x".repeat(5000)}; npm link`, "no-link"));
  appendEntry(store, called("", { tool: { name: "Edits", input: { edits: Array(40).fill("x".repeat(3000)) } } }));
  const { stdout } = await gatekit(draft(sandbox, { rules: [NO_LINK] }), ["replay"]);
  assertMatch(
    stdout,
    /stopped 2 of your last 2 calls; it did stop 1[^]*1 call was cut[^]*1 call was not judged[^]*Skipped 1/,
  );
  assert(!stdout.includes("\x1b"));
});

Deno.test("replay --transcripts reads this project's sessions of both hosts, before init", async () => {
  using sandbox = repository({ "sub/a.txt": "a" });
  const sample = (host, root) =>
    Deno.readTextFileSync(`${CHECKOUT}/tests/hosts/payloads/${host}/transcript-sample.jsonl`)
      .replaceAll("/home/dev/project", root);
  const folderOf = (root) => `${sandbox.home}/.claude/projects/${root.replace(/[^a-z0-9]/gi, "-")}`;
  const neighbour = `${sandbox.root}-two`;
  const token = `ghp_${"a1B2".repeat(9)}`;
  const older = { type: "function_call", name: "shell", arguments: `{"command":["bash","-lc","ls ${token}"]}` };
  sandbox.write({
    [`${folderOf(sandbox.root)}/one.jsonl`]: sample("claude", sandbox.root) + jsonLines([{ type: "novel" }, "{torn"]),
    [`${folderOf(sandbox.root)}/resumed.jsonl`]: sample("claude", sandbox.root),
    [`${folderOf(neighbour)}/other.jsonl`]: sample("claude", neighbour).replaceAll("toolu_", "other_"),
    [`${sandbox.home}/.codex/sessions/2026/03/09/rollout-a.jsonl`]: sample("codex", sandbox.root) +
      jsonLines([{ type: "response_item", payload: older }]),
    [`${sandbox.home}/.codex/sessions/2026/03/09/rollout-b.jsonl`]: sample("codex", neighbour).replaceAll(
      "call_1",
      "x",
    ),
  });
  draft(sandbox, { rules: [{ id: "ls", runs: "ls" }, { id: "generated", writes: "src/gen/**" }] });
  const { calls, skipped, gates, changes } = await replayed(sandbox, "--transcripts");
  assertEquals([calls, skipped, gates.find(({ gate }) => gate === "ls").stops], [5, 2, 4]);
  assertMatch(changes.join("\n"), /generated pass>deny apply_patch [^]*ls missing/);
  assertNotMatch(JSON.stringify(gates), new RegExp(token));
  assertEquals(sandbox.git("status", "--porcelain", "--ignored"), "?? gatekit.jsonc");
  assertEquals((await replayed(sandbox, "--transcripts", folderOf(neighbour))).calls, 1);
});

const codexSession = (cwd, scripts) =>
  jsonLines([
    { type: "session_meta", payload: { id: "s", cwd } },
    ...scripts.flatMap((input, at) => [
      { type: "response_item", payload: { type: "custom_tool_call", name: "exec", call_id: `c${at}`, input } },
      { type: "response_item", payload: { type: "custom_tool_call_output", call_id: `c${at}`, output: [] } },
    ]),
  ]);

Deno.test("replay judges each call of a code-mode script, and counts apart those that it cannot work out", async () => {
  using sandbox = repository({ "sub/a.txt": "a" });
  const patch = "*** Begin Patch\n*** Add File: src/gen/a.ts\n+export {};\n*** End Patch";
  const judged = [
    'const r = await tools.exec_command({ cmd: "npm link a", "yield_time_ms": 10 }); text(r.output);',
    "await Promise.all(['b', 'c'].map((name) => tools.exec_command({ cmd: `npm link ${name}` })));",
    `const patch = ${JSON.stringify(patch)};\ntext(await tools.apply_patch(patch));`,
    'const { exec_command } = tools; await exec_command({ cmd: "touch ../src/gen/b.ts", workdir: "sub" });',
  ];
  const idle = ["text(ALL_TOOLS.length);", 'await tools.write_stdin({ session_id: load("id"), chars: "" });'];
  const unknown = [
    'await tools.exec_command({ cmd: "npm link " + load("name") });',
    'await tools.exec_command({ cmd: "npm link d", workdir: load("folder") });',
    'await tools.write_stdin({ session_id: 7, chars: "npm link e\\n" });',
    'await tools[load("tool")]({ cmd: "npm link f" });',
    `eval('tools.exec_command({ cmd: "npm link g" })');`,
  ];
  sandbox.write({ [`${sandbox.home}/a.jsonl`]: codexSession(sandbox.root, [...judged, ...idle, ...unknown]) });
  draft(sandbox, { rules: [NO_LINK, { id: "gen", writes: "src/gen/**" }] });
  const { calls, notJudged, skipped, changes } = await replayed(sandbox, "--transcripts", `${sandbox.home}/a.jsonl`);
  assertEquals([calls, notJudged, skipped], [5, unknown.length, 0]);
  assertEquals(changes, [
    `gen pass>deny apply_patch ${patch}`,
    "gen pass>deny touch ../src/gen/b.ts",
    ...["a", "b", "c"].map((name) => `no-link pass>deny npm link ${name}`),
  ]);
});

Deno.test("replay reads the folders of a session from elsewhere as this project's", async () => {
  using sandbox = repository({ "web/a.txt": "a" }, "my shop");
  const call = (cwd, name, input) => ({
    type: "assistant",
    cwd,
    message: { content: [{ type: "tool_use", id: crypto.randomUUID(), name, input }] },
  });
  const mac = "/Users/kim/code/store", windows = "D:\\work\\store";
  const nested = call(undefined, "Write", { file_path: `${mac}/web/gen/nested.ts`, content: "" });
  sandbox.write({
    [`${sandbox.home}/Documents/tax.txt`]: "2025",
    [`${sandbox.home}/old/mac.jsonl`]: jsonLines([
      call(`${mac}/web`, "Write", { file_path: `${mac}/web/gen/a.ts`, content: "" }),
      call(`${mac}/web`, "Bash", { command: `touch gen/b.ts ${mac}/c.ts "${mac}/d.ts"` }),
      call(mac, "Bash", { command: "cd ~/code/store && touch web/gen/e.ts" }),
      call(mac, "Bash", { command: "rm -rf /Users/kim/Documents" }),
      { type: "progress", cwd: mac, data: { agentId: "helper", message: nested } },
    ]),
    [`${sandbox.home}/old/windows.jsonl`]: jsonLines([
      call(windows, "Write", { file_path: `${windows}\\web\\gen\\f.ts`, content: "" }),
      call(windows, "Bash", { command: "touch /d/work/store/web/gen/g.ts" }),
    ]),
  });
  draft(sandbox, { rules: [{ id: "gen", writes: "web/gen/**" }] });
  const { calls, gates } = await replayed(sandbox, "--transcripts", `${sandbox.home}/old`);
  const stops = Object.fromEntries(gates.map(({ gate, stops }) => [gate, stops]));
  assertEquals([calls, stops], [7, { gen: 6, "outside-project": 1 }]);
});

Deno.test("replay explains an empty ledger, a missing draft and a broken one", async () => {
  using sandbox = repository({ "bad.jsonc": '{ "gatez": {} }' });
  const [empty, missing, broken] = await Promise.all(
    [[], ["--policy", "none.jsonc"], ["--policy", "bad.jsonc"]].map((args) => gatekit(sandbox, ["replay", ...args])),
  );
  assertEquals([empty.code, missing.code, broken.code], [0, 1, 1]);
  assertMatch(empty.stdout + missing.stderr + broken.stderr, /--transcripts[^]*does not exist[^]*bad\.jsonc.*"gates"/);
});
