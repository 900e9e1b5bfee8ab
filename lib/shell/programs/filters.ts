// Filters whose output is worked out when something depends on it.
import { compileGlob } from "../../base/glob.ts";
import { type Options, parseOptions } from "../options.ts";
import type { Arg, Invocation, Programs, Stream } from "../program.ts";
import { fromLines, inputOf, linesOf, mapStream, withoutValues } from "../stream.ts";
import { unescapeText } from "../text/format.ts";

export const programs: Programs = {
  sort(call) {
    const options = parseOptions(
      call.args,
      "o|output= k|key= t|field-separator= S|buffer-size= T= r|reverse u|unique n|numeric-sort z|zero-terminated",
    );
    const separator = options.has("zero-terminated") ? "\0" : "\n";
    const sorted = byLines(inputOf(call, options.operands), (lines) => sort(lines, options), separator);
    deliver(call, sorted, options.value("output"), options.operands);
  },
  uniq(call) {
    const { operands, given } = parseOptions(call.args, "f|skip-fields= s|skip-chars= w|check-chars=");
    const unique = (lines: string[]) => given.length ? undefined : lines.filter((line, at) => line !== lines[at - 1]);
    deliver(call, byLines(inputOf(call, operands.slice(0, 1)), unique), operands[1]);
  },
  cut(call) {
    const options = parseOptions(
      call.args,
      "d|delimiter= f|fields= c|characters= b|bytes= s|only-delimited complement output-delimiter=",
    );
    const output = byLines(inputOf(call, options.operands), (lines) => cut(lines, options));
    const keepsNames = options.given.length === 2 && options.value("delimiter")?.text === "=" &&
      options.value("fields")?.text === "1";
    call.print(keepsNames ? withoutValues(output) : output);
  },
  paste(call) {
    const options = parseOptions(call.args, "d|delimiters= s|serial"),
      between = unescapeText(options.value("delimiters")?.text ?? "\t");
    const isSimple = options.has("serial") && options.operands.length < 2 && between.length === 1;
    call.print(byLines(inputOf(call, options.operands), (lines) => isSimple ? [lines.join(between)] : undefined));
  },
  tr(call) {
    const options = parseOptions(call.args, "d|delete s|squeeze-repeats c|C|complement", true);
    call.print(mapStream(call.stdin, (text) => translate(text, options)));
  },
  tac: (call) => call.print(byLines(inputOf(call, parseOptions(call.args, "s=").operands), (lines) => lines.reverse())),
  rev: (call) =>
    call.print(byLines(inputOf(call, call.args), (lines) => lines.map((line) => [...line].reverse().join("")))),
  base64(call) {
    const options = parseOptions(call.args, "d|D|decode w|wrap= i|input= o|output=");
    const input = inputOf(call, [...options.operands, ...options.values("input")]);
    deliver(
      call,
      mapStream(input, (text) => options.has("decode") ? decode(text) : undefined),
      options.value("output"),
    );
  },
};

/** Prints a result, or writes it to `output`. Where that is one of `inputs`, the program reads it in full first. */
export function deliver(call: Invocation, content: Stream, output: Arg | undefined, inputs: Arg[] = []): void {
  if (!output || output.text === "-") return call.print(content);
  const inPlace = inputs.some((input) => call.path(input) === call.path(output));
  call.write(output, { kind: inPlace ? "edit" : "replace", content });
}

function byLines(input: Stream, change: (lines: string[]) => string[] | undefined, separator = "\n"): Stream {
  return mapStream(input, (text) => {
    const lines = change(linesOf(text, separator));
    return lines && fromLines(lines, separator);
  });
}

function sort(lines: string[], options: Options): string[] | undefined {
  if (options.given.some(({ name }) => !/^(output|reverse|unique|numeric-sort|zero-terminated)$/.test(name))) {
    return undefined;
  }
  const sorted = (options.has("unique") ? [...new Set(lines)] : lines).sort();
  if (options.has("numeric-sort")) sorted.sort((a, b) => (parseFloat(a) || 0) - (parseFloat(b) || 0));
  return options.has("reverse") ? sorted.reverse() : sorted;
}

function cut(lines: string[], options: Options): string[] | undefined {
  const list = options.value("fields", "characters", "bytes"), delimiter = options.value("delimiter");
  if (!list?.known || delimiter?.known === false) return undefined;
  const ranges = list.text.split(",").map((range) => range.split("-"));
  const wanted = (_: string, at: number) =>
    ranges.some(([from, to = from]) => at + 1 >= Number(from) && at + 1 <= Number(to || Infinity)) !==
      options.has("complement");
  const between = options.has("fields") ? delimiter?.text ?? "\t" : "";
  return lines.flatMap((line) => {
    if (!line.includes(between)) return options.has("only-delimited") ? [] : [line];
    return [line.split(between).filter(wanted).join(options.value("output-delimiter")?.text ?? between)];
  });
}

function translate(text: string, options: Options): string | undefined {
  if (options.has("complement") || options.operands.some(({ known }) => !known)) return undefined;
  const [from = [], to = []] = options.operands.map((set) => charactersOf(unescapeText(set.text)));
  const squeezed = options.has("squeeze-repeats") ? to.length ? to : from : [];
  const chars = [...text].flatMap((char) => {
    const at = from.lastIndexOf(char);
    return at < 0 ? [char] : options.has("delete") ? [] : [to[at] ?? to.at(-1) ?? char];
  });
  return chars.filter((char, at) => char !== chars[at - 1] || !squeezed.includes(char)).join("");
}

function charactersOf(set: string): string[] {
  const ascii = Array.from({ length: 128 }, (_, code) => String.fromCharCode(code));
  return [...set.matchAll(/\[:\w{1,6}:\]|(.)-(.)|./gs)].flatMap(([whole, low, high]) => {
    if (low) return ascii.filter((char) => char >= low && char <= high);
    return whole.length > 2 ? ascii.filter(compileGlob(`[${whole}]`)) : [whole];
  });
}

function decode(text: string): string | undefined {
  const digits = text.replace(/\s/g, "").replace(/==?$/, "");
  if (/[^A-Za-z\d+/]/.test(digits) || digits.length % 4 === 1) return undefined;
  return new TextDecoder().decode(Uint8Array.fromBase64(digits));
}
