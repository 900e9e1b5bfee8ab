// Programs that print names and numbers, which other commands build paths from.
import { relativeTo } from "../../base/path.ts";
import { LIMITS } from "../limits.ts";
import { parseOptions } from "../options.ts";
import type { Arg, Invocation, Programs } from "../program.ts";
import { fromLines, originsOf, streamOf } from "../stream.ts";

export const programs: Programs = {
  basename(call) {
    const options = parseOptions(call.args, "a|multiple s|suffix="), many = options.has("multiple", "suffix");
    const suffix = (many ? options.value("suffix") : options.operands[1])?.text ?? "";
    return printEach(call, options.operands.slice(0, many ? undefined : 1), (path) => {
      const name = path.split("/").findLast(Boolean) ?? path.slice(0, 1);
      return suffix && name !== suffix && name.endsWith(suffix) ? name.slice(0, -suffix.length) : name;
    });
  },
  dirname: (call) => printEach(call, parseOptions(call.args, "").operands, parentOf),
  realpath: resolve,
  readlink: resolve,
  seq(call) {
    const padded = call.args[0]?.text === "-w",
      numbers = call.args.slice(Number(padded)).map(({ text }) => Number(text));
    const last = numbers.at(-1)!,
      first = numbers.length > 1 ? numbers[0] : 1,
      step = numbers.length > 2 ? numbers[1] : 1;
    const length = Math.floor((last - first) / step) + 1, width = padded ? call.args.at(-1)!.text.length : 0;
    if (!numbers.every(Number.isInteger) || !(length <= LIMITS.words)) return;
    call.print(() => fromLines(Array.from({ length }, (_, at) => String(first + at * step).padStart(width, "0"))));
  },
  date: (call) => standIn(call, formatDate(call.args.find(({ text }) => text[0] === "+")?.text.slice(1) ?? "%FT%T")),
  which: (call) => standIn(call, call.args.at(-1)?.known ? `/usr/bin/${call.args.at(-1)!.text}` : undefined),
  whoami: (call) => standIn(call, call.variable("USER")?.text ?? "user"),
  yes: (call) => standIn(call, call.args.map(({ text }) => text).join(" ") || "y"),
};

function printEach(call: Invocation, operands: Arg[], change: (text: string) => string | undefined): 0 | undefined {
  const lines = call.args.every(({ known }) => known) ? operands.map(({ text }) => change(text)) : [undefined];
  const known = lines.every((line) => line !== undefined);
  call.print(streamOf(known ? fromLines(lines) : undefined, originsOf(call.args)));
  return known ? 0 : undefined;
}

function parentOf(path: string): string {
  const segments = path.split("/"), last = segments.findLastIndex(Boolean);
  const kept = segments.slice(0, segments.slice(0, Math.max(last, 0)).findLastIndex(Boolean) + 1);
  return kept.join("/") || (path[0] === "/" ? "/" : ".");
}

function resolve(call: Invocation): void {
  const options = parseOptions(call.args, "relative-to= f|e|m|canonicalize"), base = options.value("relative-to");
  if (call.name === "readlink" && !options.has("canonicalize")) return;
  printEach(call, options.operands, (text) => {
    const path = call.path(text), folder = base && call.path(base);
    return path && folder ? relativeTo(folder, path) : path;
  });
}

function standIn(call: Invocation, text: string | undefined): void {
  call.print(streamOf(text === undefined ? text : `${text}\n`, [{ standIn: true }]));
}

function formatDate(format: string): string {
  const now = new Date(), two = (value: number) => String(value).padStart(2, "0");
  const fields: Record<string, string | number> = {
    Y: now.getFullYear(),
    y: two(now.getFullYear() % 100),
    m: two(now.getMonth() + 1),
    d: two(now.getDate()),
    H: two(now.getHours()),
    M: two(now.getMinutes()),
    S: two(now.getSeconds()),
    s: Math.floor(now.getTime() / 1000),
    "%": "%",
  };
  const spelled = format.replaceAll("%F", "%Y-%m-%d").replaceAll("%T", "%H:%M:%S");
  return spelled.replace(/%[-_:\d]?(.)/g, (_, letter) => String(fields[letter] ?? "0"));
}
