import { parseOptions } from "../options.ts";
import type { Arg, Invocation, Programs } from "../program.ts";
import { inputOf, streamOf } from "../stream.ts";

/** Each family's suffix, with the names that compress, decompress, and decompress to standard output. */
const FAMILIES: Record<string, string[]> = {
  ".gz": ["gzip", "gunzip", "zcat", "pigz"],
  ".bz2": ["bzip2", "bunzip2", "bzcat"],
  ".xz": ["xz", "unxz", "xzcat"],
  ".zst": ["zstd", "unzstd", "zstdcat"],
};

const TABLE =
  "d|uncompress|decompress c|to-stdout|stdout k|keep r|recursive t|test l|list f|force S|suffix= o= T|threads= rm";
const TARBALL = /\.t(gz|bz2?|xz)$/;

export const programs: Programs = Object.fromEntries(
  Object.entries(FAMILIES).flatMap(([suffix, names]) =>
    names.map((name, role) => [name, (call: Invocation) => compress(call, suffix, role === 1, role === 2)])
  ),
);

function compress(call: Invocation, usual: string, unpacks: boolean, prints: boolean): void {
  const options = parseOptions(call.args, TABLE), suffix = options.value("suffix")?.text ?? usual;
  if (options.has("test", "list")) return;
  if (prints || options.has("stdout") || !options.operands.length) {
    return call.print(streamOf(undefined, inputOf(call, options.operands).origins));
  }
  const keeps = options.has("keep") || (usual === ".zst" && !options.has("rm")), { tree } = call;
  const files = options.operands.flatMap((operand): Arg[] => {
    const path = call.path(operand);
    if (path === undefined || tree.kind(path) !== "folder") return [operand];
    const entries = options.has("recursive") ? [...tree.walk(path)] : [];
    return entries.filter(({ kind }) => kind === "file").map(({ path }) => ({ text: path, known: true, found: true }));
  });
  const expands = unpacks || options.has("decompress");
  for (const file of files) {
    const plain = file.text.endsWith(suffix) ? file.text.slice(0, -suffix.length) : file.text.replace(TARBALL, ".tar");
    if (file.known && (plain !== file.text) !== expands) continue;
    const text = expands ? plain : file.text + suffix;
    const target = options.value("o") ?? { ...file, text }, path = call.path(target);
    if (path && tree.kind(path) && !options.has("force")) continue;
    call.write(target, { content: streamOf(undefined, call.read(file).origins) });
    if (!keeps) call.remove(file, { movedTo: path });
  }
  if (!call.action.writes.length) call.fail();
}
