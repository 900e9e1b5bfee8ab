import { parseOptions } from "../options.ts";
import type { FileView, Invocation } from "../program.ts";
import { fromLines } from "../stream.ts";
import { childOf } from "../tree.ts";

const FOLLOWED = /^(1|all|almost-all|directory|reverse|t|S|color|p)$/;

/** What `ls` prints into a pipe, and its status. */
export function list(call: Invocation, tree: FileView): { text?: string; status: number } | undefined {
  const options = parseOptions(call.args, "a|all A|almost-all d|directory r|reverse color=? I|ignore= w|width=");
  const operands = options.operands.length ? options.operands : [{ text: ".", known: true }];
  if (operands.some((operand) => call.path(operand) === undefined)) return undefined;
  const here = call.cwd ?? "/",
    pathOf = (name: string, folder = here) => tree.real(name[0] === "/" ? name : childOf(folder, name));
  const present = operands.map(({ text }) => text).filter((name) => tree.kind(pathOf(name)));
  const status = present.length < operands.length ? 2 : 0;
  if (!options.given.every(({ name }) => FOLLOWED.test(name))) return { status };

  let ordered = true;
  const arrange = (names: string[], folder?: string) => {
    const rank = (name: string) => {
      const info = tree.info(pathOf(name, folder));
      ordered &&= !!info;
      return (options.has("S") ? info?.size : info?.mtime?.getTime()) ?? 0;
    };
    names.sort();
    if (options.has("t", "S")) names.sort((a, b) => rank(b) - rank(a));
    return options.has("reverse") ? names.reverse() : names;
  };
  const isFolder = (name: string, folder?: string) => tree.kind(pathOf(name, folder)) === "folder";
  const folders = options.has("directory") ? [] : present.filter((name) => isFolder(name));
  const files = options.has("directory") ? present : present.filter((name) => !isFolder(name));
  const blocks = arrange(folders).map((name) => {
    const folder = pathOf(name), all = [...options.has("all") ? [".", ".."] : [], ...tree.list(folder)];
    const shown = arrange(all.filter((entry) => entry[0] !== "." || options.has("all", "almost-all")), folder);
    const marked = shown.map((entry) => options.has("p") && isFolder(entry, folder) ? `${entry}/` : entry);
    return (operands.length > 1 ? `${name}:\n` : "") + fromLines(marked);
  });
  const text = [...files.length ? [fromLines(arrange(files))] : [], ...blocks].join("\n");
  return { text: ordered ? text : undefined, status };
}
