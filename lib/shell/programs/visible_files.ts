import { ancestors, basename, isWithin, relativeTo } from "../../base/path.ts";
import { compileRule, type PathTest } from "../../git/ignore.ts";
import type { FileKind, FileView } from "../program.ts";
import { childOf } from "../tree.ts";

interface Rule {
  ignores: boolean;
  matches: PathTest;
}

/** What lies beneath `root`, as `rg` and `fd` see it. */
export async function* visibleFiles(
  tree: FileView,
  root: string,
  { skipsHidden, skipsIgnored }: { skipsHidden: boolean; skipsIgnored: boolean },
): AsyncGenerator<{ path: string; kind: FileKind; relative: string }> {
  const above = [...ancestors(root)], top = above.findIndex((folder) => tree.kind(childOf(folder, ".git")));
  const files = !skipsIgnored ? [] : top < 0 ? [".ignore"] : [".gitignore", ".ignore"];
  /** The latest first, as it decides. */
  const ruleFiles: { folder: string; rules: Rule[] }[] = [];
  const learn = async (folder: string) => {
    for (const name of files) {
      const text = await tree.text(childOf(folder, name));
      if (text) ruleFiles.unshift({ folder, rules: parseRules(text) });
    }
  };
  const isIgnored = (path: string, kind: FileKind) => {
    for (const { folder, rules } of ruleFiles.filter(({ folder }) => isWithin(folder, path))) {
      const relative = relativeTo(folder, path),
        rule = rules.findLast(({ matches }) => matches(relative, kind === "folder"));
      if (rule) return rule.ignores;
    }
    return false;
  };
  for (const folder of above.slice(0, Math.max(top, 0) + 1).reverse()) await learn(folder);
  let entered = false;
  for (const { path, kind } of tree.walk(root, () => entered)) {
    entered = !(skipsHidden && basename(path)[0] === ".") && !isIgnored(path, kind);
    if (!entered) continue;
    if (kind === "folder") await learn(path);
    yield { path, kind, relative: relativeTo(root, path) };
  }
}

function parseRules(text: string): Rule[] {
  return text.split("\n").map((line) => line.trimEnd()).filter((line) => /^[^#]/.test(line))
    .map((line) => ({ ignores: line[0] !== "!", matches: compileRule(line.replace(/^!/, ""), false) }));
}
