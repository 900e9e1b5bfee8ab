import { parseOptions } from "../options.ts";
import type { Invocation, Programs, Status } from "../program.ts";
import { fromLines, isCostly, lazyStream, originsOf, toArg } from "../stream.ts";
import type { Budget } from "../text/search.ts";
import type { SearchOperand } from "./grep_results.ts";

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

export const programs: Programs = { grep, egrep: grep, fgrep: grep, zgrep: grep, rg: grep, ag: grep, ack: grep };

function grep(call: Invocation): Status {
  const isGrep = call.name.endsWith("grep");
  const args = call.args.map((arg) => /^-\d+$/.test(arg.text) ? toArg(`-C${arg.text.slice(1)}`) : arg);
  const options = parseOptions(args, isGrep ? GREP : RG), operands = [...options.operands];
  const patterns = options.has("regexp", "file", "files") ? options.values("regexp") : operands.splice(0, 1);
  const lists = options.values("file").map((file) => file.text === "-" ? call.stdin : call.read(file));
  const recursive = !isGrep || options.has("recursive") || options.value("directories")?.text === "recurse";
  const searchesHere = !operands.length && recursive && (isGrep || !call.action.input);
  const selection = () => import("./grep_selection.ts");
  const lines = async (text: string, budget?: Budget) =>
    (await selection()).pickLines(text, call.name, options, patterns, lists, budget);
  call.action.narrow = async (text) => (await lines(text))?.join("\n");

  const { tree } = call, unrestricted = options.given.filter(({ name }) => name === "unrestricted").length;
  const skipsIgnored = !isGrep && !unrestricted && !options.has("no-ignore", "no-ignore-vcs");
  const skipsHidden = !isGrep && unrestricted < 2 && !options.has("hidden");
  const targets = operands.length ? operands : [toArg(searchesHere ? "." : "-")];
  const sources = targets.flatMap((operand): SearchOperand[] => {
    const root = operand.text === "-" ? undefined : call.path(operand);
    const folder = root !== undefined && tree.kind(root) === "folder" ? root : undefined;
    if (folder && !recursive) return [];
    const includes = async (file: string) => (await selection()).includes(options, root ?? file, file);
    const search = { lines, includes, skipsIgnored, skipsHidden };
    const content = operand.text === "-" ? call.stdin : call.read(operand, { search });
    return [{ label: searchesHere ? "" : operand.text, content, folder, root, search }];
  });
  const costly = sources.some(({ folder, content }) => folder || isCostly(content));
  const results = async () => (await import("./grep_results.ts")).searchAll(sources, options, call, lines);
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
