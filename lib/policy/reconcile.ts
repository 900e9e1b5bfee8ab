// Decides which policy holds when the stored one is missing, or is not the file on disk.
import { explain, GatekitError } from "../base/errors.ts";
import { decodeText } from "../base/files.ts";
import { sha256 } from "../base/hash.ts";
import { currentBranch } from "../git/locate.ts";
import { cliCommand } from "../ledger/launcher.ts";
import type { Project } from "../ledger/project.ts";
import type { LoadGates, PolicyInForce } from "./in_force.ts";
import { type CompiledPolicy, DEFAULT_POLICY, POLICY_FILE, type StoredPolicy } from "./policy.ts";
import { recordedPolicy } from "./record.ts";
import { readSource } from "./sources.ts";

/** `trouble` is why `.gatekit/` could not be read, in which case nothing may be written there. */
export async function reconcile(
  project: Project,
  loadGates: LoadGates,
  stored: StoredPolicy | undefined,
  trouble?: unknown,
): Promise<PolicyInForce> {
  const notices = trouble ? [explain(trouble)] : [];
  const result = (found: StoredPolicy, file: PolicyInForce["file"], notice?: string): PolicyInForce => ({
    ...found,
    policy: { ...DEFAULT_POLICY, ...found.policy },
    file,
    notices: notice ? [...notices, notice] : notices,
    unsaved: !trouble && found !== stored,
  });
  const recorded = (hash?: string) => {
    try {
      return recordedPolicy(project, hash);
    } catch (error) {
      notices.push(explain(error));
    }
  };
  const latest = recorded();
  const standing = stored?.approved ? stored : latest ?? stored;
  const approve = `\`${cliCommand(project, ["approve"])}\``;

  let onDisk: CompiledPolicy;
  try {
    onDisk = await compileFile(project, loadGates);
  } catch (error) {
    if (!(error instanceof GatekitError)) throw error;
    const holds = standing?.approved
      ? "The approved policy stays"
      : `The ${standing ? "adopted policy stays" : "defaults stay"}`;
    const notice = `${error.message}\n${holds} in force. Correct the file, then run ${approve}.`;
    // Defaults that were stored would make the corrected file a pending edit, though nothing was adopted yet.
    return standing
      ? result(standing, "broken", notice)
      : { ...result(adopt(await defaults()), "broken", notice), unsaved: false };
  }

  if (standing?.hash === onDisk.hash) return result(standing, "current");
  const earlier = recorded(onDisk.hash);
  if (earlier && await mayReturn(project, earlier, standing, latest)) return result(earlier, "current");
  if (standing) {
    const change = POLICY_FILE in onDisk.sources ? "has changed" : "is gone";
    const holds = standing.approved ? "approved" : "adopted";
    return result(
      standing,
      "pending",
      `${POLICY_FILE} ${change}. The ${holds} policy stays in force until you run ${approve}.`,
    );
  }
  if (!(POLICY_FILE in onDisk.sources)) return result(adopt(onDisk), "current");
  const notice =
    `Adopted ${POLICY_FILE} as it was found. The default gates keep their full strength until you run ${approve}.`;
  return result(adopt(onDisk), "current", notice);
}

async function defaults(): Promise<CompiledPolicy> {
  return { sources: {}, hash: await sha256("[]"), policy: DEFAULT_POLICY };
}

async function compileFile(project: Project, loadGates: LoadGates): Promise<CompiledPolicy> {
  if (readSource(project.root, POLICY_FILE) === undefined) return defaults();
  const [{ compilePolicy }, gates] = await Promise.all([import("./compile.ts"), loadGates()]);
  return compilePolicy(project.root, gates);
}

function adopt(compiled: CompiledPolicy): StoredPolicy {
  return { ...compiled, approved: false, since: new Date().toISOString(), replacedOn: [] };
}

/**
 * The latest approval always holds. An earlier one returns with a branch that has it committed, but not by an edit
 * that puts the old text back, and never on a branch where a person replaced it.
 */
async function mayReturn(
  project: Project,
  earlier: StoredPolicy,
  standing: StoredPolicy | undefined,
  latest: StoredPolicy | undefined,
): Promise<boolean> {
  // An approval given in the host's dialog is only in `.gatekit/` until the CLI next runs.
  const isUnrecorded = standing?.approved && !recordedPolicy(project, standing.hash);
  if (isUnrecorded) return false;
  if (earlier.hash === latest?.hash) return true;
  const branch = currentBranch(project.git!) ?? "HEAD";
  if (!(POLICY_FILE in earlier.sources) || earlier.replacedOn.includes(branch)) return false;
  const { Repo } = await import("../git/repo.ts");
  let bytes: Uint8Array | undefined;
  try {
    bytes = new Repo(project.git!).readFile("HEAD", POLICY_FILE);
  } catch (error) {
    // Unless git shows that the file is committed, it counts as an edit.
    if (!(error instanceof GatekitError)) throw error;
  }
  return bytes !== undefined && decodeText(bytes).replace(/\r\n?/g, "\n") === earlier.sources[POLICY_FILE];
}
