// The policy by which a scan judges, and what it says of a change to that policy.
import type { FileChange } from "../../base/change.ts";
import { GatekitError } from "../../base/errors.ts";
import { decodeText } from "../../base/files.ts";
import { changedMiddle } from "../../base/hunk.ts";
import { relativeTo } from "../../base/path.ts";
import type { Repo } from "../../git/repo.ts";
import { POLICY_FILE, type Project } from "../../ledger/project.ts";
import { asIfApproved, compilePolicy } from "../../policy/compile.ts";
import type { CompiledPolicy, PolicyInForce } from "../../policy/policy.ts";
import { PolicyError, problemLine } from "../../policy/problems.ts";
import { projectGates } from "../policy.ts";
import type { ScanFinding } from "./judge.ts";

function readerAt(repo: Repo, commit: string): (file: string) => string | undefined {
  return (file) => {
    const bytes = repo.readFile(commit, file);
    return bytes && decodeText(bytes).replace(/\r\n?/g, "\n");
  };
}

/** The policy that a commit holds, or the defaults. Throws a PolicyError. */
async function policyAt(project: Project, repo: Repo, commit: string): Promise<CompiledPolicy> {
  return compilePolicy(repo.root, await projectGates(project), { read: readerAt(repo, commit) });
}

/** A base's policy, which the branch that is judged cannot change. */
export async function basePolicy(project: Project, repo: Repo, ref: string, base: string): Promise<PolicyInForce> {
  try {
    return asIfApproved(await policyAt(project, repo, base));
  } catch (error) {
    if (!(error instanceof PolicyError)) throw error;
    throw new GatekitError(
      `The policy of ${ref} cannot be used, so nothing was scanned.\n${error.problems.map(problemLine).join("\n")}`,
      "Correct it there, or update gatekit if a newer one wrote it.",
    );
  }
}

/** A teammate who has approved nothing is held to the policy as it is committed, with its exceptions. */
export function trustingHead(inForce: PolicyInForce, repo: Repo): PolicyInForce {
  const read = readerAt(repo, "HEAD");
  const isCommitted = () => Object.entries(inForce.sources).every(([file, text]) => read(file) === text);
  return inForce.approved || !isCommitted() ? inForce : { ...inForce, approved: true };
}

/** A warning for each file of the policy that a branch changes, and an error where the result cannot be used. */
export async function policyFindings(
  project: Project,
  repo: Repo,
  { sources }: CompiledPolicy,
  changes: FileChange[],
): Promise<ScanFinding[]> {
  const findings: ScanFinding[] = [], gate = "policy";
  for (const change of changes) {
    const path = relativeTo(repo.root, change.path);
    if (path !== POLICY_FILE && !Object.hasOwn(sources, path)) continue;
    const [before, after] = [await change.before?.text(), await change.after?.text()].map((text) => text?.split("\n"));
    findings.push({
      gate,
      level: "warning",
      path,
      line: after && Math.min(changedMiddle(before ?? [], after).newStart + 1, after.length),
      cause: `This ${after ? "changes" : "deletes"} the policy. The branch was judged by the policy of its base.`,
      next: "Have a person review the change.",
    });
  }
  try {
    if (findings.length) await policyAt(project, repo, "HEAD");
  } catch (error) {
    if (!(error instanceof PolicyError)) throw error;
    for (const { file: path, line, message: cause } of error.problems) {
      findings.push({ gate, level: "error", path, line, cause, next: "Once merged, the policy could not be used." });
    }
  }
  return findings;
}
