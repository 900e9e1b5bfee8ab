import { environment, input, openFile, output, pure, SHARED, transfers, writeTo } from "./library_objects.ts";
import type { Builtin, Interpreter, Language } from "./language.ts";
import { joinPaths } from "./path_text.ts";
import { parsePerlOrRuby } from "./perl_ruby_parser.ts";
import { substitute } from "./text_methods.ts";
import {
  argOf,
  bare,
  byName,
  concatenate,
  derived,
  FilePath,
  Instance,
  itemsOf,
  Library,
  option,
  own,
  spelling,
  Traced,
  UNKNOWN,
  type Value,
} from "./values.ts";
import type { Removable } from "./runtime.ts";

/** Perl's handles, by the name that `open` was given for them. */
const handles = new WeakMap<Interpreter, Map<string, Value>>();

function flatten(args: Value[]): Value[] {
  return args.filter((arg) => !(arg instanceof Map)).flatMap((arg) => itemsOf(arg) ?? [arg]);
}

function removesEach(takes: Removable): Builtin {
  return (args, { runtime }) => flatten(args).forEach((path) => runtime.remove(path, takes));
}

function transfersEach(moves: boolean): Builtin {
  return ([from, to], { runtime }) =>
    flatten([from]).forEach((path) => runtime.transfer(path, to, { moves, into: true }));
}

function handleOf(handle: Value | undefined, interpreter: Interpreter): Value | undefined {
  if (handle instanceof Library) return handles.get(interpreter)?.get(handle.name);
  return handle instanceof Instance ? handle : undefined;
}

function print(end: string): Builtin {
  return (args, interpreter) => {
    const file = args.length > 1 ? handleOf(args[0], interpreter) : undefined;
    return file ? writeTo(file, concatenate([...args.slice(1), end])) : interpreter.runtime.print(args, end);
  };
}

async function open([handle, how, ...rest]: Value[], interpreter: Interpreter): Promise<void> {
  const spelled = argOf(how).text.trim(), [mark] = /^(\+?[<>]{1,2}|-?\|-?)?/.exec(spelled)!;
  const named = spelled.slice(mark.length).replace(/\|$/, "").trim();
  const target = rest[0] ?? (spelling(how) === undefined ? new Traced(undefined, { draft: named }) : named);
  if (mark.includes("|") || spelled.endsWith("|")) {
    return void await interpreter.runtime.run(rest.length > 1 ? rest : target);
  }
  const file = openFile(interpreter.runtime, target, { ">": "w", "+>": "w", ">>": "a", "+<": "r+" }[mark] ?? "r");
  if (handle instanceof Library) handles.getOrInsert(interpreter, new Map()).set(handle.name, file);
}

const glob: Builtin = async ([pattern, callback], interpreter) => {
  const paths = interpreter.runtime.glob(".", pattern, { recursive: true, braces: true }) ?? UNKNOWN;
  if (typeof callback === "function") await interpreter.each(paths, async (path) => void await callback([path]));
  return paths;
};

const COMMON = byName<Builtin>({
  "system exec spawn": async (args, { runtime }) => {
    const words = flatten(args);
    await runtime.run(words.length > 1 ? words : words[0], { cwd: option(args, "chdir") });
  },
  readpipe: ([command], { runtime }) => runtime.run(command, { capture: true }),
  eval: ([code], interpreter) => typeof code === "function" ? code([]) : interpreter.evaluateText(code),
  "print printf": print(""),
  "say puts p pp": print("\n"),
  "length defined exists keys": SHARED.hidesInput,
});

/** Perl's file and process functions. */
export const perl: Language = {
  parse: (code) => parsePerlOrRuby(code, true),
  canonical: (name) => name.replace(/^(File::\w+|CORE)::/, ""),
  functions: byName<Builtin>({
    ...COMMON,
    list: (args) => flatten(args),
    substitute: ([put, text = UNKNOWN]) => substitute(text, UNKNOWN, put, 1),
    open,
    readline: async ([handle], interpreter) => {
      const file = handleOf(handle, interpreter);
      return derived(undefined, file instanceof Instance ? await file.content() : handle);
    },
    glob,
    unlink: removesEach("file"),
    rmdir: removesEach("empty folder"),
    "rmtree remove_tree": removesEach("anything"),
    rename: transfers({ moves: true }),
    "move mv": transfersEach(true),
    "copy cp": transfersEach(false),
    truncate: SHARED.truncate,
    chdir: SHARED.changeFolder,
    "mkdir make_path": SHARED.makeFolder,
    "-e": SHARED.exists,
    "-f": SHARED.isFile,
    "-d": SHARED.isFolder,
  }),
  constants: byName<(interpreter: Interpreter) => Value>({
    "$ENV %ENV": environment,
    "$ARGV @ARGV": ({ args }) => args,
    STDIN: input,
    STDOUT: output(1),
    STDERR: output(2),
  }),
};

async function openInRuby(args: Value[], { runtime }: Interpreter): Promise<Value | void> {
  const [path, second] = args, last = args.at(-1);
  const isAbsent = second === undefined || typeof second === "function" || bare(second) instanceof Map;
  const file = openFile(runtime, path, spelling(isAbsent ? option(args, "mode") ?? "r" : second));
  return typeof last === "function" ? await last([file]) : file;
}

/** With a block, the change lasts only as long as the block. */
async function changeFolder([folder, block]: Value[], { runtime }: Interpreter): Promise<void> {
  const before = runtime.absolute(".");
  runtime.changeFolder(folder);
  if (typeof block !== "function") return;
  await block([folder]);
  runtime.changeFolder(before);
}

const RUBY_FUNCTIONS = byName<Builtin>({
  ...COMMON,
  "File.read IO.read File.binread": SHARED.read,
  "File.readlines IO.readlines File.foreach IO.foreach": async ([path, block], { runtime }) => {
    const lines = derived(undefined, await runtime.read(path));
    return typeof block === "function" ? await block([lines]) : lines;
  },
  "File.write IO.write File.binwrite": (args, { runtime }) =>
    runtime.write(args[0], args[1] ?? UNKNOWN, spelling(option(args, "mode"))?.[0] === "a" ? "append" : "replace"),
  "File.open File.new open": openInRuby,
  "Pathname Pathname.new": pure((path) => new FilePath(path)),
  "File.delete File.unlink FileUtils.rm FileUtils.rm_f FileUtils.remove": removesEach("file"),
  "FileUtils.rm_r FileUtils.rm_rf FileUtils.rmtree FileUtils.remove_dir FileUtils.remove_entry": removesEach(
    "anything",
  ),
  "Dir.rmdir Dir.delete FileUtils.rmdir": removesEach("empty folder"),
  "File.rename": transfers({ moves: true }),
  "FileUtils.mv FileUtils.move": transfersEach(true),
  "FileUtils.cp FileUtils.cp_r FileUtils.copy": transfersEach(false),
  "FileUtils.touch": (args, { runtime }) => flatten(args).forEach((path) => runtime.touch(path)),
  "FileUtils.mkdir_p Dir.mkdir": SHARED.makeFolder,
  "File.truncate": SHARED.truncate,
  "File.exist?": SHARED.exists,
  "File.join": (args) => joinPaths(args),
  "File.expand_path": ([path, from = "."], { runtime }) =>
    runtime.absolute(joinPaths([from, runtime.expandHome(path)])),
  "Dir.glob": glob,
  "Dir.children": ([folder], { runtime }) => runtime.list(folder),
  "Dir.chdir FileUtils.cd": changeFolder,
  "Dir.home": SHARED.home,
  "Dir.pwd": SHARED.cwd,
});

/** A Pathname's method is the function of that name in File or FileUtils. */
function pathnameMethod(object: Value, name: string, interpreter: Interpreter): Value | undefined {
  if (!(bare(object) instanceof FilePath)) return undefined;
  const builtin = own(RUBY_FUNCTIONS, `File.${name}`) ?? own(RUBY_FUNCTIONS, `FileUtils.${name}`);
  return builtin && ((args) => builtin([object, ...args], interpreter));
}

/** Ruby's File, FileUtils, Dir and Kernel. */
export const ruby: Language = {
  parse: (code) => parsePerlOrRuby(code, false),
  functions: RUBY_FUNCTIONS,
  member: pathnameMethod,
  constants: byName<(interpreter: Interpreter) => Value>({
    ENV: environment,
    ARGV: ({ args }) => args,
    "STDIN $stdin": input,
    "STDOUT $stdout": output(1),
  }),
};
