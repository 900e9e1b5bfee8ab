import { isWithin } from "../../base/path.ts";
import { type Options, parseOptions } from "../options.ts";
import type { Arg, Invocation, Programs } from "../program.ts";
import { succeedsOn, toArg } from "../stream.ts";
import { inFolder, kindOf, lastName, type Transfer, transfer } from "./transfer.ts";

const SHARED = "t|target-directory= T|no-target-directory S|suffix= b backup=? f|force i|interactive v|verbose";
const CP = `${SHARED} n|no-clobber u update=? r|R|recursive a|archive parents P|d|no-dereference L|dereference ` +
  "s|symbolic-link l|link preserve=? no-preserve= reflink=? sparse=";

export const programs: Programs = {
  cp(call) {
    const options = parseOptions(call.args, CP), recursive = options.has("recursive", "archive");
    const how = {
      ...rules(call, options),
      keepLinks: (recursive || options.has("no-dereference")) && !options.has("dereference"),
    };
    return eachPair(call, options, (source, target) => {
      if (options.has("symbolic-link")) call.link(target, source.text);
      else if (recursive || kindOf(call, source) !== "folder") transfer(call, source, target, how);
    });
  },
  mv(call) {
    const options = parseOptions(call.args, `${SHARED} n|no-clobber u update=?`),
      how = { ...rules(call, options), move: true };
    return eachPair(call, options, (source, target) => transfer(call, source, target, how));
  },
  install(call) {
    const options = parseOptions(call.args, `${SHARED} m|mode= o|owner= g|group= d|directory`);
    if (options.has("directory")) return options.operands.forEach((folder) => call.makeFolder(folder));
    return eachPair(call, options, (source, target) => transfer(call, source, target, rules(call, options)));
  },
  /** macOS's copier merges a folder's content into its target. With `-c` or `-x` it works on archives. */
  ditto(call) {
    const options = parseOptions(call.args, "c x arch= bom="), { operands } = options, target = operands.at(-1)!;
    if (options.has("c", "x")) return void (call.action.opaque = true);
    for (const source of operands.slice(0, -1)) {
      const isInto = kindOf(call, source) !== "folder" && kindOf(call, target) === "folder";
      transfer(call, source, isInto ? inFolder(target, lastName(source.text), source.known) : target, {});
    }
  },
  ln: link,
  link,
  rename,
};

/** Perl's `rename` takes an expression. That of util-linux takes the old text and the new, and overwrites by default. */
async function rename(call: Invocation): Promise<void> {
  const options = parseOptions(call.args, "n|nono|no-act|dry-run e= f|force o|no-overwrite");
  const operands = [...options.operands], first = options.value("e") ?? operands.shift();
  if (!first || options.has("dry-run")) return;
  const second = /^[sy]\W/.test(first.text) ? undefined : operands.shift();
  const { parseSed } = await import("../text/sed_script.ts"), { runSed } = await import("../text/sed_run.ts");
  const script = first.known && !second ? parseSed(first.text.replace(/\$(\d)/g, "\\$1"), "perl") : undefined;
  const keeps = () => second ? options.has("no-overwrite") : !options.has("force");
  for (const file of operands) {
    const text = second ? file.text.replace(first.text, () => second.text) : script && runSed(script, file.text, false);
    transfer(call, file, { text: text ?? first.text, known: text !== undefined && file.known }, { move: true, keeps });
  }
}

function link(call: Invocation): void {
  const options = parseOptions(call.args, `${SHARED} s|symbolic n|h|no-dereference r|relative`);
  if (options.operands.length === 1 && !options.has("target-directory")) options.operands.push(toArg("."));
  eachPair(call, options, (source, target) => {
    const present = kindOf(call, target, false);
    if (present === "folder" || (present && !options.has("force", "b", "backup"))) return;
    if (!options.has("symbolic")) return call.copy(source, target);
    if (present === "file") call.remove(target);
    call.link(target, options.has("relative") ? call.path(source) ?? source.text : source.text);
  });
}

function rules(call: Invocation, options: Options): Transfer {
  const mode = options.value("update")?.text, { tree } = call;
  const modified = (path: string) => tree.info(path)?.mtime?.getTime() ?? NaN;
  const keepsAll = options.last("no-clobber", "force", "interactive") === "no-clobber" || !!mode?.startsWith("none");
  const keepsNewer = options.has("u", "update") && mode !== "all";
  const style = options.value("backup")?.text ?? "",
    suffix = /^(t|numbered)$/.test(style) ? ".~1~" : options.value("suffix")?.text ?? "~";
  return {
    keeps: (from, to) => keepsAll || (keepsNewer && modified(to) >= modified(from)),
    backup: options.has("b", "backup", "suffix") && !/^(none|off)$/.test(style) ? suffix : undefined,
  };
}

/** Works out where each source goes, by the rules that `cp`, `mv`, `install` and `ln` share. */
function eachPair(call: Invocation, options: Options, act: (source: Arg, target: Arg) => void): 0 | undefined {
  const named = options.value("target-directory"), sources = named ? options.operands : options.operands.slice(0, -1);
  const target = named ?? options.operands.at(-1);
  if (!target) return undefined;
  if (!sources.length && !target.known) act(target, target);
  let status = succeedsOn(call, sources);
  const follows = !(call.name === "ln" && options.has("no-dereference"));
  const endsInSlash = target.text.endsWith("/") && !(sources.length === 1 && kindOf(call, sources[0]) === "folder");
  const intoFolder = !options.has("no-target-directory") &&
    (named || sources.length > 1 || endsInSlash || kindOf(call, target, follows) === "folder");
  const isFolderMissing = intoFolder && call.path(target) !== undefined && kindOf(call, target) !== "folder";
  // `install -D` makes the folder.
  if (isFolderMissing && call.name !== "install") call.fail();
  for (const source of sources) {
    const name = options.has("parents") ? source.text : lastName(source.text);
    // A glob that matches nothing stays as it is, and names no file.
    const isPattern = source.found && source.known && /[*?]/.test(source.text);
    if (isPattern && call.tree.certain && !kindOf(call, source, false)) continue;
    const { length } = call.action.writes;
    act(source, intoFolder ? inFolder(target, name, source.known || !/[$`]/.test(name)) : target);
    const [made] = call.action.writes.slice(length), from = call.path(source);
    if (!made || (from && isWithin(from, made.path))) status = undefined;
  }
  const didNothing = !call.action.writes.length && !call.action.deletes.length;
  if (didNothing && !options.has("no-clobber", "u", "update")) call.fail();
  return status;
}
