import type { Project } from "../ledger/project.ts";
import type { GateInfo } from "./gate_info.ts";
import type { PolicyInForce } from "./policy.ts";

/** Something that only a person can grant: at a terminal with `approve`, or in the host's dialog after `request`. */
export interface Proposal {
  /** The words after `approve` that name it. */
  subject: string[];
  /** What a yes would do, as one line: `Put the edited gatekit.jsonc into force`. */
  title: string;
  /** What the person should read first. It may be the agent's text, and is shown as text. */
  details: string[];
  /** Stands for exactly what would be granted. A grant is dropped if this changes while the person decides. */
  hash: string;
  /** Grants it. Runs under the store's lock, and perhaps in the hook, so it may write only to `.gatekit/`. */
  grant(): void | Promise<void>;
}

/** What a kind of proposal is worked out from. It may be in the hook, where no program can run. */
export interface ProposalContext {
  project: Project;
  inForce: PolicyInForce;
  gates: readonly GateInfo[];
  /** The directory from which the person or agent names files. */
  cwd: string;
}

/** One kind of thing that can be approved. */
export interface ProposalSource {
  /** What waits for a person now. */
  waiting(context: ProposalContext): Proposal[] | Promise<Proposal[]>;
  /** What `approve ...words` means. Undefined when the words are of another kind; throws when they are wrong. */
  named(words: string[], context: ProposalContext): Proposal | undefined | Promise<Proposal | undefined>;
}
