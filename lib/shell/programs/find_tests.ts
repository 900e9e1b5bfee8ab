import { compileGlob } from "../../base/glob.ts";
import type { Truth } from "../bash/truth.ts";
import type { Arg, FileView } from "../program.ts";
import { unescapeText } from "../text/format.ts";
import { compileRegex } from "../text/regex.ts";
import type { Find, Primary } from "./find_expression.ts";
import { lastName } from "./transfer.ts";

/** A file that `find` has reached. */
export interface Found {
  path: string;
  /** As `find` prints it, starting with `root`. */
  spelled: string;
  root: string;
  depth: number;
  tree: FileView;
}

const SETTINGS =
  /^-(true|m(ax|in)depth|d|depth|regextype|xdev|mount|noleaf|follow|daystart|(no)?warn|readable|writable)$/;
const UNITS: Record<string, number> = { c: 1, w: 2, b: 512, k: 1024, M: 1024 ** 2, G: 1024 ** 3 };
const MINUTE = 60_000, DAY = 1440 * MINUTE;

/** A test of `find`. One that is not followed, such as `-user`, is undecided. */
export function compileTest(
  { name, args: [arg] }: Primary,
  find: Find,
  resolve: (file: Arg) => string | undefined,
): (entry: Found) => Truth {
  const text = arg?.text ?? "", ignoreCase = name.startsWith("-i");
  const byInfo = (test: (info: Deno.FileInfo, tree: FileView) => Truth) => ({ path, tree }: Found) => {
    const info = tree.info(path);
    return info && test(info, tree);
  };
  if (SETTINGS.test(name) || name === "-false") return () => name !== "-false";
  if (/^-i?(name|path|wholename)$/.test(name)) {
    const matches = compileGlob(text, { ignoreCase });
    return ({ spelled }) => matches(/^-i?name$/.test(name) ? lastName(spelled) : spelled);
  }
  switch (name) {
    case "-regex":
    case "-iregex": {
      // The default dialect is that of Emacs, where `+` and `?` need no backslash.
      const emacs = find.primaries.some(({ name }) => name === "-regextype")
        ? text
        : text.replace(/(?<!\\)[+?]/g, "\\$&");
      const regex = find.extended
        ? compileRegex(`^(${text})$`, "extended", ignoreCase)
        : compileRegex(`^\\(${emacs}\\)$`, "basic", ignoreCase);
      return ({ spelled }) => regex && !!regex.find(spelled);
    }
    case "-type":
      return ({ path, tree }) =>
        text.includes(
          { file: "f", folder: "d", link: "l" }[tree.kind(find.follows ? tree.real(path) : path) ?? "link"],
        );
    case "-empty":
      return (entry) =>
        entry.tree.kind(entry.path) === "folder"
          ? !entry.tree.list(entry.path).length
          : byInfo(({ size }) => !size)(entry);
    case "-size":
      return byInfo(({ size }) => compare(Math.ceil(size / (UNITS[text.at(-1)!] ?? UNITS.b)), text));
    case "-mtime":
      return byInfo(({ mtime }) => compare(Math.floor((Date.now() - Number(mtime)) / DAY), text));
    case "-mmin":
      return byInfo(({ mtime }) => compare((Date.now() - Number(mtime)) / MINUTE, text));
    case "-newer":
      return byInfo(({ mtime }, tree) => {
        const other = tree.info(resolve(arg) ?? "")?.mtime;
        return other && Number(other) !== Number(mtime) ? Number(mtime) > Number(other) : undefined;
      });
    case "-newermt": {
      const since = /^\d{4}-\d\d-\d\d$/.test(text) ? Date.parse(`${text}T00:00`) : NaN;
      return byInfo(({ mtime }) => Number.isNaN(since) ? undefined : Number(mtime) > since);
    }
    case "-executable":
      return byInfo(({ mode }) => !!(mode! & 0o100));
    case "-perm":
      return byInfo(({ mode }) => hasMode(mode! & 0o7777, text));
  }
  return () => undefined;
}

function compare(actual: number, wanted: string): Truth {
  const number = Math.abs(parseInt(wanted));
  if (Number.isNaN(number)) return undefined;
  return wanted[0] === "+" ? actual > number : wanted[0] === "-" ? actual < number : Math.ceil(actual) === number;
}

function hasMode(mode: number, wanted: string): Truth {
  const spelled = wanted.replace(/^[-/]/, ""), bits = /^u[+=]x$/.test(spelled) ? 0o100 : Number(`0o${spelled}`);
  if (Number.isNaN(bits)) return undefined;
  return wanted[0] === "/" ? !!(mode & bits) : wanted[0] === "-" ? (mode & bits) === bits : mode === bits;
}

/** What `-printf` prints, where it asks only for names. */
export function formatEntry(format: Arg, { spelled, root }: Found): string | undefined {
  const fields: Record<string, string> = {
    p: spelled,
    f: lastName(spelled),
    h: spelled.includes("/") ? spelled.slice(0, spelled.lastIndexOf("/")) : ".",
    P: spelled.slice(root.length).replace(/^\//, ""),
  };
  return /%[^pfhP]/.test(format.text)
    ? undefined
    : unescapeText(format.text).replace(/%(.)/g, (_, letter) => fields[letter]);
}
