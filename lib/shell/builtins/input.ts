import type { Call } from "../bash/call.ts";
import { indexedArray, unknown } from "../bash/variables.ts";
import { separators, splitFields } from "../bash/fields.ts";
import { parseOptions } from "../options.ts";
import type { Arg, Origin } from "../program.ts";
import type { Builtins } from "../registry.ts";
import { linesOf, toArg } from "../stream.ts";

export const builtins: Builtins = { read, mapfile, readarray: mapfile, getopts };

/** What is left on a descriptor. The text is undefined when that is not known. */
async function inputOf(call: Call, descriptor: Arg | undefined) {
  const channel = call.state.channels.get(Number(descriptor?.text ?? 0)) ?? {}, { input, offset = 0 } = channel;
  // With nothing connected, a host may hand the command a terminal.
  const text = Number.isNaN(offset) ? undefined : (await input?.text())?.slice(offset);
  const origins: Origin[] = input?.origins ?? [];
  const valueOf = (text: string | undefined, name: string): Arg => ({
    ...text === undefined ? unknown(name) : toArg(text),
    origins,
    found: true,
  });
  return { text, valueOf, consume: (length: number) => channel.offset = offset + length };
}

async function read(call: Call): Promise<number | undefined> {
  const options = parseOptions(call.args, "a= d= i= n= N= p= t= u="), { state } = call;
  const input = await inputOf(call, options.value("u")), array = options.value("a")?.text;
  const names = options.operands.map(({ text }) => text);
  if (input.text === undefined || options.has("n", "N")) {
    for (const name of names.length ? names : [array ?? "REPLY"]) {
      state.variables.set(name, { ...indexedArray([input.valueOf(undefined, name)]), exported: false, open: true });
    }
    return undefined;
  }
  const end = input.text.indexOf((options.value("d")?.text ?? "\n")[0] ?? "\0");
  const raw = end < 0 ? input.text : input.text.slice(0, end),
    line = options.has("r") ? raw : raw.replace(/\\(.)/gs, "$1");
  input.consume(raw.length + Number(end >= 0));
  const ifs = separators(state);
  if (array) {
    const fields = splitFields([{ text: line, known: true, form: "loose" }], ifs);
    state.variables.set(array, indexedArray(fields.map((field) => input.valueOf(field[0]?.text ?? "", array))));
  } else if (!names.length) state.set("REPLY", input.valueOf(line, "REPLY"));
  else splitInto(line, names.length, ifs).forEach((text, at) => state.set(names[at], input.valueOf(text, names[at])));
  return Number(end < 0);
}

/** `count` fields, the last of which takes the rest of the line. */
function splitInto(line: string, count: number, ifs: string): string[] {
  const isBlank = (at: number) => " \t\n".includes(line[at]) && ifs.includes(line[at]);
  let at = 0, end = line.length;
  while (end > 0 && isBlank(end - 1)) end--;
  const skipBlanks = () => {
    while (at < end && isBlank(at)) at++;
  };
  return Array.from({ length: count }, (_, field) => {
    skipBlanks();
    const start = at;
    if (field === count - 1) return line.slice(start, end);
    while (at < end && !ifs.includes(line[at])) at++;
    const text = line.slice(start, at);
    skipBlanks();
    if (at < end && ifs.includes(line[at])) at++;
    return text;
  });
}

async function mapfile(call: Call): Promise<number> {
  const options = parseOptions(call.args, "d= n= O= s= u= C= c="), name = options.operands[0]?.text ?? "MAPFILE";
  const { text, valueOf, consume } = await inputOf(call, options.value("u"));
  const separator = (options.value("d")?.text ?? "\n")[0] ?? "\0",
    kept = options.has("t") || separator === "\0" ? "" : separator;
  const known = text !== undefined && !options.has("n", "O", "s");
  const lines = known ? linesOf(text, separator).map((line) => line + kept) : [undefined];
  call.state.variables.set(name, { ...indexedArray(lines.map((line) => valueOf(line, name))), open: !known });
  consume(text?.length ?? 0);
  return 0;
}

function getopts({ args: [letters, name, ...given], state }: Call): number | undefined {
  if (!name) return 2;
  const args = given.length ? given : state.args,
    index = Number(state.get("OPTIND")?.text ?? 1),
    word = args[index - 1];
  const letter = word?.text[1], takes = letters.text.includes(`${letter}:`);
  if (Number.isNaN(index) || word?.known === false || (/^-[^-]./.test(word?.text ?? "") && !takes)) {
    for (const variable of [name.text, "OPTARG", "OPTIND"]) state.set(variable, unknown(variable));
    return undefined;
  }
  if (!word || !/^-[^-]/.test(word.text)) return 1;
  const attached = word.text.slice(2);
  state.set(name.text, toArg(letters.text.includes(letter) ? letter : "?"));
  state.set("OPTARG", !takes ? undefined : attached ? toArg(attached) : args[index]);
  state.set("OPTIND", toArg(String(index + (takes && !attached ? 2 : 1))));
  return 0;
}
