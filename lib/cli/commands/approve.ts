import { GatekitError } from "../../base/errors.ts";
import { mirrorRecords } from "../../contract/record.ts";
import { findProposals, grantFact } from "../../engine/proposals.ts";
import { loadHosts } from "../../hosts/registry.ts";
import { worktreesWith } from "../../journal/worktrees.ts";
import { appendEntry } from "../../ledger/append.ts";
import { cliCommand } from "../../ledger/launcher.ts";
import { stoppedCall } from "../../policy/exception_proposals.ts";
import type { Proposal, ProposalContext } from "../../policy/proposal.ts";
import type { CliCall, Command } from "../command.ts";
import { projectGates, projectPolicy, requirePersonal } from "../policy.ts";
import { asLine, asText, confirm, isInteractive, mark, print, style } from "../terminal.ts";

export const command: Command = {
  words: "[WHAT...]",
  details: "It shows each thing and asks. It needs a person at a terminal, and refuses in an agent's environment.",
  flags: { user: { description: "Approve your personal policy, not the project's." } },
  examples: [
    ["approve", "go through all that waits, such as an edited policy"],
    ["approve 3fa9c2d1", "allow one stopped call, once, by the code in its message"],
    ["approve pause lost-work 30m", "only record a gate's findings for a while"],
    ["approve resume lost-work", "end that pause"],
    ["approve docs/plan.md", "bind a plan by its hash"],
    ["approve task test", "accept that the check `test` now runs something else"],
    ["approve tests test", "accept that it has fewer or weaker tests, or looser settings"],
    ["approve failures test", "accept its present failures, by name"],
    ["approve abandon notes", "end a pipeline's run"],
  ],
  async run(given) {
    await requirePerson(given);
    const call = given.has("user") ? { ...given, project: requirePersonal(given.project) } : inTreeOfCall(given);
    const seen = new Set<string>();
    let allGranted = true;
    // A grant can change what else waits, so the list is made anew after each answer.
    for (;;) {
      const proposal = (await findProposals(call.words, await contextOf(call))).find(({ hash }) => !seen.has(hash));
      if (!proposal) break;
      seen.add(proposal.hash);
      print("", style.bold(asLine(proposal.title)), ...proposal.details.map(coloured), "");
      if (confirm("Approve?")) await grant(proposal, call);
      else {
        allGranted = false;
        print("Not approved. Nothing has changed.");
      }
      if (call.words.length) break;
    }
    if (!seen.size) print("Nothing waits for approval.");
    return allGranted;
  },
};

async function requirePerson({ project, words }: CliCall): Promise<void> {
  const next = `Run \`${cliCommand(project, ["approve", ...words])}\` in a terminal of your own.`;
  const marks = ["AI_AGENT", ...(await loadHosts()).flatMap(({ environmentMarks = [] }) => environmentMarks)];
  const marker = marks.find((name) => Deno.env.get(name));
  if (marker) {
    throw new GatekitError(`Only a person can approve, and ${marker} marks this as an agent's environment.`, next);
  }
  if (!isInteractive()) throw new GatekitError("Only a person can approve, and this is not a terminal.", next);
}

/** The person's terminal is seldom in the worktree that a host made for its agent. */
function inTreeOfCall(call: CliCall): CliCall {
  const project = worktreesWith(call.project, ".gatekit").find(({ store }) => stoppedCall(call.words, store));
  return project ? { ...call, project } : call;
}

async function contextOf({ project, cwd }: CliCall): Promise<ProposalContext> {
  return { project, cwd, inForce: await projectPolicy(project), gates: await projectGates(project) };
}

function coloured(line: string): string {
  const paint = line.startsWith("+ ") ? style.green : line.startsWith("- ") ? style.red : String;
  return `  ${paint(asText(line).replaceAll("\n", "\n    "))}`;
}

async function grant(shown: Proposal, call: CliCall): Promise<void> {
  const { store } = call.project;
  const [now] = await findProposals(shown.subject, await contextOf(call));
  if (now.hash !== shown.hash) throw new GatekitError("It changed while you were reading.", "Run approve again.");
  await store.locked(async () => {
    await shown.grant();
    mirrorRecords(call.project);
    const facts = [{ gate: "approve", ...grantFact(shown, "terminal") }];
    appendEntry(store, { event: "approve", decision: "pass", facts });
  });
  // Loading the policy also copies an approval into git's common directory.
  await projectPolicy(call.project);
  print(`${mark.good} Approved.`);
}
