import { committedContent } from "../../contract/content.ts";
import { requireRepo, selectedContent } from "../../contract/run/target.ts";
import { isExempt, judgeOutgoing, type Outgoing } from "../../contract/outgoing.ts";
import { remotesOf } from "../../contract/remote.ts";
import { appendEntry } from "../../ledger/append.ts";
import type { JudgedFinding } from "../../ledger/entry.ts";
import type { Project } from "../../ledger/project.ts";
import { redact } from "../../ledger/redact.ts";
import { readGrants } from "../../policy/grants.ts";
import { settingOf } from "../../policy/modes.ts";
import { type Command, UsageError } from "../command.ts";
import { projectPolicy } from "../policy.ts";
import { asText, printError } from "../terminal.ts";

export const command: Command = {
  words: "HOOK [ARGUMENT...]",
  details: "The hooks that `init --git` adds run this. It judges receipts, and runs no check.",
  examples: [["git-hook pre-commit", "judge what is staged"]],
  async run({ words: [hook, remote], project, cwd }) {
    if (hook !== "pre-commit" && hook !== "pre-push") {
      throw new UsageError(`There is no git hook "${hook ?? ""}" of gatekit's.`, "Use pre-commit or pre-push.");
    }
    const act = hook === "pre-commit" ? "commit" : "push", gate = `${act}-evidence`;
    const inForce = await projectPolicy(project), { policy } = inForce;
    const setting = settingOf({ id: gate, mode: "deny" }, inForce).mode;
    if (!policy.require[act]?.length || setting === "off") return true;
    const isPaused = Object.hasOwn(readGrants(project.store).pauses, gate);
    const mode = isPaused ? "observe" : setting === "ask" ? "deny" : setting;

    const outgoing: Outgoing[] = act === "commit"
      ? [{ act, content: selectedContent(project, { staged: true }) }]
      : pushed(project, remote, await new Response(Deno.stdin.readable).text());
    const results = await Promise.all(
      outgoing.map((one) => judgeOutgoing(one, policy, { project, tree: project, cwd })),
    );
    const findings = results.flatMap((one): JudgedFinding[] =>
      "cause" in one ? [{ gate, mode, cause: one.cause, next: one.next }] : []
    );
    const decision = !findings.length || mode === "observe" ? "pass" : mode;
    const facts = decision === "deny" ? [] : results.flatMap((one) => "fact" in one ? { gate, ...one.fact } : []);
    if (decision !== "pass") {
      printError(...findings.map(({ cause, next }) => asText(redact(`[${gate}] ${cause} ${next}`))));
    }
    await project.store.locked(() => appendEntry(project.store, { event: hook, cwd, decision, findings, facts }));
    return decision !== "deny";
  },
};

/** git gives a line for each ref: its name and id here, and its name and id on the remote. Zeros delete it. */
function pushed(project: Project, named: string | undefined, input: string): Outgoing[] {
  const repo = requireRepo(project);
  // The hook that the first release wrote does not pass the remote's name on.
  const remotes = remotesOf(repo), remote = named || (remotes.length === 1 ? remotes[0] : "");
  return input.split("\n").filter((line) => line.trim()).flatMap((line) => {
    const [id, ref, there] = line.trim().split(" ").slice(-3);
    const commit = /^0+$/.test(id) ? undefined : repo.history.peel(id, "commit");
    return commit && !isExempt(repo, ref, commit)
      ? {
        act: "push",
        content: committedContent(repo, commit),
        commit,
        ref,
        to: { remote, previous: /^0+$/.test(there) ? undefined : there },
      }
      : [];
  });
}
