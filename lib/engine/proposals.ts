import { GatekitError } from "../base/errors.ts";
import { contractProposals } from "../policy/check_proposals.ts";
import type { Fact } from "../ledger/entry.ts";
import { pipelineProposals } from "../policy/pipeline_proposals.ts";
import { callProposals, pauseProposals } from "../policy/exception_proposals.ts";
import { policyProposals } from "../policy/policy_proposals.ts";
import type { Proposal, ProposalContext, ProposalSource } from "../policy/proposal.ts";

const SOURCES: ProposalSource[] = [
  policyProposals,
  pauseProposals,
  pipelineProposals,
  callProposals,
  contractProposals,
];

/** Everything that waits for a person. */
export async function waitingProposals(context: ProposalContext): Promise<Proposal[]> {
  return (await Promise.all(SOURCES.map((source) => source.waiting(context)))).flat();
}

/** What `approve ...words` stands for. With no words, that is all that waits. */
export async function findProposals(words: string[], context: ProposalContext): Promise<Proposal[]> {
  // Naming a broken policy reports its faults.
  if (!words.length) {
    return context.inForce.file === "broken" ? findProposals(["policy"], context) : waitingProposals(context);
  }
  for (const source of SOURCES) {
    const proposal = await source.named(words, context);
    if (proposal) return [proposal];
  }
  throw new GatekitError(
    `"${words.join(" ")}" names nothing that can be approved.`,
    "`gatekit approve --help` lists what can be.",
  );
}

/** The ledger's record of a grant. */
export function grantFact({ title, subject, hash }: Proposal, where: "terminal" | "dialog"): Omit<Fact, "gate"> {
  return { kind: "approval", summary: title, data: { subject: subject.join(" "), hash, where } };
}
