import type { Search } from "../action.ts";
import { LIMITS } from "../limits.ts";
import type { Options } from "../options.ts";
import type { FileView, Invocation, Stream } from "../program.ts";
import type { Budget } from "../text/search.ts";
import { visibleFiles } from "./visible_files.ts";

/** One operand of a search. */
export interface SearchOperand {
  /** How the output spells it. */
  label: string;
  content: Stream;
  root?: string;
  folder?: string;
  search: Search;
}

/** By the tool call's list of actions, so that all its searches together end well before its deadline. */
const budgets = new WeakMap<object, Budget>();
/** Reading a character costs this much of what matching one does. */
const READING = 0.02;

/** Runs a search. Undefined when a file or a pattern cannot be followed, or there is too much to search. */
export async function searchAll(
  sources: SearchOperand[],
  options: Options,
  { tree, deadline, actions }: Invocation,
  pick: (text: string, budget: Budget) => Promise<string[] | undefined>,
): Promise<{ lines: string[]; matched: boolean } | undefined> {
  const many = sources.length > 1 || sources.some(({ folder }) => folder);
  const labelled = options.has("with-filename") || (many && !options.has("no-filename"));
  const lines: string[] = [];
  const budget = budgets.getOrInsert(actions, { left: LIMITS.searched });
  let matched = false, count = 0;
  for (const source of sources) {
    for await (const { label, text } of filesOf(source, tree)) {
      deadline();
      if (++count > LIMITS.glance || budget.left < 0) return undefined;
      const content = options.has("files") ? "" : await text();
      budget.left -= READING * (content?.length ?? 0);
      const found = content === undefined ? content : await pick(content, budget);
      if (!found) return undefined;
      matched ||= found.length > 0 || options.has("files");
      if (options.has("files", "files-with-matches", "files-without-match")) {
        if (found.length > 0 === options.has("files-with-matches")) lines.push(label);
        continue;
      }
      for (const line of options.has("count") ? [found.length] : found) {
        lines.push(labelled ? `${label}:${line}` : `${line}`);
      }
    }
  }
  return { lines, matched };
}

async function* filesOf({ label, content, root, folder, search }: SearchOperand, tree: FileView) {
  if (!folder) {
    if (!root || await search.includes(root)) yield { label, text: content.text };
    return;
  }
  for await (const { path, kind, relative } of visibleFiles(tree, folder, search)) {
    const spelled = label && !label.endsWith("/") ? `${label}/${relative}` : label + relative;
    if (kind === "file" && await search.includes(path)) yield { label: spelled, text: () => tree.text(path) };
  }
}
