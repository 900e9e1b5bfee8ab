import { compileGlob } from "../../base/glob.ts";
import { relativeTo } from "../../base/path.ts";
import type { Action } from "../action.ts";
import { type Options, parseOptions } from "../options.ts";
import type { Arg, FileView, Invocation, Programs, Stream } from "../program.ts";
import { linesOf, originsOf, streamOf, toArg } from "../stream.ts";
import { childOf } from "../tree.ts";
import { inFolder, kindOf, lastName, seenFrom } from "./transfer.ts";

const TAR =
  "c|create x|get|extract t|list r|append u|update delete f|file= C|directory= T|files-from= exclude= X|exclude-from= " +
  "strip-components= O|to-stdout k|skip-old-files|keep-old-files remove-files I|use-compress-program= b= H|format= " +
  "xform|transform= owner= group= mtime= mode= sort= null one-top-level=?";

interface Member {
  name: string;
  /** The file that it was made from, when this call packed it. */
  source?: string;
}

/** A file or folder to pack, by the name that it gets in the archive. */
interface Input {
  name: Arg;
  folder?: Arg;
}

interface Packing {
  excluded: string[];
  /** The archive keeps the members that it has. */
  adds: boolean;
  moves: boolean;
  /** Members lose their folders. */
  flat?: boolean;
}

/** The members of each archive that the call itself makes, worked out if it goes on to unpack it. */
const packed = new WeakMap<Action, () => Member[] | undefined>();

export const programs: Programs = { tar, bsdtar: tar, gtar: tar, zip, unzip };

async function tar(call: Invocation): Promise<void> {
  const args = withDashes(call.args), options = parseOptions(args, TAR), given = options.value("file");
  const file = given?.text === "-" ? undefined : given;
  const excluded = options.values("exclude").map(({ text }) => text);
  if (options.has("create", "append", "update", "delete")) {
    const packing = { excluded, adds: !options.has("create"), moves: options.has("remove-files") };
    return pack(call, await inputsOfTar(call, args, options), file, packing);
  }
  const archive = file ? call.read(file) : call.stdin;
  if (!options.has("extract")) return;
  if (options.has("to-stdout")) return call.print(streamOf(undefined, archive.origins));
  const strip = Number(options.value("strip-components")?.text ?? 0);
  const members = options.has("transform", "one-top-level") ? undefined : await membersOf(call, archive, file);
  const chosen = members && select(members, options.operands, excluded)
    .map((member) => ({ ...member, name: member.name.split("/").slice(strip).join("/") }));
  unpack(call, chosen, options.value("directory"), options.has("keep-old-files"));
}

async function inputsOfTar(call: Invocation, args: Arg[], options: Options): Promise<Input[]> {
  // `-C` applies to the names after it.
  const folderOf = (operand: Arg) =>
    options.has("directory") ? parseOptions(args.slice(0, args.indexOf(operand)), TAR).value("directory") : undefined;
  const inputs = options.has("delete") ? [] : options.operands.map((name) => ({ name, folder: folderOf(name) }));
  for (const list of options.values("files-from")) {
    const text = await (list.text === "-" ? call.stdin : call.read(list)).text(), known = text !== undefined;
    for (const line of linesOf(text ?? "$FILES", options.has("null") ? "\0" : "\n")) {
      inputs.push({ name: { text: line, known, found: true }, folder: options.value("directory") });
    }
  }
  return inputs;
}

/** `tar czf out.tgz` gives its letters first and their values after them. */
function withDashes(args: Arg[]): Arg[] {
  const [first, ...rest] = args;
  if (!first || first.text[0] === "-") return args;
  const takeValue = (letter: string) => "fCTXbI".includes(letter) ? rest.splice(0, 1) : [];
  const options = [...first.text].flatMap((letter) => [toArg(`-${letter}`), ...takeValue(letter)]);
  return [...options, ...rest];
}

function zip(call: Invocation): void {
  const { args, excluded } = withoutExcluded(call.args);
  const options = parseOptions(args, "m|move d|delete r|recurse-paths j|junk-paths P|password= b= n= t= Z=");
  const [first, ...names] = options.operands;
  if (!first) return;
  const suffix = lastName(first.text).includes(".") ? "" : ".zip";
  const file = first.text === "-" ? undefined : { ...first, text: first.text + suffix };
  const taken = names.filter((name) => options.has("recurse-paths") || kindOf(call, name) !== "folder");
  const adds = !!file && !!kindOf(call, file);
  const packing = { excluded, adds, moves: options.has("move"), flat: options.has("junk-paths") };
  pack(call, options.has("delete") ? [] : taken.map((name) => ({ name })), file, packing);
}

async function unzip(call: Invocation): Promise<void> {
  const { args, excluded } = withoutExcluded(call.args),
    options = parseOptions(args, "d= P="),
    [file, ...names] = options.operands;
  if (!file || options.has("l", "t", "v", "Z", "z")) return;
  const archive = call.read(file);
  if (options.has("p", "c")) return call.print(streamOf(undefined, archive.origins));
  const members = await membersOf(call, archive, file);
  const chosen = members && select(members, names, excluded);
  unpack(call, options.has("j") ? chosen?.map(flattened) : chosen, options.value("d"), !options.has("o"));
}

/** `-x` takes every word up to the next option. */
function withoutExcluded(words: Arg[]): { args: Arg[]; excluded: string[] } {
  const args: Arg[] = [], excluded: string[] = [];
  let excluding = false;
  for (const word of words) {
    if (word.text[0] === "-") excluding = /^(-x|--exclude)$/.test(word.text);
    else if (excluding) excluded.push(word.text);
    if (!excluding) args.push(word);
  }
  return { args, excluded };
}

function pack(
  call: Invocation,
  inputs: Input[],
  file: Arg | undefined,
  { excluded, adds, moves, flat }: Packing,
): void {
  const sources = inputs.map(({ name, folder }) => seenFrom(folder, name));
  const { tree } = call, paths = sources.map((source) => call.path(source));
  packed.set(call.action, () => {
    if (adds || !paths.every((path) => path !== undefined)) return undefined;
    const members = paths.flatMap((path, at) => membersAt(tree, path, inputs[at].name.text));
    return select(flat ? members.map(flattened) : members, [], excluded);
  });
  const content = streamOf(undefined, originsOf(sources.map((source) => call.read(source))));
  if (file) call.write(file, { kind: adds ? "edit" : "replace", content });
  else call.print(content);
  if (moves) { for (const source of sources) call.remove(source, { movedTo: file && call.path(file) }); }
}

function membersAt(tree: FileView, root: string, name: string): Member[] {
  if (tree.kind(root) === "file") return [{ name, source: root }];
  return [...tree.walk(root)].filter(({ kind }) => kind === "file")
    .map(({ path }) => ({ name: childOf(name, relativeTo(root, path)), source: path }));
}

function flattened(member: Member): Member {
  return { ...member, name: lastName(member.name) };
}

async function membersOf(call: Invocation, archive: Stream, file: Arg | undefined): Promise<Member[] | undefined> {
  const maker = archive.origins.find(({ action }) => action && packed.has(action))?.action;
  if (maker) return packed.get(maker)?.();
  const path = file ? call.path(file) : archive.origins.find(({ read }) => read)?.read?.path;
  if (!path || !call.tree.info(path)?.isFile) return undefined;
  return (await (await import("./archive_index.ts")).archiveNames(path, call.deadline))?.map((name) => ({ name }));
}

function select(members: Member[], wanted: Arg[], excluded: string[]): Member[] {
  const test = (patterns: string[]) =>
    patterns.flatMap((pattern) => [pattern, `${pattern.replace(/\/$/, "")}/*`]).map((glob) => compileGlob(glob));
  const wants = test(wanted.map(({ text, known }) => known ? text : "*")),
    drops = test(excluded.flatMap((glob) => [glob, `*/${glob}`]));
  return members.filter(({ name }) => (!wants.length || wants.some((is) => is(name))) && !drops.some((is) => is(name)));
}

function unpack(call: Invocation, members: Member[] | undefined, folder: Arg = toArg("."), keeps = false): void {
  if (!members && keeps) return void (call.action.opaque = true);
  if (!members) {
    return call.unknown(
      "write",
      `${call.name} would unpack files that are not known into "${folder.text}".`,
      call.path(folder),
    );
  }
  for (const { name, source } of members) {
    call.deadline();
    const target = inFolder(folder, name);
    if (name && !(keeps && kindOf(call, target))) {
      call.write(target, source ? { from: [source] } : {});
    }
  }
}
