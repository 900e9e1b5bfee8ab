import { compileGlob } from "../../base/glob.ts";
import { basename } from "../../base/path.ts";
import { parseOptions } from "../options.ts";
import type { Invocation, Programs } from "../program.ts";
import { fromLines, lazyStream, toArg } from "../stream.ts";
import { compileRegex } from "../text/regex.ts";
import { passesGlobs } from "../text/search.ts";
import { childOf } from "../tree.ts";
import { visibleFiles } from "./visible_files.ts";
import { fillIn, isHarmless } from "./xargs.ts";

const TABLE = "e|extension= t|type= E|exclude= d|max-depth= H|hidden I|no-ignore u|unrestricted g|glob 0|print0";
const FOLLOWED = /^(extension|type|exclude|max-depth|hidden|no-ignore|unrestricted|glob|print0)$/;

export const programs: Programs = { fd, fdfind: fd };

async function fd(call: Invocation): Promise<void> {
  const at = call.args.findIndex(({ text }) => /^(-[xX]|--exec(-batch)?)$/.test(text));
  const options = parseOptions(at < 0 ? call.args : call.args.slice(0, at), TABLE), { tree } = call;
  const [pattern = toArg(""), ...roots] = options.operands,
    texts = (name: string) => options.values(name).map(({ text }) => text);
  const search = async () => {
    const ignoreCase = !/[A-Z]/.test(pattern.text), regex = compileRegex(pattern.text, "perl", ignoreCase);
    const matches = options.has("glob")
      ? compileGlob(pattern.text, { ignoreCase })
      : regex && ((name: string) => !!regex.find(name));
    if (
      !matches || call.args.some(({ known }) => !known) || !call.cwd ||
      options.given.some(({ name }) => !FOLLOWED.test(name))
    ) return undefined;
    const view = {
      skipsHidden: !options.has("hidden", "unrestricted"),
      skipsIgnored: !options.has("no-ignore", "unrestricted"),
    };
    const found: string[] = [];
    for (const { text } of roots.length ? roots : [toArg(".")]) {
      const root = call.path(text)!;
      for await (const { path, kind, relative } of visibleFiles(tree, root, view)) {
        const passes = (option: string, test: (value: string) => boolean) =>
          !options.has(option) || texts(option).some(test);
        const wanted = matches(basename(path)) && passes("extension", (extension) =>
          path.endsWith(extension.replace(/^\.?/, "."))) &&
          passes("type", (type) => type[0] === { file: "f", folder: "d", link: "l" }[kind]) &&
          passes("max-depth", (depth) => relative.split("/").length <= Number(depth));
        if (wanted && passesGlobs(texts("exclude").map((glob) => `!${glob}`), root, path)) {
          found.push(roots.length ? childOf(text, relative) : relative);
        }
      }
    }
    return found;
  };
  const command = at < 0 ? [] : call.args.slice(at + 1).filter(({ text }) => text !== ";");
  if (!command.length) {
    return call.print(
      lazyStream(() => search().then((found) => found && fromLines(found, options.has("print0") ? "\0" : "\n")), [{
        costly: true,
      }]),
    );
  }
  const found = isHarmless(command) ? undefined : await search();
  const items = found?.map((text) => ({ text, known: true, found: true })) ?? [{ text: "{}", known: false }];
  for (const item of items) await call.run(fillIn(command, item), { masked: true });
}
