import { sha256 } from "../base/hash.ts";
import { counted } from "../base/words.ts";
import { recordedStatus } from "../contract/check_status.ts";
import { committedContent, type Content, stagedContent } from "../contract/content.ts";
import { acceptWeakenings, weakeningKey } from "../contract/weakened/accepted.ts";
import { weakeningsOf } from "../contract/weakened/hold.ts";
import type { Project } from "../ledger/project.ts";
import { describeWeakening, type Weakening } from "../weakening/finding.ts";
import type { Policy } from "./policy.ts";
import type { Proposal } from "./proposal.ts";

/**
 * The proposal to accept what weakens a check. Where the same change has led to `other`, as a skipped test also lowers
 * the baseline, the two are one, so that the person is asked once.
 */
export async function withWeakenings(
  project: Project,
  policy: Policy,
  name: string,
  working: Content,
  other?: Proposal,
): Promise<Proposal | undefined> {
  if (other?.subject[0] === "failures") return other;
  const isTask = other?.subject[0] === "task";
  const found = isTask
    ? (await weakeningsOf(project, policy, { check: name }, working))
      .filter(({ kind, path }) => kind === "setting" && other!.details.some((line) => line.startsWith(`${path}:`)))
    : await holdingBack(project, policy, name, working);
  if (!found.length) return other;
  return {
    subject: other?.subject ?? ["tests", name],
    title: other?.title ?? `Accept ${counted(found.length, "weakening")} of the check "${name}"`,
    details: [...other?.details ?? [], ...found.map(describeWeakening)],
    hash: await sha256(JSON.stringify([other?.hash, name, found.map(weakeningKey)])),
    async grant() {
      await other?.grant();
      acceptWeakenings(project, found);
    },
  };
}

/** What holds back a run that passed: on the files on disk, or else on what would be committed or pushed. */
async function holdingBack(project: Project, policy: Policy, name: string, working: Content): Promise<Weakening[]> {
  const { repo, commit } = working;
  const stored = repo ? [stagedContent(repo), ...commit ? [committedContent(repo, commit)] : []] : [];
  for (const content of [working, ...stored]) {
    const { receipt } = await recordedStatus(project, policy, { check: name }, content);
    const hasPassed = receipt?.verdict === "pass" || receipt?.waiver?.kind === "tests";
    const found = hasPassed ? await weakeningsOf(project, policy, receipt!, content) : [];
    if (found.length) return found;
    // A commit whose weakening is put back on disk needs another commit, and no approval.
    if (content === working && hasPassed) break;
  }
  return [];
}
