// What people approved, by hash, in git's common directory. It outlives `.gatekit/` and serves every worktree.
import { GatekitError, unless } from "../base/errors.ts";
import { currentBranch } from "../git/refs.ts";
import { type Project, sharedStore } from "../ledger/project.ts";
import type { Format } from "../ledger/store.ts";
import { filesIn, KEPT, removeFiles, tidy } from "../ledger/tidy.ts";
import { POLICY_FORMAT } from "./in_force.ts";
import type { CompiledPolicy, PolicyInForce, StoredPolicy } from "./policy.ts";
import { isReformatted } from "./same_text.ts";

const LATEST_FORMAT: Format<{ hash: string }> = { version: 1, accepts: ({ hash }) => /^[0-9a-f]{64}$/.test(`${hash}`) };

/** The approved policy with this hash, or without one the policy that was approved last. */
export function recordedPolicy(project: Project, hash?: string): StoredPolicy | undefined {
  const shared = sharedStore(project);
  hash ??= shared?.read("latest.json", LATEST_FORMAT)?.hash;
  const found = hash ? shared?.read(`policies/${hash}.json`, POLICY_FORMAT) : undefined;
  project.store.problems.push(...shared?.problems ?? []);
  return found;
}

/** The hash of the approved policy that these texts are a reformatting of, if there is one. */
export async function recordedAlike(project: Project, sources: Record<string, string>): Promise<string | undefined> {
  const shared = sharedStore(project);
  for (const { name } of shared ? filesIn(shared, "policies/").sort((a, b) => b.at - a.at) : []) {
    const found = name.endsWith(".json") ? unless(GatekitError, () => shared!.read(name, POLICY_FORMAT)) : undefined;
    if (found && await isReformatted(found.sources, sources)) return found.hash;
  }
}

/** Puts a policy that a person approved into force in this tree. The caller holds the store's lock. */
export function putInForce(project: Project, compiled: CompiledPolicy): StoredPolicy {
  // A clock that was set back must not make this approval look older than the one that it replaces.
  const since = new Date(Math.max(Date.now(), Date.parse(recordedPolicy(project)?.since ?? "") + 1 || 0));
  const stored = { ...compiled, approved: true, since: since.toISOString(), replacedOn: [] };
  project.store.write("policy.json", POLICY_FORMAT, stored);
  // No session ever starts in the personal policy's folder.
  if (!project.git) tidy(project.store);
  return stored;
}

/** Copies an approval into git's common directory, unless it is there already. Only the CLI can. */
export function recordApproval(project: Project, inForce: StoredPolicy & Pick<PolicyInForce, "layers">): void {
  const { sources, hash, compiledBy, approved, since } = inForce;
  const policy = inForce.layers?.project ?? inForce.policy;
  const shared = sharedStore(project, { readOnly: false });
  if (!shared || !approved) return;
  const latest = recordedPolicy(project);
  if (latest && (recordedPolicy(project, hash)?.since ?? "") >= since) return;
  if (latest && latest.hash !== hash) {
    const replacedOn = [...new Set([...latest.replacedOn, currentBranch(project.git!) ?? "HEAD"])];
    shared.write(`policies/${latest.hash}.json`, POLICY_FORMAT, { ...latest, replacedOn });
  }
  const approval: StoredPolicy = { sources, hash, policy, compiledBy, approved, since, replacedOn: [] };
  shared.write(`policies/${hash}.json`, POLICY_FORMAT, approval);
  shared.write("latest.json", LATEST_FORMAT, { hash });
  const others = filesIn(shared, "policies/").filter(({ name }) => !name.includes(hash));
  removeFiles(shared, others.sort((a, b) => b.at - a.at).slice(KEPT.policies - 1));
  tidy(shared);
}
