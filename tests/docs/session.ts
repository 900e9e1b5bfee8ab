// Runs the manual's shell blocks in a project that has what they speak of.
import { shellWords } from "../../lib/base/quote.ts";
import { Agent, approvePolicy } from "../support/agent.ts";
import { assert, assertEquals, assertMatch } from "../support/assert.ts";
import { CLI, gatekit } from "../support/process.ts";
import { repository, type Sandbox } from "../support/sandbox.ts";
import { type Block, linesOf, read } from "./pages.ts";

/** Puts a `gatekit` that runs this checkout on the sandbox's PATH. */
function withGatekit(sandbox: Sandbox) {
  sandbox.write({ [`${sandbox.home}/bin/gatekit`]: `#!/bin/sh\nexec ${shellWords(CLI)} "$@"\n` });
  Deno.chmodSync(`${sandbox.home}/bin/gatekit`, 0o755);
  sandbox.env.PATH = `${sandbox.home}/bin:${sandbox.env.PATH}`;
  return sandbox;
}

/** A project with a policy, a ledger, a stored transcript and a save. */
export async function workedInProject() {
  const example = (name: string) => read(`docs/examples/library/${name}`);
  const sandbox = withGatekit(repository({
    "src/cart.ts": "",
    "hook.ts": example("hook.ts"),
    "applied_migrations.ts": example("applied_migrations.ts"),
  }));
  await approvePolicy(sandbox, {
    gates: { "lost-work": "warn", "host-settings": { model: "opus" } },
    checks: { test: "true" },
    rules: [{ id: "no-publish", runs: "npm publish" }],
  });
  const agent = new Agent(sandbox.commit());
  sandbox.write({ "src/cart.ts": "mine", "notes/ideas.md": "an idea" });
  await agent.does("rm src/cart.ts notes/ideas.md", () => sandbox.run(["rm", "src/cart.ts", "notes/ideas.md"]));
  await agent.tries("npm publish");
  await approvePolicy(sandbox, sandbox.read("gatekit.jsonc").replace('"warn"', '"deny"'));

  const call = { type: "tool_use", id: "t1", name: "Bash", input: { command: "npm publish" } };
  const record = {
    type: "assistant",
    sessionId: "s",
    cwd: sandbox.root,
    timestamp: new Date(),
    message: { content: [call] },
  };
  const folder = `${sandbox.home}/.claude/projects/${sandbox.root.replace(/[^a-zA-Z0-9]/g, "-")}`;
  return sandbox.write({ [`${folder}/s.jsonl`]: `${JSON.stringify(record)}\n` });
}

/** Runs each line. It exits 0, or 1 where its comment says "exits 1"; `approve` refuses, having no terminal. */
export async function runSession(sandbox: Sandbox, block: Block) {
  for (const written of linesOf(block)) {
    const line = await withRealIds(sandbox, written);
    if (line.includes("--endpoint")) {
      await runExport(sandbox, line);
      continue;
    }
    const { code, stdout, stderr } = await sandbox.run(["sh", "-c", line]);
    const isApproval = line.startsWith("gatekit approve");
    assertEquals(code, isApproval || line.includes("# exits 1") ? 1 : 0, `${block.place}: ${line}\n${stdout}${stderr}`);
    if (isApproval) assertMatch(stderr, /Only a person can approve/);
    else assert(!stderr.startsWith("gatekit:"), `${block.place}: ${line}\n${stderr}`);
  }
}

async function withRealIds(sandbox: Sandbox, line: string) {
  if (!/^gatekit undo [0-9a-f]{8} /.test(line)) return line;
  const { saves } = JSON.parse((await gatekit(sandbox, ["undo", "--json"])).stdout);
  return line.replace(/[0-9a-f]{8}/, saves.at(-1).id);
}

/** Runs a line against a collector of the test's own, until that has been sent something. */
async function runExport(sandbox: Sandbox, line: string) {
  let body = "";
  await using collector = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    body = await request.text();
    return Response.json({});
  });
  const command = `exec ${line.replace(/--endpoint \S+/, `--endpoint http://127.0.0.1:${collector.addr.port}`)}`;
  const options = {
    args: ["-c", command],
    cwd: sandbox.root,
    clearEnv: true,
    env: sandbox.env,
    stderr: "null",
  } as const;
  const child = new Deno.Command("sh", options).spawn();
  if (line.includes("--follow")) {
    for (let tries = 0; !body && tries < 200; tries++) {
      await new Agent(sandbox).tries("npm publish");
      await new Promise((resolve) => setTimeout(resolve, 150));
    }
    child.kill();
    await child.status;
  } else assertEquals((await child.status).code, 0, line);
  assertMatch(body, /gatekit\.decision/, line);
}
