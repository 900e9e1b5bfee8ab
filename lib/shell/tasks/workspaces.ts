import { compileGlob } from "../../base/glob.ts";
import { ancestors, isWithin, resolvePath } from "../../base/path.ts";
import type { Options } from "../options.ts";
import type { Invocation } from "../program.ts";
import { matchingPaths } from "../wildcards.ts";
import { type Manifest, readManifest } from "./manifest.ts";
import { dependenciesOf, memberPatterns, pnpmPatterns } from "./members.ts";

/** The packages that workspace options choose, in the workspace around `dir`. */
export async function selectPackages(call: Invocation, dir: string, options: Options): Promise<Manifest[]> {
  const names = call.name === "deno" ? ["deno.json", "deno.jsonc", "package.json"] : ["package.json"];
  const { root, members } = await findWorkspace(call, dir, names);
  const roots = root ? [root] : [];
  const filters = options.values("filter");
  if (!filters.length && !options.has("recursive", "members")) return roots;
  const withRoot = options.has("include-workspace-root", "workspace-root") || !members.length;
  // A filter that is not known could choose any of them.
  if (!filters.length || filters.some((filter) => !filter.known)) return [...withRoot ? roots : [], ...members];
  const all = call.name === "pnpm" ? [...roots, ...members] : members;
  const chosenBy = (negated: boolean) =>
    filters.filter(({ text }) => text.startsWith("!") === negated).map(({ text }) =>
      choose(text.slice(+negated), dir, all)
    );
  const [wanted, unwanted] = [chosenBy(false), chosenBy(true).flat()];
  const chosen = wanted.length ? all.filter((member) => wanted.flat().includes(member)) : members;
  return [...new Set([...withRoot ? roots : [], ...chosen])].filter((member) => !unwanted.includes(member));
}

async function findWorkspace(call: Invocation, dir: string, names: string[]) {
  let nearest: Manifest | undefined;
  for (const folder of ancestors(dir)) {
    const root = await readManifest(call, folder, names);
    nearest ??= root;
    const patterns = call.name === "pnpm"
      ? await pnpmPatterns(await call.tree.text(resolvePath(folder, "pnpm-workspace.yaml")))
      : memberPatterns(root?.fields);
    if (!patterns.length) continue;
    const expand = (pattern: string) =>
      matchingPaths(call, pattern, { from: folder, recursive: true, skips: "node_modules" })
        .map((path) => resolvePath(folder, path));
    const excluded = patterns.filter((pattern) => pattern[0] === "!").flatMap((pattern) => expand(pattern.slice(1)));
    const members: Manifest[] = [];
    for (const path of new Set(patterns.flatMap(expand))) {
      const member = path !== folder && !excluded.includes(path) && await readManifest(call, path, names);
      if (member) members.push(member);
    }
    return { root, members };
  }
  return { root: nearest, members: [] };
}

/** A filter is a name, a folder, or pnpm's `...name` and `name...` for what depends on it and what it depends on. */
function choose(filter: string, dir: string, all: Manifest[]): Manifest[] {
  const core = filter.replace(/^\.\.\.\^?|\^?\.\.\.$/g, "").replace(/^\{(.*)\}$/, "./$1");
  // `[origin/main]` means the packages that changed since then.
  if (core.endsWith("]")) return all;
  const [isNamed, folder] = [compileGlob(core), resolvePath(dir, core)];
  const isAt = compileGlob(folder, { path: true });
  const chosen = new Set(all.filter(({ dir, fields: { name } }) =>
    isAt(dir) || isWithin(folder, dir) ||
    (typeof name === "string" && (isNamed(name) || isNamed(name.replace(/^@.*\//, ""))))
  ));
  const needs = ({ fields }: Manifest, other: Manifest) => String(other.fields.name) in dependenciesOf(fields);
  for (const member of chosen) {
    for (const other of all) {
      if (filter.endsWith("...") && needs(member, other) || filter.startsWith("...") && needs(other, member)) {
        chosen.add(other);
      }
    }
  }
  return [...chosen];
}
