import { compileGlob } from "../../base/glob.ts";
import { dictionaryPart, displayed, filtered, fromJson, mapped, sorted, toJson } from "./collection_methods.ts";
import {
  environment,
  input,
  openFile,
  output,
  pure,
  readVariable,
  removes,
  SHARED,
  transfers,
  writeTo,
} from "./library_objects.ts";
import type { Builtin, Interpreter, Language } from "./language.ts";
import { extensionOf, folderOf, joinPaths, nameOf, tidyPath, withoutExtension } from "./path_text.ts";
import { parsePython } from "./python_syntax.ts";
import { pathMember, pathOf } from "./python_paths.ts";
import { PROCESS_FUNCTIONS } from "./python_processes.ts";
import { REGEX_FUNCTIONS } from "./python_regex.ts";
import { linesWithEnds } from "./text_methods.ts";
import {
  argument,
  bare,
  byName,
  concatenate,
  derived,
  Instance,
  instance,
  itemsOf,
  Library,
  option,
  positional,
  Sequence,
  spelling,
  UNKNOWN,
  type Value,
} from "./values.ts";
import type { Runtime } from "./runtime.ts";

const MAX_RANGE = 10_000;

const contentOf = (file: Value | undefined) => file instanceof Instance ? file.content() : file ?? UNKNOWN;

async function print(args: Value[], { runtime }: Interpreter): Promise<void> {
  const text = concatenate([
    concatenate(positional(args).map(displayed), spelling(option(args, "sep")) ?? " "),
    option(args, "end") ?? "\n",
  ]);
  const file = option(args, "file");
  if (file instanceof Instance) await writeTo(file, text);
  else runtime.print([text], "");
}

function glob(args: Value[], interpreter: Interpreter): Value | undefined {
  const recursive = interpreter.truth(option(args, "recursive") ?? false) !== false;
  return interpreter.runtime.glob(option(args, "root_dir") ?? ".", argument(args, 0, "pathname"), { recursive });
}

/** `os.walk`. A loop prunes it by changing the list of folders. */
function* walk(folder: Value, runtime: Runtime, isTopDown: boolean): Generator<Value> {
  const listing = runtime.list(folder);
  if (!listing) return yield UNKNOWN;
  const names = Map.groupBy(listing, (name) => runtime.is(joinPaths([folder, name]), "folder") === true);
  const folders = names.get(true) ?? [], entry = [folder, folders, names.get(false) ?? []];
  if (isTopDown) yield entry;
  for (const name of folders) {
    const inner = concatenate([folder, name], spelling(folder)!.endsWith("/") ? "" : "/");
    const path = runtime.call.path(runtime.locate(inner), false);
    if (!path || runtime.call.tree.kind(path) !== "link") yield* walk(inner, runtime, isTopDown);
  }
  if (!isTopDown) yield entry;
}

function scan([folder = "."]: Value[], { runtime }: Interpreter): Value | undefined {
  return runtime.list(folder)?.map((name) => {
    const path = joinPaths([folder, name]);
    return instance({ name, path, is_file: () => runtime.is(path, "file"), is_dir: () => runtime.is(path, "folder") });
  });
}

function range(args: Value[]): Value | undefined {
  if (!args.every((arg) => typeof arg === "number")) return undefined;
  const [start, end, step = 1] = args.length > 1 ? args : [0, args[0]];
  const length = Math.ceil((end - start) / step);
  return length <= MAX_RANGE ? Array.from({ length }, (_, index) => start + index * step) : undefined;
}

/** The flags of `os.open`, with bits of gatekit's own. Those that change nothing in the file have none. */
const OPEN_FLAGS = byName({
  "O_RDONLY O_NONBLOCK O_CLOEXEC O_NOFOLLOW O_DIRECTORY O_SYNC": 0,
  "O_WRONLY O_RDWR O_CREAT": 1,
  O_APPEND: 2,
  O_EXCL: 4,
  O_TRUNC: 8,
});

function openDescriptor([path, flags]: Value[], { runtime }: Interpreter): Value {
  if (typeof flags !== "number") return openFile(runtime, path, undefined);
  if (flags & OPEN_FLAGS.O_TRUNC) return openFile(runtime, path, "w");
  if (flags & OPEN_FLAGS.O_EXCL) return openFile(runtime, path, "x");
  if (flags & OPEN_FLAGS.O_APPEND) return openFile(runtime, path, "a");
  return openFile(runtime, path, flags ? "w" : "r");
}

/** `fileinput.input`. With `inplace`, what the loop prints goes into the files. */
async function readLines(args: Value[], interpreter: Interpreter): Promise<Value> {
  const { runtime } = interpreter, given = argument(args, 0, "files") ?? interpreter.args;
  const lines: Value[] = [], suffix = option(args, "backup");
  for (const file of itemsOf(given) ?? [given]) {
    if (interpreter.truth(argument(args, 1, "inplace") ?? false) === false) {
      lines.push(derived(undefined, await runtime.read(file)));
    } else {
      if (spelling(suffix)) runtime.transfer(file, concatenate([file, suffix!]));
      runtime.write(file, UNKNOWN, "edit");
    }
  }
  return derived(undefined, lines);
}

async function listOf([source = []]: Value[]): Promise<Value> {
  if (source instanceof Sequence) return [...source.items];
  if (source instanceof Instance) return linesWithEnds(await source.content());
  return bare(source) instanceof Map ? dictionaryPart(source, "keys") : itemsOf(source) ?? derived(undefined, source);
}

const FUNCTIONS = byName<Builtin>({
  "print pprint.pprint pprint.pp": print,
  "open io.open codecs.open gzip.open bz2.open lzma.open": (args, { runtime }) =>
    openFile(runtime, argument(args, 0, "file"), spelling(argument(args, 1, "mode") ?? "r")),
  "zipfile.ZipFile tarfile.open": (args, { runtime }) => {
    if (/^[wax]/.test(spelling(argument(args, 1, "mode")) ?? "")) {
      runtime.write(argument(args, 0, "file", "name"), UNKNOWN);
    }
  },
  "shutil.make_archive": ([base, format], { runtime }) => {
    const ending = spelling(format)?.replace(/^(gz|xz)tar$/, "tar.$1").replace("bztar", "tar.bz2");
    runtime.write(concatenate([base, ".", ending ?? UNKNOWN]), UNKNOWN);
  },
  "urllib.request.urlretrieve": ([, path], { runtime }) =>
    path === undefined ? undefined : runtime.write(path, UNKNOWN),
  "fileinput.input fileinput.FileInput": readLines,
  "dotenv.dotenv_values": ([path = ".env"], { runtime }) => runtime.read(path).then((text) => derived(undefined, text)),
  "os.remove os.unlink": removes("file"),
  "os.rmdir os.removedirs": removes("empty folder"),
  "shutil.rmtree": removes("anything"),
  "os.rename os.replace os.renames": transfers({ moves: true }),
  "shutil.move": transfers({ moves: true, into: true }),
  "shutil.copy shutil.copy2": transfers({ into: true }),
  "shutil.copyfile shutil.copytree": transfers({}),
  "shutil.copyfileobj": async ([from, to]) => writeTo(to, await contentOf(from)),
  "os.open": openDescriptor,
  "os.fdopen": SHARED.same,
  "os.write": ([file, content]) => writeTo(file, content),
  "os.truncate": SHARED.truncate,
  "os.utime": SHARED.touch,
  "os.chmod": SHARED.changeMode,
  "os.symlink os.link": SHARED.link,
  "os.mkdir os.makedirs": SHARED.makeFolder,
  "os.chdir": SHARED.changeFolder,
  "os.getcwd": SHARED.cwd,
  "os.getenv": (args, { runtime }) => readVariable(runtime, args),
  "os.listdir": ([folder = "."], { runtime }) => runtime.list(folder),
  "os.scandir": scan,
  "os.walk": (args, { runtime }) => new Sequence(walk(args[0], runtime, argument(args, 1, "topdown") !== false)),
  "glob.glob glob.iglob": glob,
  "fnmatch.fnmatch": pure((name, pattern) => compileGlob(pattern)(name)),
  "fnmatch.filter": ([names, pattern]) =>
    spelling(pattern) === undefined
      ? undefined
      : itemsOf(names)?.filter((name) => compileGlob(spelling(pattern)!)(spelling(name) ?? "")),
  "os.path.join": (args) => joinPaths(args),
  "os.path.basename": pure(nameOf),
  "os.path.dirname": pure(folderOf),
  "os.path.normpath": pure(tidyPath),
  "os.path.splitext": pure((path) => [withoutExtension(path), extensionOf(path)]),
  "os.path.abspath os.path.realpath": SHARED.absolute,
  "os.path.expanduser": ([path], { runtime }) => runtime.expandHome(path),
  "os.path.exists os.path.lexists": SHARED.exists,
  "os.path.isfile": SHARED.isFile,
  "os.path.isdir": SHARED.isFolder,
  "pathlib.Path pathlib.PurePath pathlib.PosixPath": (args) => pathOf(...args),
  "pathlib.Path.cwd": (_, { runtime }) => pathOf(runtime.absolute(".")),
  "pathlib.Path.home": (_, { runtime }) => pathOf(runtime.variable("HOME")),
  "pathlib.Path.unlink": removes("file"),
  "tempfile.gettempdir": SHARED.temporaryFolder,
  "tempfile.mkdtemp": (_, { runtime }) => runtime.scratch(true),
  "tempfile.TemporaryDirectory": (_, { runtime }) => runtime.scratch(true),
  "tempfile.mktemp": (_, { runtime }) => runtime.scratch(false),
  "tempfile.mkstemp": (_, { runtime }) => [UNKNOWN, runtime.scratch(false)],
  "tempfile.NamedTemporaryFile": (_, { runtime }) => openFile(runtime, runtime.scratch(false), "w"),
  "json.loads": ([text]) => fromJson(text),
  "json.load": async ([file]) => fromJson(await contentOf(file)),
  "json.dumps": (args) => toJson(args[0], option(args, "indent")),
  "json.dump": (args) => writeTo(argument(args, 1, "fp"), toJson(args[0], option(args, "indent"))),
  "yaml.dump yaml.safe_dump pickle.dump toml.dump": async ([value, file]) => {
    await writeTo(file, derived(undefined, value));
    return derived(undefined, value);
  },
  "str os.fspath": ([value = ""]) => derived(spelling(value), value),
  int: pure((text) => /^\d+$/.test(text) ? Number(text) : undefined),
  format: pure((text, width) => /^0\d\d?d?$/.test(width) ? text.padStart(parseInt(width), "0") : undefined),
  len: ([value]) => itemsOf(value)?.length ?? spelling(value)?.length,
  "bool any all isinstance type hash hashlib.sha256 hashlib.sha1 hashlib.md5": SHARED.hidesInput,
  "list tuple set iter": listOf,
  dict: ([first = new Map()]) => bare(first) instanceof Map ? first : derived(undefined, first),
  sorted: async (args) => sorted(await listOf(args), args.length === 1),
  reversed: ([list]) => itemsOf(list)?.reverse() ?? derived(undefined, list),
  range,
  enumerate: async (args) => {
    const list = await listOf(args), start = Number(spelling(argument(args, 1, "start") ?? 0));
    return itemsOf(list)?.map((item, index) => [start + index, item]) ?? list;
  },
  zip: ([left, right]) =>
    itemsOf(left)?.map((item, index) => [item, itemsOf(right)?.[index] ?? UNKNOWN]) ?? derived(undefined, left, right),
  map: ([callback, list], interpreter) => mapped(interpreter, list, callback),
  filter: ([callback, list], interpreter) => filtered(interpreter, list, callback),
  "exec eval": SHARED.evaluate,
  "exit quit sys.exit os._exit": SHARED.exit,
  "__import__ importlib.import_module": pure((name) => new Library(name)),
  getattr: ([module, name]) =>
    module instanceof Library && spelling(name)
      ? new Library(`${module.name}.${spelling(name)}`)
      : derived(undefined, module),
});

/** Python 3 and its standard library. */
export const python: Language = {
  parse: parsePython,
  emptyIsFalse: true,
  assignsLocally: true,
  loopsOverKeys: true,
  functions: { ...FUNCTIONS, ...PROCESS_FUNCTIONS, ...REGEX_FUNCTIONS },
  constants: {
    ...Object.fromEntries(Object.entries(OPEN_FLAGS).map(([name, bit]) => [`os.${name}`, () => bit])),
    __name__: () => "__main__",
    "os.sep": () => "/",
    "os.devnull": () => "/dev/null",
    "os.environ": environment,
    "sys.argv": ({ file = "-c", args }) => [file, ...args],
    __file__: ({ file }) => file,
    "sys.executable": () => "python3",
    "sys.stdin": input,
    "sys.stdout": output(1),
    "sys.stderr": output(2),
  },
  member: pathMember,
};
