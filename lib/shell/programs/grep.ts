import { compileGlob } from "../../base/glob.ts";
import { basename, relativeTo } from "../../base/path.ts";
import type { Search } from "../action.ts";
import { type Options, parseOptions } from "../options.ts";
import type { Arg, Invocation, Programs, Status, Stream } from "../program.ts";
import { fromLines, isCostly, lazyStream, originsOf, toArg } from "../stream.ts";
import type { Query } from "../text/search.ts";

const SHARED =
  "e|regexp= f|file= m|max-count= A|after-context= B|before-context= C|context= i|ignore-case v|invert-match " +
  "w|word-regexp x|line-regexp F|fixed-strings o|only-matching n|line-number c|count q|silent|quiet l|files-with-matches " +
  "H|with-filename";
const GREP =
  `${SHARED} r|R|dereference-recursive|recursive E|extended-regexp P|perl-regexp L|files-without-match h|no-filename ` +
  "Z|null z|null-data include= exclude= exclude-dir= exclude-from= d|directories= D= colour|color=? label= binary-files=";
const RG =
  `${SHARED} g|iglob|glob= t|type= T|type-not= r|replace= j|threads= M|max-columns= d|max-depth= E|encoding= color= ` +
  "colors= sort= sortr= type-add= ignore-file= max-filesize= pre= .|hidden u|unrestricted no-ignore no-ignore-vcs " +
  "S|smart-case I|no-filename 0|null files files-without-match count-matches U|multiline passthru";

/** ripgrep's file types, where the name is not the only extension. */
const TYPES: Record<string, string> = {
  ts: "ts,tsx,cts,mts",
  js: "js,jsx,cjs,mjs,vue",
  py: "py,pyi",
  python: "py,pyi",
  rust: "rs,rs",
  ruby: "rb,gemspec",
  md: "md,markdown,mdx",
  markdown: "md,markdown,mdx",
  yaml: "yaml,yml",
  sh: "sh,bash,zsh,env",
};

export const programs: Programs = { grep, egrep: grep, fgrep: grep, zgrep: grep, rg: grep, ag: grep, ack: grep };

function grep(call: Invocation): Status {
  const isGrep = call.name.endsWith("grep");
  const args = call.args.map((arg) => /^-\d+$/.test(arg.text) ? toArg(`-C${arg.text.slice(1)}`) : arg);
  const options = parseOptions(args, isGrep ? GREP : RG), operands = [...options.operands];
  const patterns = options.has("regexp", "file", "files") ? options.values("regexp") : operands.splice(0, 1);
  const lists = options.values("file").map((file) => file.text === "-" ? call.stdin : call.read(file));
  const recursive = !isGrep || options.has("recursive") || options.value("directories")?.text === "recurse";
  const searchesHere = !operands.length && recursive && (isGrep || !call.action.input);
  const query = async () => queryOf(call.name, options, patterns, await Promise.all(lists.map((list) => list.text())));
  const lines = async (text: string) => {
    const asked = await query();
    return asked && (await import("../text/search.ts")).selectLines(text, asked);
  };

  const { tree } = call, unrestricted = options.given.filter(({ name }) => name === "unrestricted").length;
  const skipsIgnored = !isGrep && !unrestricted && !options.has("no-ignore", "no-ignore-vcs");
  const skipsHidden = !isGrep && unrestricted < 2 && !options.has("hidden");
  const sources = (searchesHere ? [toArg(".")] : operands.length ? operands : [toArg("-")]).flatMap(
    (operand): Source[] => {
      const root = operand.text === "-" ? undefined : call.path(operand);
      const folder = root !== undefined && tree.kind(root) === "folder" ? root : undefined;
      if (folder && !recursive) return [];
      const search = {
        lines,
        skipsIgnored,
        skipsHidden,
        includes: (file: string) => includes(options, root ?? file, file),
      };
      const content = operand.text === "-" ? call.stdin : call.read(operand, { search });
      return [{ label: searchesHere ? "" : operand.text, content, folder, root, search }];
    },
  );
  const costly = sources.some(({ folder, content }) => folder || isCostly(content));
  const results = async () => (await import("./grep_results.ts")).searchAll(sources, options, tree, call.deadline);
  const hides = options.has("quiet", "count", "count-matches", "files-with-matches", "files-without-match", "files");
  const shown = originsOf(sources.map(({ content }) => content)).filter(({ read, variable }) =>
    !hides || !(read || variable)
  );
  const end = options.has("null") ? "\0" : "\n";
  const output = async () =>
    options.has("quiet") ? "" : await results().then((found) => found && fromLines(found.lines, end));
  call.print(lazyStream(output, costly ? [...shown, { costly }] : shown));
  if (costly || !tree.certain || sources.length < operands.length || shown.some(({ standIn }) => standIn)) {
    return undefined;
  }
  return () => results().then((found) => found && Number(!found.matched));
}

/** One operand of a search. */
export interface Source {
  /** How the output spells it. */
  label: string;
  content: Stream;
  root?: string;
  folder?: string;
  search: Search;
}

function queryOf(name: string, options: Options, given: Arg[], lists: (string | undefined)[]): Query | undefined {
  if (given.some(({ known }) => !known) || lists.includes(undefined)) return undefined;
  if (options.has("null-data", "multiline", "replace", "passthru", "pre") || name === "zgrep") return undefined;
  const patterns = [...given.map(({ text }) => text), ...lists.filter(Boolean).map((list) => list!.replace(/\n$/, ""))];
  const number = (...names: string[]) => options.has(...names) ? Number(options.value(...names)?.text) : undefined;
  const isPerl = options.has("perl-regexp") || !name.endsWith("grep"),
    isExtended = options.has("extended-regexp") || name === "egrep";
  const smart = options.has("smart-case") || name === "ag";
  return {
    patterns,
    syntax: options.has("fixed-strings") || name === "fgrep"
      ? "fixed"
      : isPerl
      ? "perl"
      : isExtended
      ? "extended"
      : "basic",
    ignoreCase: options.has("ignore-case") || (smart && !/[A-Z]/.test(patterns.join())),
    invert: options.has("invert-match"),
    whole: options.has("line-regexp") ? "line" : options.has("word-regexp") ? "word" : undefined,
    onlyMatching: options.has("only-matching") && !options.has("count"),
    numbered: options.has("line-number"),
    most: number("max-count"),
    before: number("before-context", "context"),
    after: number("after-context", "context"),
  };
}

async function includes(options: Options, root: string, file: string): Promise<boolean> {
  const texts = (name: string) => options.values(name).map(({ text }) => text);
  const any = (option: string, name: string) =>
    texts(option).some((glob) => compileGlob(glob.replace(/\/$/, ""))(name));
  const segments = relativeTo(root, file).split("/"), name = basename(file);
  if (any("exclude", name) || (options.has("include") && !any("include", name))) return false;
  if (segments.slice(0, -1).some((folder) => any("exclude-dir", folder))) return false;
  if (segments.length > Number(options.value("max-depth")?.text)) return false;
  const globOf = (type: string) => Object.hasOwn(TYPES, type) ? `*.{${TYPES[type]}}` : `*.${type}`;
  const globs = [
    ...texts("type").map(globOf),
    ...texts("type-not").map((type) => `!${globOf(type)}`),
    ...texts("glob"),
  ];
  return !globs.length || (await import("../text/search.ts")).passesGlobs(globs, root, file);
}
