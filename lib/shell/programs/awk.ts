import { parseOptions } from "../options.ts";
import type { Arg, Invocation, Origin, Programs } from "../program.ts";
import {
  argOfStream,
  inputOf,
  joinArgs,
  linesOf,
  mapStream,
  originsOf,
  streamOf,
  toArg,
  withoutValues,
} from "../stream.ts";
import { unescapeText } from "../text/format.ts";

const TABLE = "F|field-separator= v|assign= f|file= e|source= i|include=";
/** Strings, regular expressions where one can start, comments, names, and operators. */
const TOKEN =
  /"(?:\\.|[^"\\\n])*"|(?<=(?:^|[(,~!&|{};\n]) {0,9})\/(?:\\.|[^/\\\n])+\/|#.*|\w+|>>|[<>=!]=|\|\||&&|[^ \t]/g;

export const programs: Programs = { awk, gawk: awk, mawk: awk, nawk: awk };

async function awk(call: Invocation): Promise<void> {
  const options = parseOptions(call.args, TABLE, true),
    operands = [...options.operands],
    pieces = options.values("source");
  for (const file of options.values("file")) pieces.push(await argOfStream(call.read(file), ""));
  const source = joinArgs(pieces.length ? pieces : operands.splice(0, 1), "\n");
  const isSetting = ({ text }: Arg) => /^\w+=/.test(text), files = operands.filter((operand) => !isSetting(operand));
  const settings = [...options.values("assign"), ...operands.filter(isSetting)];
  const tokens = [...source.text.match(TOKEN) ?? []].filter((token) => token[0] !== "#");
  const variables = variablesOf(settings, tokens);
  const valueOf = (words: string[]) =>
    joinArgs(
      words.filter((word) => !/^[()]$/.test(word)).map((word): Arg => {
        if (word[0] === '"') return toArg(unescapeText(word.slice(1, -1)).replaceAll('\\"', '"'));
        if (word === "FILENAME" && files.length === 1) return files[0];
        return variables.get(word) ?? { text: word === "$" ? "" : `\${awk_${word.replace(/\W/g, "")}}`, known: false };
      }),
      "",
    );

  const input = inputOf(call, files), inherited: Origin[] = [], extra = [];
  const separator = options.value("field-separator")?.text;
  const simulate = async (text: string, program = tokens) =>
    source.known && !settings.length
      ? (await import("../text/awk_run.ts")).runAwk(program, text, separator && unescapeText(separator))
      : undefined;
  call.action.narrow = async (text) => {
    if (!source.known) return undefined;
    const given = (word: string) => variables.get(word)?.known ? JSON.stringify(variables.get(word)!.text) : word;
    const { linesReached } = await import("../text/awk_run.ts");
    return linesReached(tokens.map(given), text, separator && unescapeText(separator));
  };
  // The files of `{ print > $1 ".txt" }` are the lines that `{ print $1 ".txt" }` would print.
  const namesPrinted = async (at: number, target: string[]) => {
    const program = [...tokens.slice(0, at), "print", ...target.filter((word) => !/^[()]$/.test(word)), "}"];
    const text = await mapStream(input, (text) => simulate(text, program)).text();
    return text === undefined ? text : [...new Set(linesOf(text))];
  };
  let prints = !tokens.includes("{") || tokens.at(-1) !== "}";
  for (const [at, token] of tokens.entries()) {
    const statement = () => statementAt(tokens, at + 1);
    if (token === "ENVIRON") inherited.push({ variable: /^"(\w+)"$/.exec(tokens[at + 2] ?? "")?.[1] ?? "*" });
    else if (token === "system") await call.shell(valueOf(statementAt(tokens, at + 2).words), { masked: true });
    else if (token === "getline") {
      const from = statement().words.indexOf("<"), file = from < 0 ? undefined : valueOf([tokens[at + from + 2] ?? ""]);
      if (file?.known) extra.push(call.read(file));
      if (tokens[at - 1] === "|") extra.push((await call.shell(valueOf([tokens[at - 2]]), { capture: true })).stdout);
    } else if (token === "print" || token === "printf") {
      const { words, redirect } = statement(), content = streamOf(undefined, input.origins);
      if (redirect === undefined) prints ||= !words.length || words.some((word) => !/^("|NR$|NF$|[,()]$)/.test(word));
      else if (words[redirect] === "|") await call.shell(valueOf(words.slice(redirect + 1)), { stdin: content });
      else {
        const target = words.slice(redirect + 1), named = valueOf(target);
        const files = named.known ? undefined : await namesPrinted(at, target);
        const kind = words[redirect] === ">" ? "replace" : "append";
        for (const file of files ?? [named]) call.write(file, { kind, content });
      }
    }
  }
  if (options.values("include").some(({ text }) => text.startsWith("inplace"))) {
    return files.forEach((file) => call.write(file, { kind: "edit" }));
  }
  const origins = [...originsOf([...prints ? [input] : [], ...extra, ...settings]), ...inherited];
  const output = { ...mapStream(input, simulate), origins };
  call.print(separator === "=" && tokens.join("") === "{print$1}" ? withoutValues(output) : output);
}

/** The values that the command line or the program gives to variables. One that changes is not known. */
function variablesOf(settings: Arg[], tokens: string[]): Map<string, Arg> {
  const variables = new Map<string, Arg>();
  for (const setting of settings) {
    const [name, text = ""] = setting.text.split(/=(.*)/s);
    variables.set(name, { ...setting, text });
  }
  for (const [at, name] of tokens.entries()) {
    const [operator, value = "", end] = tokens.slice(at + 1, at + 4);
    if (operator !== "=" || !/^\w+$/.test(name)) continue;
    const isConstant = value[0] === '"' && /^[;}\n]$/.test(end) && !variables.has(name);
    variables.set(name, isConstant ? toArg(unescapeText(value.slice(1, -1))) : { text: `$${name}`, known: false });
  }
  return variables;
}

/** The tokens up to the end of a statement, and where among them its output is redirected. */
function statementAt(tokens: string[], start: number): { words: string[]; redirect?: number } {
  let depth = 0, end = start, redirect: number | undefined;
  for (; end < tokens.length && !/^[;}\n]$/.test(tokens[end]); end++) {
    if ((depth += Number(tokens[end] === "(") - Number(tokens[end] === ")")) < 0) break;
    if (!depth && /^(>>?|\|)$/.test(tokens[end])) redirect ??= end - start;
  }
  return { words: tokens.slice(start, end), redirect };
}
