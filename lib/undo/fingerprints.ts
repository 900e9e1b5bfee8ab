import { lstat } from "../base/files.ts";
import type { EventContext } from "../engine/gate.ts";
import { protectedFiles } from "../guard/protected.ts";
import { readGrants } from "../policy/grants.ts";
import { envFiles, readable, textOf } from "../secrets/screen.ts";

/** A short stand-in for the content of each protected file that exists, by absolute path. */
export type Fingerprints = Record<string, string>;

/** Of a larger file only the size and the time of its last change are taken. */
const MAX_HASHED = 64_000;
/** The walk for the files that rules protect stops after this many entries. */
const MAX_ENTRIES = 1000;
const MAX_RULE_FILES = 200;
/** A rule with any other key allows some writes to its paths, or watches them itself. */
const PLAIN_RULE_KEY = /^(?:id|mode|promoteAfter|message|messageFile|log|catches|spares|reads|writes|creates|deletes)$/;
/** A host adds such a permission by itself when the person answers "do not ask again". */
const NARROW_PERMISSION = /^\w+\([^*]|^mcp__|^Web\w+$/;

/** Notes the hosts' wiring, git's hooks, the policy in force, the grants, env files, and what the rules protect. */
export async function fingerprints(context: EventContext): Promise<Fingerprints> {
  const { project, inForce } = context, prints: Fingerprints = {};
  const paths = [...await protectedFiles(project), ...await filesUnderRules(context)];
  for (const path of paths) {
    const info = lstat(path);
    if (!info) continue;
    const text = textOf(path, MAX_HASHED), runs = (info.mode ?? 0) & 0o100;
    const content = text !== undefined && path.endsWith("/settings.local.json") ? withoutAnswers(text) : text;
    prints[path] = `${runs}:${content === undefined ? `${info.size}:${info.mtime?.getTime()}` : hash(content)}`;
  }
  for (const [path, text] of envFiles(context, [project.root])) {
    if (!/example|sample|template/.test(path.slice(project.root.length))) prints[path] = hash(text);
  }
  prints[`${project.store.dir}/policy.json`] = hash(JSON.stringify([inForce.policy, inForce.approved]));
  // A grant is used up or runs out by itself, so each has a print of its own and only new ones count.
  const { calls, pauses } = readGrants(project.store);
  for (const [name, grant] of Object.entries({ ...calls, ...pauses })) {
    prints[`${project.store.dir}/grants.json#${name}`] = hash(JSON.stringify(grant));
  }
  return prints;
}

/** FNV-1a. It tells an accident or a shortcut, and is too short to give a secret away. */
function hash(text: string): string {
  let sum = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 0x01000193);
  return (sum >>> 0).toString(36);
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

async function filesUnderRules({ policy, project: { root }, deadline }: EventContext): Promise<string[]> {
  const sets = policy.rules.flatMap((rule) => {
    const isPlain = Object.entries(rule).every(([key, value]) => value === undefined || PLAIN_RULE_KEY.test(key));
    return isPlain && rule.writes && /deny|ask/.test(rule.mode ?? "deny") ? [rule.writes] : [];
  });
  if (!sets.length) return [];
  const { compilePathPatterns } = await import("../base/path_patterns.ts");
  const tests = sets.map(({ patterns }) => compilePathPatterns(patterns, root));
  const pending = [...new Set(sets.flatMap(({ bases }) => bases))], seen = new Set(pending), files: string[] = [];
  for (let count = 0; count < Math.min(pending.length, MAX_ENTRIES) && files.length < MAX_RULE_FILES; count++) {
    deadline();
    const path = pending[count], info = readable(() => Deno.lstatSync(`${root}/${path}`));
    if (info && !info.isDirectory && tests.some((matches) => matches(path))) files.push(`${root}/${path}`);
    const entries = info?.isDirectory ? readable(() => [...Deno.readDirSync(`${root}/${path}`)]) ?? [] : [];
    for (const { name, isDirectory } of entries.sort((a, b) => a.name < b.name ? -1 : 1)) {
      const child = path ? `${path}/${name}` : name;
      const counts = isDirectory
        ? !/^(?:\.git|\.gatekit|node_modules)$/.test(name)
        : tests.some((matches) => matches(child));
      if (counts && !seen.has(child)) pending.push(child);
    }
  }
  return files;
}
