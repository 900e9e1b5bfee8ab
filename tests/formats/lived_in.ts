// A project in which gatekit has written every kind of file. Run as a script, it writes the fixtures that are missing.
import { lstat } from "../../lib/base/files.ts";
import { dirname } from "../../lib/base/path.ts";
import { projectGates, projectPolicy } from "../../lib/cli/policy.ts";
import { findProposals } from "../../lib/engine/proposals.ts";
import { project, verify } from "../contract/support.ts";
import { filesBeneath } from "../faults/stored_files.ts";
import { Agent, projectOf } from "../support/agent.ts";
import { gatekit } from "../support/process.ts";
import type { Sandbox } from "../support/sandbox.ts";

export const FIXTURES = `${import.meta.dirname}/fixtures`;
/** Each folder of fixtures, and where gatekit keeps such files. */
export const STORES = { state: ".gatekit", shared: ".git/gatekit" };
export const PLAN = "## Acceptance\n- [ ] It exists. Run: `true`\n";
export const POLICY = {
  gates: { "skip-hooks": "ask", corrections: true, "recommended-option": "warn", "recurring-warnings": true },
  checks: { test: "sh run.sh" },
  pipelines: { notes: { steps: [{ id: "fetch", runs: "sh fetch.sh" }, { id: "link", runs: "sh link.sh" }] } },
};
export const VAGUE_QUESTION = { tool: "AskUserQuestion", input: { questions: [{ options: ["a", "b"] }] } };

/** Grants what `approve ...words` names, as a person's yes does. */
export async function grant(sandbox: Sandbox, words: string[]) {
  const project = projectOf(sandbox);
  const known = { inForce: await projectPolicy(project), gates: await projectGates(project) };
  const [proposal] = await findProposals(words, { project, cwd: sandbox.root, ...known });
  await project.store.locked(proposal.grant);
}

/** A stored file's name, without the part that differs from one file of its kind to the next. */
export function kindOf(name: string) {
  return name.replace(/list-\w+/, "list-*").replace(
    /(sessions|receipts|policies|saves|content|running)\/[^.]+/,
    "$1/*",
  );
}

export async function livedIn() {
  const sandbox = await project(POLICY, { "plan.md": PLAN, ".nycrc.json": '{ "lines": 90 }' });
  await gatekit(sandbox, ["init", "--host", "claude"]);
  const agent = new Agent(sandbox, "s1");
  await agent.send("UserPromptSubmit", { prompt: "No, use pnpm instead of npm." });
  await agent.tries(VAGUE_QUESTION);
  await agent.stops();
  sandbox.write(Object.fromEntries(Array.from({ length: 9 }, (_, at) => [`drafts/${at}`, ""])));
  await verify(sandbox.write({ ".nycrc.json": '{ "lines": 35 }' }));
  await grant(sandbox, ["tests", "test"]);
  await agent.does("sh fetch.sh");
  for (const words of ["abandon notes", "plan.md", "pause force-push 30m"]) await grant(sandbox, words.split(" "));
  sandbox.write({ "ideas.md": "Keep this.\n", "gatekit.jsonc": "{}" });
  await agent.tries("sed -i s/Keep/Drop/ ideas.md");
  await agent.does(
    "sh many.sh",
    () => sandbox.write(Object.fromEntries(Array.from({ length: 101 }, (_, at) => [`many/${at}`, ""]))),
  );
  await agent.tries(".gatekit/gatekit request", { permission_mode: "default" });
  return sandbox;
}

if (import.meta.main) {
  using sandbox = await livedIn();
  for (const [folder, dir] of Object.entries(STORES)) {
    const kept = filesBeneath(`${FIXTURES}/${folder}`).map(kindOf);
    for (const name of filesBeneath(sandbox.path(dir)).filter((name) => /\.jsonl?$|^journal/.test(name))) {
      if (name === "schema.json" || kept.includes(kindOf(name))) continue;
      const [from, to] = [sandbox.path(`${dir}/${name}`), `${FIXTURES}/${folder}/${name}`];
      if (!lstat(dirname(to))) Deno.mkdirSync(dirname(to), { recursive: true });
      if (!/\.jsonl?$/.test(name)) Deno.copyFileSync(from, to);
      else Deno.writeTextFileSync(to, sandbox.read(from).replaceAll(sandbox.home, "/home/user"));
    }
  }
}
