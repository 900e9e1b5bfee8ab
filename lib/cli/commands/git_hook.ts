import { committedContent } from "../../contract/content.ts";
import { requireRepo, selectedContent } from "../../contract/run/target.ts";
import { isExempt, judgeOutgoing, type Outgoing } from "../../contract/outgoing.ts";
import { remotesOf } from "../../contract/remote.ts";
import { appendEntry } from "../../ledger/append.ts";
import type { Fact, JudgedFinding } from "../../ledger/entry.ts";
import type { Project } from "../../ledger/project.ts";
import { redact } from "../../ledger/redact.ts";
import { readGrants } from "../../policy/grants.ts";
import { settingOf } from "../../policy/modes.ts";
import type { PolicyInForce } from "../../policy/policy.ts";
import { type Command, UsageError } from "../command.ts";
import { projectPolicy } from "../policy.ts";
import { stagedDiff } from "../scan/diff.ts";
import { asLines } from "../scan/formats.ts";
import { judgeDiff } from "../scan/judge.ts";
import { trustingHead } from "../scan/policy.ts";
import { asText, printError } from "../terminal.ts";

export const command: Command = {
  words: "HOOK [ARGUMENT...]",
  details: "The hooks that `init --git` adds run this. It scans what is staged and judges receipts, and runs no check.",
  examples: [["git-hook pre-commit", "judge what is staged"]],
  async run({ words: [hook, remote], project, cwd }) {
    if (hook !== "pre-commit" && hook !== "pre-push") {
      throw new UsageError(`There is no git hook "${hook ?? ""}" of gatekit's.`, "Use pre-commit or pre-push.");
    }
    const inForce = await projectPolicy(project);
    const scanned = hook === "pre-commit" ? await scanStaged(project, inForce) : [];
    const evidence = await judgeReceipts(hook === "pre-commit" ? "commit" : "push", inForce, { project, cwd, remote });
    if (!evidence && !scanned.length) return true;

    const findings = [...scanned, ...evidence?.findings ?? []];
    const decision = (["deny", "warn"] as const).find((one) => findings.some(({ mode }) => mode === one)) ?? "pass";
    const facts = decision === "deny" ? [] : evidence?.facts ?? [];
    await project.store.locked(() => appendEntry(project.store, { event: hook, cwd, decision, findings, facts }));
    return decision !== "deny";
  },
};

/** Prints what `scan --staged` finds. */
async function scanStaged(project: Project, inForce: PolicyInForce): Promise<JudgedFinding[]> {
  const repo = requireRepo(project);
  const standard = { project, inForce: trustingHead(inForce, repo), isLocal: true, leavesToReceipts: true };
  const findings = await judgeDiff(stagedDiff(repo), standard);
  printError(...findings.flatMap(asLines));
  return findings.map(({ gate, level, cause, next }) => ({
    gate,
    mode: level === "error" ? "deny" : "warn",
    cause,
    next,
  }));
}

/** Prints what the receipts lack. Undefined when the policy asks for none. */
async function judgeReceipts(
  act: "commit" | "push",
  inForce: PolicyInForce,
  { project, cwd, remote }: { project: Project; cwd: string; remote?: string },
): Promise<{ findings: JudgedFinding[]; facts: Fact[] } | undefined> {
  const { policy } = inForce, gate = `${act}-evidence`;
  const setting = settingOf({ id: gate, mode: "deny" }, inForce).mode;
  if (!policy.require[act]?.length || setting === "off") return undefined;
  const isPaused = Object.hasOwn(readGrants(project.store).pauses, gate);
  const mode = isPaused ? "observe" : setting === "ask" ? "deny" : setting;

  const outgoing: Outgoing[] = act === "commit"
    ? [{ act, content: selectedContent(project, { staged: true }) }]
    : pushed(project, remote, await new Response(Deno.stdin.readable).text());
  const results = await Promise.all(outgoing.map((one) => judgeOutgoing(one, policy, { project, tree: project, cwd })));
  const findings = results.flatMap((one): JudgedFinding[] =>
    "cause" in one ? [{ gate, mode, cause: one.cause, next: one.next }] : []
  );
  if (mode !== "observe") {
    printError(...findings.map(({ cause, next }) => asText(redact(`[${gate}] ${cause} ${next}`))));
  }
  return { findings, facts: results.flatMap((one) => "fact" in one ? { gate, ...one.fact } : []) };
}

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
