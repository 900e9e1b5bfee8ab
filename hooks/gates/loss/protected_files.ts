import { ifVisible } from "../../../lib/base/files.ts";
import type { EventContext } from "../../../lib/engine/gate.ts";
import type { PathSet, Rule } from "../../../lib/rules/rule.ts";

const MAX_FOLDERS = 200;
const MAX_FILES = 200;
const NOT_WALKED = new Set([".git", ".gatekit", "node_modules"]);
/** A rule with any other key allows some writes to its paths. */
const PLAIN_KEYS = new Set(
  "id mode promoteAfter message messageFile log catches spares reads writes creates deletes".split(" "),
);

function forbidsWrites(rule: Rule): boolean {
  if (!rule.writes || (rule.mode && rule.mode !== "deny" && rule.mode !== "ask")) return false;
  for (const key in rule) if (!PLAIN_KEYS.has(key) && rule[key as keyof Rule] !== undefined) return false;
  return true;
}

/** The files that the policy's rules forbid writing to, nearest to the root first, as far as a short walk finds. */
export async function filesUnderRules({ policy, project: { root }, deadline }: EventContext): Promise<string[]> {
  const byBase = new Map<string, PathSet[]>(), onTheWay = new Set<string>();
  for (const { writes } of policy.rules.filter(forbidsWrites)) {
    for (const base of writes!.bases) {
      byBase.set(base, [...byBase.get(base) ?? [], writes!]);
      for (let end = base.indexOf("/"); end > 0; end = base.indexOf("/", end + 1)) onTheWay.add(base.slice(0, end));
    }
  }
  const compiled = new Map<PathSet, (path: string) => boolean>();
  async function anyHolds(sets: PathSet[], path: string): Promise<boolean> {
    const lower = path.toLowerCase();
    for (const set of sets.filter(({ marks }) => marks?.some((mark) => lower.includes(mark)) ?? true)) {
      if (!compiled.has(set)) {
        compiled.set(set, (await import("../../../lib/base/path_patterns.ts")).compilePathPatterns(set.patterns, root));
      }
      if (compiled.get(set)!(path)) return true;
    }
    return false;
  }

  const files: string[] = [], folders = byBase.size ? [{ prefix: "", sets: byBase.get("") ?? [] }] : [];
  for (const { prefix, sets: above } of folders) {
    deadline();
    const entries = ifVisible(() => [...Deno.readDirSync(`${root}/${prefix}`)]) ?? [];
    for (const { name, isDirectory } of entries.sort((a, b) => a.name < b.name ? -1 : 1)) {
      const path = prefix + name, own = byBase.get(path);
      const sets = own ? [...above, ...own] : above;
      if (isDirectory) {
        const matters = own || onTheWay.has(path) || (sets.length && !NOT_WALKED.has(name));
        if (matters && folders.length < MAX_FOLDERS) folders.push({ prefix: `${path}/`, sets });
      } else if (sets.length && await anyHolds(sets, path)) {
        files.push(`${root}/${path}`);
        if (files.length >= MAX_FILES) return files;
      }
    }
  }
  return files;
}
