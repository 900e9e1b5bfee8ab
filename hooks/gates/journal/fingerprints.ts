import { lstat, readSmallText } from "../../../lib/base/files.ts";
import { fnv1a } from "../../../lib/base/hash.ts";
import { isWithin } from "../../../lib/base/path.ts";
import type { EventContext } from "../../../lib/engine/gate.ts";
import { hostOf } from "../../../lib/hosts/registry.ts";
import { readGrants } from "../../../lib/policy/grants.ts";
import { envFiles } from "../../../lib/secrets/screen.ts";

/** A short stand-in for the content of each protected file that exists, by absolute path. */
export type Fingerprints = Record<string, string>;

/** Of a larger file only the size and the time of its last change are taken. */
const MAX_HASHED = 64_000;
/** A host adds such a permission by itself when the person answers "do not ask again". */
const NARROW_PERMISSION = /^\w+\([^*]|^mcp__|^Web\w+$/;

/** Notes the host's wiring, git's hooks, the policy in force, the grants and env files. Most lie outside the journal's sight. */
export async function fingerprints(context: EventContext, earlier: Fingerprints = {}): Promise<Fingerprints> {
  const { project, inForce } = context, prints: Fingerprints = {};
  for (const path of await guardFiles(context)) {
    const info = lstat(path);
    if (!info) continue;
    const text = readSmallText(path, MAX_HASHED), runs = (info.mode ?? 0) & 0o100;
    const content = text !== undefined && path.endsWith("/settings.local.json") ? withoutAnswers(text) : text;
    prints[path] = `${runs}:${content === undefined ? stamp(info) : hash(content)}`;
  }
  for (const [path, text] of envFiles(context, [project.root])) {
    if (!/example|sample|template/.test(path.slice(project.root.length))) prints[path] = hash(text);
  }
  // Hashing a large policy is slow, so that is done only when this hook is about to store it anew.
  const policyFile = `${project.store.dir}/policy.json`;
  prints[policyFile] = inForce.save || earlier[policyFile]?.startsWith("=")
    ? `=${hash(JSON.stringify([inForce.policy, inForce.approved]))}`
    : stamp(lstat(policyFile));
  // A grant is used up or runs out by itself, so each has a print of its own and only new ones count.
  const { calls, pauses } = readGrants(project.store);
  for (const [name, grant] of Object.entries({ ...calls, ...pauses })) {
    prints[`${project.store.dir}/grants.json#${name}`] = hash(JSON.stringify(grant));
  }
  return prints;
}

/** The settings through which this host runs the hook, the hook's own script, and git's hooks. */
async function guardFiles({ event, project: { root, home, git } }: EventContext): Promise<string[]> {
  const { files } = (await hostOf(event)).wiring;
  const script = decodeURIComponent(Deno.mainModule).replace(/^file:\/\/(\/(?=\w:))?/, "");
  return [
    ...[...new Set([files.local, files.shared, files.legacy ?? files.local])].map((name) => `${root}/${name}`),
    ...home ? [`${home}/${files.user}`] : [],
    ...isWithin(root, script) ? [script] : [],
    ...git ? ["pre-commit", "commit-msg", "pre-push"].map((name) => `${git.commonDir}/hooks/${name}`) : [],
  ];
}

function stamp(info?: Deno.FileInfo): string {
  return `${info?.size}:${info?.mtime?.getTime()}`;
}

/** Tells an accident or a shortcut, and with 32 bits to the 53 of `quickHash` gives no secret away. */
function hash(text: string): string {
  return (fnv1a(text) >>> 0).toString(36);
}

function withoutAnswers(text: string): string {
  try {
    const { permissions: { allow = [], ...others } = {}, ...settings } = JSON.parse(text);
    return JSON.stringify([settings, others, allow.filter((rule: string) => !NARROW_PERMISSION.test(rule))]);
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof TypeError) return text;
    throw error;
  }
}
