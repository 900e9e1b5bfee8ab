// The commonest readers. They stand apart from the other filters so that a usual call loads little.
import { parseOptions } from "../options.ts";
import type { Invocation, Programs } from "../program.ts";
import {
  inputOf,
  isCostly,
  joinStreams,
  lazyStream,
  mapStream,
  measured,
  operandStreams,
  streamOf,
  succeedsOn,
} from "../stream.ts";

export const programs: Programs = {
  cat(call) {
    const { operands, given } = parseOptions(call.args, ""), input = inputOf(call, operands);
    call.print(given.length ? streamOf(undefined, input.origins) : input);
    return operands.length ? succeedsOn(call, operands) : 0;
  },
  head: slice,
  tail: slice,
  wc(call) {
    const options = parseOptions(call.args, "l|lines c|bytes w|words"), { operands, given } = options;
    const input = measured(call, operands), name = operands[0] ? ` ${operands[0].text}` : "";
    call.print(lazyStream(async () => {
      const text = given.length === 1 && operands.length < 2 && !isCostly(input) ? await input.text() : undefined;
      if (text === undefined) return undefined;
      const counted = options.has("bytes")
        ? new TextEncoder().encode(text)
        : text.match(options.has("lines") ? /\n/g : /\S+/g);
      return `${counted?.length ?? 0}${name}\n`;
    }));
  },
};

function slice(call: Invocation): void {
  const args = call.args.map((arg, at) =>
    at === 0 && /^-\d+$/.test(arg.text) ? { ...arg, text: `-n${arg.text.slice(1)}` } : arg
  );
  const options = parseOptions(args, "n|lines= c|bytes= s|sleep-interval= pid= q|quiet z|zero-terminated");
  const count = options.value("lines", "bytes")?.text ?? "10", number = Math.abs(Number(count));
  const inputs = operandStreams(call, options.operands), titled = inputs.length > 1 && !options.has("quiet");
  const cut = (text: string) => {
    if (Number.isNaN(number)) return undefined;
    const items = options.has("bytes") ? [...text] : text.split(options.has("zero-terminated") ? /(?<=\0)/ : /(?<=\n)/);
    const fromEnd = Math.max(0, items.length - number);
    if (call.name === "head") return items.slice(0, count[0] === "-" ? fromEnd : number).join("");
    return items.slice(count[0] === "+" ? Math.max(0, number - 1) : fromEnd).join("");
  };
  call.print(joinStreams(inputs.flatMap((input, at) => [
    streamOf(titled ? `${at ? "\n" : ""}==> ${options.operands[at].text} <==\n` : ""),
    mapStream(input, cut),
  ])));
}
