import { GatekitError, unless } from "../../base/errors.ts";
import type { Gate, LazyGate } from "../../engine/gate.ts";
import type { LedgerEntry } from "../../ledger/entry.ts";
import type { Project } from "../../ledger/project.ts";
import { settingOf } from "../../policy/modes.ts";
import type { Policy, PolicyInForce } from "../../policy/policy.ts";
import { stops } from "../report/describe.ts";
import type { DraftFindings } from "./rejudge.ts";
import { modesUnder, verdictsByGate } from "./verdicts.ts";
import { type GateVerdict, VerdictCounts } from "./verdict_counts.ts";
import { lastChange, ruleReadsTree } from "./tree.ts";

/** The two policies to compare, and what is known of the gates. */
export interface Policies {
  project: Project;
  /** The gates that can object to a tool call. */
  gates: readonly (Gate | LazyGate)[];
  /** By gate id: the parts of a policy that it reads besides its own setting. */
  readers: Record<string, (keyof Policy)[]>;
  /** The ids of the gates that are known to judge by the files. Any other counts as one when it opens the repository. */
  treeGates: string[];
  draft: PolicyInForce;
  /** The policy that has judged the ledger's entries since its `since`, if there is one. */
  recordedUnder?: PolicyInForce;
}

/** What is known of how a call was recorded. */
interface Provenance {
  /** `recordedUnder` judged it, so only the changed gates judged it again. */
  isRecorded: boolean;
  /** Its input was cut or redacted. */
  partial: boolean;
}

const differs = (a: unknown, b: unknown) => JSON.stringify(a) !== JSON.stringify(b);

/** Sets what the draft makes of each call against what was recorded. */
export class Comparison {
  /** The gates that may judge differently under the draft. */
  readonly changed: Policies["gates"];
  readonly counts: VerdictCounts;
  newlyStopped = 0;
  noLongerStopped = 0;
  readonly #policies: Policies;
  readonly #modeNow: (id: string) => GateVerdict;
  readonly #modeThen: (id: string) => GateVerdict;
  #treeChangedAt: number | undefined;

  constructor(policies: Policies, limit: number) {
    const { gates, readers, draft, recordedUnder } = this.#policies = policies;
    const basis = (gate: Gate | LazyGate, under: PolicyInForce) => {
      const { mode, promoteAfter, options, rules } = settingOf(gate, under);
      const parts = readers[gate.id]?.map((key) => under.policy[key]);
      return [mode, promoteAfter, options, rules, under.policy.unattended, parts];
    };
    this.changed = gates.filter((gate) => !recordedUnder || differs(basis(gate, recordedUnder), basis(gate, draft)));
    this.#modeNow = modesUnder(draft, gates);
    this.#modeThen = modesUnder(recordedUnder ?? draft, gates);
    const named = [
      ...draft.policy.rules,
      ...this.changed.filter(({ id }) => id in draft.policy.gates && id !== "rules"),
    ];
    this.counts = new VerdictCounts(named.map(({ id }) => id).filter((id) => this.#modeNow(id) !== "pass"), limit);
  }

  /** Counts one call, and gives whether the draft lets it run. */
  add(entry: LedgerEntry, drafted: DraftFindings, { isRecorded, partial }: Provenance): boolean {
    const before = verdictsByGate(entry.findings ?? [], (id) => isRecorded ? this.#modeThen(id) : "deny");
    const after = verdictsByGate(drafted.findings, this.#modeNow);
    for (const [id, recorded] of before) {
      const mode = this.#modeNow(id);
      if (isRecorded && !this.#isChanged(id)) after.set(id, recorded);
      else if (partial && !after.has(id) && mode !== "pass") {
        // What it objected to may lie in the part that is gone.
        after.set(id, mode === this.#modeThen(id) ? recorded : { ...recorded, verdict: mode });
      }
    }
    for (const id of new Set([...before.keys(), ...after.keys()])) {
      const [was, now] = [before, after].map((side) => side.get(id)?.verdict ?? "pass");
      // Between two modes, or for a gate that is now off, the policy alone decides.
      const isOpen = was !== now && (was === "pass" || (now === "pass" && this.#modeNow(id) !== "pass"));
      const treeChanged = isOpen && this.#restsOnChangedTree(id, entry, drafted);
      this.counts.add(id, entry, { was, now, cause: (after.get(id) ?? before.get(id))!.cause, treeChanged, partial });
    }
    const [wasStopped, isStopped] = [before, after].map((side) => side.values().some(({ verdict }) => stops(verdict)));
    if (wasStopped !== isStopped) this[isStopped ? "newlyStopped" : "noLongerStopped"]++;
    return !after.values().some(({ verdict }) => verdict === "deny");
  }

  /** A finding that no gate owns is a rule's. */
  #isChanged(id: string): boolean {
    const carrier = this.#policies.gates.some((gate) => gate.id === id) ? id : "rules";
    return this.changed.some((gate) => gate.id === carrier);
  }

  #restsOnChangedTree(id: string, { time }: LedgerEntry, { files, readRepo }: DraftFindings): boolean {
    const { project, draft, treeGates } = this.#policies;
    const readsTree = files?.expanded || readRepo.includes(id) || treeGates.includes(id) ||
      ruleReadsTree(id, draft.policy);
    if (!readsTree) return false;
    // What cannot be read may have changed.
    this.#treeChangedAt ??= unless(GatekitError, () => lastChange(project, Object.keys(draft.sources))) ?? Infinity;
    return Date.parse(time) < Math.max(files?.changed ?? 0, this.#treeChangedAt);
  }
}
