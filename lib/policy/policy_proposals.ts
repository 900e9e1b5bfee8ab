import { sha256 } from "../base/hash.ts";
import { lineDiff } from "../base/line_diff.ts";
import { changedPins, pinTasks } from "../contract/pins.ts";
import { POLICY_FILE } from "../ledger/project.ts";
import type { Proposal, ProposalContext, ProposalSource } from "./proposal.ts";
import { putInForce } from "./record.ts";

/** An edited policy, or one that the hook adopted. `approve policy` and `approve gatekit.jsonc` name it. */
export const policyProposals: ProposalSource = {
  async waiting(context) {
    const { file, approved, sources } = context.inForce;
    return file === "pending" || (file === "current" && !approved && POLICY_FILE in sources)
      ? [await propose(context)]
      : [];
  },
  named: (words, context) =>
    words.length === 1 && ["policy", POLICY_FILE].includes(words[0].replace(/^\.\//, ""))
      ? propose(context)
      : undefined,
};

async function propose({ project, inForce, gates }: ProposalContext): Promise<Proposal> {
  const compiled = await (await import("./compile.ts")).compilePolicy(project.root, gates);
  // Nobody has read an adopted policy, so all of it is new.
  const before = inForce.approved ? inForce.sources : {};
  const details = [...new Set([...Object.keys(compiled.sources), ...Object.keys(before)])].flatMap((file) => {
    const diff = lineDiff(before[file] ?? "", compiled.sources[file] ?? "");
    return diff.length ? [`${file}:`, ...diff] : [];
  });
  // Approving a policy also accepts what its checks would run.
  const pins = await changedPins(project, compiled.policy);
  return {
    subject: ["policy"],
    title: POLICY_FILE in compiled.sources ? `Put ${POLICY_FILE} into force` : "Return to the default policy",
    details: [...details, ...pins],
    hash: await sha256(JSON.stringify([compiled.hash, pins])),
    async grant() {
      await pinTasks(project, compiled.policy);
      putInForce(project, compiled);
    },
  };
}
