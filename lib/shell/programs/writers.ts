// Programs that write the files that they are given.
import { dirname } from "../../base/path.ts";
import { type Options, parseOptions } from "../options.ts";
import type { Arg, Invocation, Programs } from "../program.ts";
import { inputOf, linesOf, streamOf, succeedsOn, toArg } from "../stream.ts";
import { childOf } from "../tree.ts";

let temporaries = 0;

export const programs: Programs = {
  touch(call) {
    const options = parseOptions(call.args, "c|no-create d|date= r|reference= t=");
    for (const file of options.operands) {
      const path = call.path(file), kind = path && call.tree.kind(path);
      if (kind || !options.has("no-create")) {
        call.write(file, kind === "folder" ? { kind: "touch", modeOnly: true } : { kind: "touch" });
      }
    }
    return 0;
  },
  mkdir(call) {
    const options = parseOptions(call.args, "p|parents m|mode="), { tree } = call;
    const isNew = options.operands.map((folder) => call.path(folder)).every((path) =>
      path && !tree.kind(path) && tree.kind(dirname(path))
    );
    const isTaken = (folder: Arg) => tree.kind(call.path(folder) ?? "") === "file";
    for (const folder of options.operands) if (!isTaken(folder)) call.makeFolder(folder);
    if (options.operands.some(isTaken)) call.fail();
    return options.has("parents") || (isNew && tree.certain) ? 0 : undefined;
  },
  mkfifo: (call) => parseOptions(call.args, "m|mode=").operands.forEach((file) => call.write(file)),
  mktemp(call) {
    const options = parseOptions(call.args, "d|directory u|dry-run p= tmpdir=? suffix="), [given] = options.operands;
    const temporary = call.variable("TMPDIR") ?? toArg("/tmp");
    const folder = options.value("p", "tmpdir") ?? (!given || options.has("t", "tmpdir") ? temporary : undefined);
    const template = given?.text.includes("XXX") ? given.text : `${given?.text ?? "tmp"}.XXXXXXXXXX`;
    const name = template.replace(/XXX+/, ({ length }) => String(++temporaries).padStart(length, "X")) +
      (options.value("suffix")?.text ?? "");
    // Whatever the name, it is a new one, so a part that is not known does no harm.
    const path = folder ? childOf(folder.known ? folder.text : "/tmp", name) : name;
    if (!options.has("dry-run")) options.has("directory") ? call.makeFolder(path) : call.write(path, { kind: "touch" });
    call.print(`${path}\n`);
    return 0;
  },
  tee(call) {
    const options = parseOptions(call.args, "a|append output-error=?"), content = call.stdin;
    for (const file of options.operands) {
      call.write(file, { kind: options.has("append") ? "append" : "replace", content });
    }
    call.print(content);
    return 0;
  },
  sponge(call) {
    const options = parseOptions(call.args, "a"), [file] = options.operands, content = call.stdin;
    if (!file) return call.print(content);
    const inPlace = content.origins.some(({ read }) => read && read.path === call.path(file));
    call.write(file, { kind: options.has("a") ? "append" : inPlace ? "edit" : "replace", content });
  },
  dd(call) {
    const operand = (name: string) => {
      const arg = call.args.findLast(({ text }) => text.startsWith(`${name}=`));
      return arg && { ...arg, text: arg.text.slice(name.length + 1) };
    };
    const [from, to] = [operand("if"), operand("of")], input = from ? call.read(from) : call.stdin;
    const content = ["count", "skip", "seek", "conv"].some(operand) ? streamOf(undefined, input.origins) : input;
    const keeps = operand("conv")?.text.includes("notrunc"),
      appends = keeps && operand("oflag")?.text.includes("append");
    if (to) call.write(to, { kind: appends ? "append" : keeps ? "edit" : "replace", content });
    else call.print(content);
  },
  truncate(call) {
    const options = parseOptions(call.args, "s|size= r|reference= c|no-create"),
      size = options.value("size")?.text ?? "";
    for (const file of options.operands) {
      if (options.has("no-create") && file.known && succeedsOn(call, [file]) === undefined) continue;
      call.write(file, /^[+>]/.test(size) ? { kind: "append" } : size === "0" ? { text: "" } : {});
    }
  },
  fallocate: (call) =>
    parseOptions(call.args, "l|length= o|offset=").operands.forEach((file) => call.write(file, { kind: "edit" })),
  chmod: changeMode,
  chown: changeMode,
  chgrp: changeMode,
  split,
};

async function split(call: Invocation): Promise<void> {
  const table = "l|lines= b|bytes= n|number= C= a|suffix-length= d numeric-suffixes=? additional-suffix=";
  const options = parseOptions(call.args, table), [file, prefix = toArg("x")] = options.operands;
  const input = inputOf(call, file ? [file] : []), count = countPieces(await input.text(), options);
  const digits = options.has("d", "numeric-suffixes") ? "0123456789" : "abcdefghijklmnopqrstuvwxyz";
  if (!(count <= digits.length ** 2)) return call.write({ text: `${prefix.text}*`, known: false });
  const width = Number(options.value("suffix-length")?.text) % 100 || 2;
  for (let at = 0; at < count; at++) {
    const suffix = at.toString(digits.length).padStart(width, "0").replace(
      /./g,
      (digit) => digits[parseInt(digit, 36)],
    );
    const name = prefix.text + suffix + (options.value("additional-suffix")?.text ?? "");
    call.write({ ...prefix, text: name }, { content: streamOf(undefined, input.origins) });
  }
}

/** NaN when it cannot be told. */
function countPieces(text: string | undefined, options: Options): number {
  if (options.has("number")) return Number(options.value("number")?.text);
  if (text === undefined || options.has("C")) return NaN;
  const size = options.value("lines", "bytes")?.text ?? "1000";
  const scale = 1024 ** ("kmg".indexOf(size.slice(-1).toLowerCase()) + 1);
  const units = options.has("bytes") ? new TextEncoder().encode(text) : linesOf(text);
  return Math.ceil(units.length / (parseInt(size) * scale));
}

function changeMode(call: Invocation): 0 | undefined {
  const words = call.args.filter(({ text }) => !/^-([RvcfhHLP]+$|-)/.test(text));
  const files = words.slice(Number(!call.args.some(({ text }) => text.startsWith("--reference"))));
  for (const file of files) if (call.path(file)) call.write(file, { kind: "touch", modeOnly: true });
  return succeedsOn(call, files);
}
