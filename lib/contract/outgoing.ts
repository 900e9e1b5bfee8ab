import { listed } from "../base/words.ts";
import type { Repo } from "../git/repo.ts";
import type { Fact } from "../ledger/entry.ts";
import { adviseOn, describeUnmet, type Reader } from "./advice.ts";
import { neededFor } from "./affected.ts";
import { type Content, stagedContent, workingContent } from "./content.ts";
import { sameInputs } from "./inputs.ts";
import { type CheckStatus, checkStatus } from "./check_status.ts";
import { withPackages } from "./packages.ts";
import type { Contract, Requirement } from "./policy.ts";
import type { Destination } from "./remote.ts";

/** Content that is about to be committed or pushed. */
export interface Outgoing {
  act: "commit" | "push";
  content: Content;
  /** The id of the commit that holds it, when there is one already. */
  commit?: string;
  /** The ref that a push sets. */
  ref?: string;
  /** Where a push goes. */
  to?: Destination;
  /** Those of these checks that a `verify` earlier in the same call must pass on this content, or the act does not happen. */
  promisedOf?(checks: string[], policy: Contract): Promise<string[]>;
}

/** Judges a commit or a push: an objection, or the evidence on which it goes through. Gates and git hooks both use it. */
export async function judgeOutgoing(
  outgoing: Outgoing,
  written: Contract,
  reader: Reader,
): Promise<{ cause: string; next: string; curable: boolean } | { fact: Omit<Fact, "gate"> }> {
  const { act, content, commit, ref, to } = outgoing;
  const policy = await withPackages(reader.tree, written, content);
  const needed = await neededFor(act, reader.tree, policy, content, { to });
  const promised = await outgoing.promisedOf?.(needed.map(({ check }) => check), policy) ?? [];
  const required = needed.filter(({ check }) => !promised.includes(check));
  const statuses = await Promise.all(required.map((one) => checkStatus(reader.tree, policy, one, content)));
  const unmet = statuses.filter(({ state }) => state !== "fresh");
  const subject = act === "push"
    ? `The push of ${content.label}${ref ? ` to ${ref.replace(/^refs\/\w+\//, "")}` : ""}`
    : "The commit";
  if (unmet.length) {
    return {
      cause: `${subject} is not verified. ${describeUnmet(unmet)}`,
      next: await remedy(outgoing, needed, unmet, policy, reader),
      curable: true,
    };
  }
  const checks = statuses.map(({ check, state, fingerprint, receipt }) => {
    const { at, ms, definition: { run }, tests, findings } = receipt!;
    return { check, state, finished: new Date(at).toISOString(), ms, run, fingerprint, tests, findings };
  });
  const names = [...statuses.map(({ check }) => check), ...promised];
  return {
    fact: {
      kind: "evidence",
      summary: names.length ? `${subject} rests on ${listed(names, 10)}` : `${subject} changes the inputs of no check`,
      data: { for: act, commit, ref, checks, promised, unaffected: policy.require[act]!.length - needed.length },
    },
  };
}

async function remedy(
  { act, content, commit }: Outgoing,
  needed: Requirement[],
  unmet: CheckStatus[],
  policy: Contract,
  reader: Reader,
): Promise<string> {
  const equals = (other: Content) =>
    unmet.every(({ check }) => sameInputs(policy.checks[check], policy, content, other));
  const working = workingContent(reader.tree, content.repo?.options.deadline), isOnDisk = equals(working);
  // `--for` knows only where a plain push goes, and on disk it sees what is not committed too.
  const byFor = await neededFor(act, reader.tree, policy, isOnDisk ? working : content);
  const names = byFor.length === needed.length && byFor.every((one) => needed.includes(one))
    ? ["--for", act]
    : unmet.map(({ check }) => check);
  const advise = (...flags: string[]) => adviseOn(unmet, ["verify", ...names, ...flags], reader);
  if (isOnDisk) return advise();
  if (commit) {
    const isHead = commit === working.commit;
    const why = isHead ? "The working tree differs from that commit, and what is not committed is not pushed. " : "";
    return why + advise("--rev", isHead ? "HEAD" : commit.slice(0, 12));
  }
  if (equals(stagedContent(working.repo!))) {
    return `What is staged differs from the working tree. ${advise("--staged")}`;
  }
  const steps = act === "commit" ? "Edit and stage" : "Edit and commit";
  return `Its content would differ from what is on disk now. ${steps} in a call of its own. ${
    act === "commit" ? advise("--staged") : advise("--rev", "HEAD")
  }`;
}

/** Notes are no content of the project, and a tag on a commit that the remote's branches already have sends none. */
export function isExempt(repo: Repo, ref: string, commit: string): boolean {
  if (ref.startsWith("refs/notes/")) return true;
  return ref.startsWith("refs/tags/") && !repo.history.only([commit], repo.refs.list("refs/remotes/").values()).length;
}
