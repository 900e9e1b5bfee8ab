import { ancestors, basename, isWithin, relativeTo } from "../../base/path.ts";
import { compileRule, type PathTest } from "../../git/ignore.ts";
import type { FileKind, FileView } from "../program.ts";
import { childOf } from "../tree.ts";

interface Rule {
  folder: string;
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
  const rules: Rule[] = [];
  const learn = async (folder: string) => {
    for (const name of files) rules.push(...parseRules(folder, await tree.text(childOf(folder, name)) ?? ""));
  };
  for (const folder of above.slice(0, Math.max(top, 0) + 1).reverse()) await learn(folder);
  let entered = false;
  for (const { path, kind } of tree.walk(root, () => entered)) {
    const applies = ({ folder, matches }: Rule) =>
      isWithin(folder, path) && matches(relativeTo(folder, path), kind === "folder");
    entered = !(skipsHidden && basename(path)[0] === ".") && !rules.findLast(applies)?.ignores;
    if (!entered) continue;
    if (kind === "folder") await learn(path);
    yield { path, kind, relative: relativeTo(root, path) };
  }
}

function parseRules(folder: string, text: string): Rule[] {
  return text.split("\n").map((line) => line.trimEnd()).filter((line) => /^[^#]/.test(line))
    .map((line) => ({ folder, ignores: line[0] !== "!", matches: compileRule(line.replace(/^!/, ""), false) }));
}
