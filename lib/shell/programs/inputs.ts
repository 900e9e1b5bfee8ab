import type { Arg, Invocation, Stream } from "../program.ts";
import { joinStreams, streamOf } from "../stream.ts";

/** The content of each file operand. `-`, or no operand at all, is standard input. */
export function inputsOf(call: Invocation, files: readonly Arg[]): Stream[] {
  if (!files.length) return [call.stdin];
  return files.map((file) => {
    // `cat *` names folders too, and reads nothing beneath them.
    const path = call.path(file), isFolder = path !== undefined && call.tree.kind(path) === "folder";
    return file.text === "-" ? call.stdin : isFolder ? joinStreams([]) : call.read(file);
  });
}

/** The content of all the file operands, as one stream. */
export function inputOf(call: Invocation, files: readonly Arg[]): Stream {
  return joinStreams(inputsOf(call, files));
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
