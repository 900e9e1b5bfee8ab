import { compileGlob } from "../../base/glob.ts";
import { basename } from "../../base/path.ts";
import { type Options, parseOptions } from "../options.ts";
import type { FileView, Invocation, Programs } from "../program.ts";
import { fromLines, lazyStream, toArg } from "../stream.ts";
import { compileRegex } from "../text/regex.ts";
import { passesGlobs } from "../text/search.ts";
import { childOf } from "../tree.ts";
import { visibleFiles } from "./visible_files.ts";
import { fillIn, isHarmless } from "./item_commands.ts";

const TABLE = "e|extension= t|type= E|exclude= d|max-depth= H|hidden I|no-ignore u|unrestricted g|glob 0|print0";
const FOLLOWED = /^(extension|type|exclude|max-depth|hidden|no-ignore|unrestricted|glob|print0)$/;

export const programs: Programs = { fd, fdfind: fd };

async function fd(call: Invocation): Promise<void> {
  const at = call.args.findIndex(({ text }) => /^(-[xX]|--exec(-batch)?)$/.test(text));
  const options = parseOptions(at < 0 ? call.args : call.args.slice(0, at), TABLE), { tree } = call;
  const command = at < 0 ? [] : call.args.slice(at + 1).filter(({ text }) => text !== ";");
  if (!command.length) {
    const end = options.has("print0") ? "\0" : "\n";
    const listing = () => search(call, options, tree).then((found) => found && fromLines(found, end));
    return call.print(lazyStream(listing, [{ costly: true }]));
  }
  const found = isHarmless(command) ? undefined : await search(call, options, tree);
  const items = found?.map((text) => ({ text, known: true, found: true })) ?? [{ text: "{}", known: false }];
  for (const item of items) await call.run(fillIn(command, item), { masked: true });
}

/** The paths that it finds, as it spells them. Undefined when a word, an option or the pattern cannot be followed. */
async function search(call: Invocation, options: Options, tree: FileView): Promise<string[] | undefined> {
  const [pattern = toArg(""), ...roots] = options.operands, matches = compile(pattern.text, options.has("glob"));
  const isFollowed = call.args.every(({ known }) => known) && options.given.every(({ name }) => FOLLOWED.test(name));
  if (!matches || !call.cwd || !isFollowed) return undefined;
  const texts = (option: string) => options.values(option).map(({ text }) => text);
  const passes = (option: string, test: (value: string) => boolean) => !options.has(option) || texts(option).some(test);
  const excluded = texts("exclude").map((glob) => `!${glob}`);
  const view = {
    skipsHidden: !options.has("hidden", "unrestricted"),
    skipsIgnored: !options.has("no-ignore", "unrestricted"),
  };
  const found: string[] = [];
  for (const { text } of roots.length ? roots : [toArg(".")]) {
    const root = call.path(text)!;
    for await (const { path, kind, relative } of visibleFiles(tree, root, view)) {
      const wanted = matches(basename(path)) && passesGlobs(excluded, root, path) &&
        passes("extension", (extension) => path.endsWith(extension.replace(/^\.?/, "."))) &&
        passes("type", (type) => type[0] === { file: "f", folder: "d", link: "l" }[kind]) &&
        passes("max-depth", (depth) => relative.split("/").length <= Number(depth));
      if (wanted) found.push(roots.length ? childOf(text, relative) : relative);
    }
  }
  return found;
}

function compile(pattern: string, isGlob: boolean): ((name: string) => boolean) | undefined {
  const ignoreCase = !/[A-Z]/.test(pattern);
  if (isGlob) return compileGlob(pattern, { ignoreCase });
  const regex = compileRegex(pattern, "perl", ignoreCase);
  return regex && ((name) => !!regex.find(name));
}
