import { isRecord } from "../../base/json.ts";
import type { Fact, LedgerEntry } from "../../ledger/entry.ts";
import { actionsOf } from "../../simulate/actions_of.ts";
import { counted } from "../../base/words.ts";
import { stops } from "./describe.ts";
import { type CallOutcome, clipped, type ShownEntry, shownEntry } from "./shown_entry.ts";

/** What one pushed commit rested on. */
export interface Evidence {
  summary: string;
  commit?: string;
  /** Each receipt: its check, when the check ended, and what it counted. */
  checks: { check: string; at?: string; details: string }[];
}

/** A push that went ahead. With no `evidence`, no check was required of it. */
export interface Push extends ShownEntry {
  evidence: Evidence[];
}

const MAX_PUSHES = 50;
/** How many different commands are analysed to tell a push from a mention of one. */
const MAX_ANALYSED = 300;

const isPushEvidence = ({ kind, data }: Fact) => kind === "evidence" && data?.for !== "commit";

/** Collects the latest pushes from entries that come newest first. */
export class Pushes {
  /** Newest first. */
  readonly latest: Push[] = [];
  /** There were earlier pushes, or earlier commands that may have been. */
  more = false;
  readonly #pushing = new Map<string, boolean>();

  constructor(private readonly root: string) {}

  /** Whether `add` has anything to do. It is far cheaper. */
  concerns({ decision, facts, tool }: LedgerEntry, ending: CallOutcome): boolean {
    if (stops(decision) && !ending) return false;
    const command = tool?.input?.command;
    return Boolean(facts?.some(isPushEvidence)) ||
      (!this.more && typeof command === "string" && /\bpush\b/.test(command) && this.#pushing.get(command) !== false);
  }

  async add(entry: LedgerEntry, ending: CallOutcome): Promise<void> {
    const evidence = entry.facts?.filter(isPushEvidence) ?? [];
    if (!evidence.length && !await this.#isPush(entry)) return;
    if (this.latest.length === MAX_PUSHES) this.more = true;
    else this.latest.push({ ...shownEntry(entry, ending, this.root), evidence: evidence.map(evidenceOf) });
  }

  async #isPush({ tool, cwd = this.root }: LedgerEntry): Promise<boolean> {
    const command = tool!.input!.command as string;
    if (this.#pushing.has(command)) return this.#pushing.get(command)!;
    if (this.#pushing.size === MAX_ANALYSED) this.more = true;
    const actions = await actionsOf(command, { cwd, shell: tool!.name === "PowerShell" ? "powershell" : "bash" });
    const pushes = tool!.name !== "apply_patch" &&
      actions.some(({ git }) => git?.name === "push" && !("--dry-run" in git.options));
    this.#pushing.set(command, pushes);
    return pushes;
  }
}

function evidenceOf({ summary, data }: Fact): Evidence {
  const checks = (Array.isArray(data?.checks) ? data.checks : []).filter(isRecord).map(receiptOf);
  return { summary: clipped(summary), commit: typeof data?.commit === "string" ? data.commit : undefined, checks };
}

function receiptOf({ check, finished, tests, findings }: Record<string, unknown>): Evidence["checks"][number] {
  const { passed, ...others } = isRecord(tests) ? tests : {} as Record<string, unknown>;
  const counts = Object.entries({ ...others, ...isRecord(findings) && findings }).filter(([, count]) => count);
  const details = [
    ...typeof passed === "number" ? [counted(passed, "test")] : [],
    ...counts.map(([kind, count]) => `${count} ${kind}`),
  ];
  return { check: String(check), at: new Date(finished as string).toJSON() ?? undefined, details: details.join(", ") };
}
