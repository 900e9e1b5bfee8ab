import type { Arg, Invocation, Origin, Stream } from "./program.ts";

/** A word, from a plain string if need be. */
export function toArg(word: Arg | string): Arg {
  return typeof word === "string" ? { text: word, known: true } : word;
}

/** A stream whose text is at hand, or (when undefined) can never be known. */
export function streamOf(text: string | undefined, origins: Origin[] = []): Stream {
  return { text: () => Promise.resolve(text), ready: text, origins };
}

/** A word's value as a stream. */
export function streamOfArg({ text, known, origins }: Arg): Stream {
  return known ? streamOf(text, origins) : { ...streamOf(undefined, origins), draft: text };
}

/** A stream's text as a word. `source` stands for it when it is not known. */
export async function argOfStream(stream: Stream, source: string): Promise<Arg> {
  const text = await stream.text();
  return { text: text ?? stream.draft ?? source, known: text !== undefined, origins: stream.origins };
}

/** Several words as one. */
export function joinArgs(args: readonly Arg[], separator = " "): Arg {
  const text = args.map((arg) => arg.text).join(separator);
  return {
    text,
    known: args.every((arg) => arg.known),
    origins: originsOf(args),
    found: args.some((arg) => arg.found),
  };
}

/** A stream whose text is worked out when it is first asked for. */
export function lazyStream(
  compute: () => string | undefined | Promise<string | undefined>,
  origins: Origin[] = [],
): Stream {
  let text: Promise<string | undefined> | undefined;
  return { text: () => text ??= Promise.resolve().then(compute), origins };
}

/** What a filter makes of `input`. */
export function mapStream(
  input: Stream,
  change: (text: string) => string | undefined | Promise<string | undefined>,
): Stream {
  return lazyStream(async () => {
    const text = await input.text();
    return text === undefined ? undefined : change(text);
  }, input.origins);
}

/** One stream after another. */
export function joinStreams(streams: readonly Stream[]): Stream {
  if (streams.length === 1) return streams[0];
  const parts = [...streams];
  const origins = originsOf(parts);
  if (parts.every((part) => (part.ready ?? part.draft) !== undefined)) {
    const text = parts.reduce((whole, part) => whole + (part.ready ?? part.draft), "");
    return streamOfArg({ text, known: parts.every((part) => part.ready !== undefined), origins });
  }
  return lazyStream(async () => {
    let whole = "";
    for (const part of parts) {
      const text = await part.text();
      if (text === undefined) return undefined;
      whole += text;
    }
    return whole;
  }, origins);
}

/** Everything that went into some words or streams, once each. */
export function originsOf(sources: readonly { origins?: Origin[] }[]): Origin[] {
  return [...new Set(sources.flatMap((source) => source.origins ?? []))];
}

/** The lines of a text, without their ends. */
export function linesOf(text: string, separator = "\n"): string[] {
  const lines = text.split(separator);
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

/** The text of some lines, each with its end. */
export function fromLines(lines: readonly string[], separator = "\n"): string {
  return lines.length ? lines.join(separator) + separator : "";
}

/** The content of each file operand. `-`, or no operand at all, is standard input. */
export function operandStreams(call: Invocation, files: readonly Arg[]): Stream[] {
  if (!files.length) return [call.stdin];
  return files.map((file) => {
    // `cat *` names folders too, and reads nothing beneath them.
    const path = call.path(file), isFolder = path !== undefined && call.tree.kind(path) === "folder";
    return file.text === "-" ? call.stdin : isFolder ? joinStreams([]) : call.read(file);
  });
}

/** The content of all the file operands, as one stream. */
export function inputOf(call: Invocation, files: readonly Arg[]): Stream {
  return joinStreams(operandStreams(call, files));
}

/** The input of a program that prints only facts about it. It does no harm that a file is not known. */
export function measured(call: Invocation, files: readonly Arg[]): Stream {
  if (!files.length) return call.stdin;
  return joinStreams(files.map((file) => call.path(file) === undefined ? streamOf(undefined) : inputOf(call, [file])));
}

/** Success when every operand is there. A failure is never taken as sure, so what follows it is still reported. */
export function succeedsOn(call: Invocation, files: readonly Arg[]): 0 | undefined {
  const { tree } = call;
  return tree.certain && files.every((file) => file.known && tree.kind(call.path(file, false) ?? "")) ? 0 : undefined;
}

/** The output of a filter that cuts each line off at its `=`. A listing of the environment then shows only names. */
export function withoutValues(output: Stream): Stream {
  return { ...output, origins: output.origins.filter(({ variable }) => variable !== "*") };
}

/** Whether working a stream out would walk the tree. */
export function isCostly({ origins }: Stream): boolean {
  return origins.some(({ costly, action }) => costly || action?.git);
}
