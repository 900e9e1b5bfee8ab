import { displayed, filtered, fromJson, mapped, toJson } from "./collection_methods.ts";
import { environment, input, openFile, output, pure, removes, SHARED, transfers, writeTo } from "./library_objects.ts";
import type { Builtin, Interpreter, Language } from "./language.ts";
import { contains, operate } from "./operators.ts";
import { baseName, folderOf } from "./path_text.ts";
import { parsePhp } from "./php_parser.ts";
import { linesWithEnds, TEXT_METHODS } from "./text_methods.ts";
import {
  bare,
  byName,
  concatenate,
  derived,
  Instance,
  itemsOf,
  Library,
  partOf,
  spelling,
  UNKNOWN,
  type Value,
} from "./values.ts";

const [IGNORE_NEW_LINES, APPEND, BRACE, ONLY_FOLDERS] = [2, 8, 1024, 8192];

const STREAMS = byName({ "php://stdin": input, "php://stdout php://output": output(1), "php://stderr": output(2) });

function canonical(name: string): string {
  return name.replace(/^\\/, "").toLowerCase();
}

function hasFlag(flags: Value | undefined, flag: number): boolean {
  return typeof flags === "number" && (flags & flag) > 0;
}

/** A file, a standard stream, or an address such as `https://...`, which is no file. */
function open(path: Value, mode: string | undefined, interpreter: Interpreter): Value {
  const name = spelling(path) ?? "";
  if (/^\w+:\/\//.test(name)) return STREAMS[name]?.(interpreter) ?? UNKNOWN;
  return openFile(interpreter.runtime, path, mode?.replace(/^c/, "r+"));
}

function contentOf(file: Value | undefined): Value | Promise<Value> {
  return file instanceof Instance ? file.content() : derived(undefined, file);
}

/** A callback may be given by its name. */
function callable(callback: Value): Value {
  return typeof callback === "string" ? new Library(canonical(callback)) : callback;
}

function entries([array]: Value[]): Value {
  const plain = bare(array);
  if (plain instanceof Map) return partOf(array, [...plain]);
  return itemsOf(array)?.map((item, index) => [index, item]) ?? derived(undefined, array);
}

/** A method of strings, as a function whose first argument is the string. */
function ofText(method: string): Builtin {
  return ([text = UNKNOWN, ...args]) => TEXT_METHODS[method](text, args);
}

const format = ([template = UNKNOWN, ...values]: Value[]) => operate("%", template, values);

const FUNCTIONS = byName<Builtin>({
  entries,
  echo: (args, { runtime }) => runtime.print(args, ""),
  printf: (args, { runtime }) => runtime.print([format(args)], ""),
  "print_r var_dump var_export": ([value = UNKNOWN], { runtime }) =>
    runtime.print([derived(undefined, displayed(value))]),
  "readfile highlight_file": async ([path], interpreter) =>
    interpreter.runtime.print([await contentOf(open(path, "r", interpreter))], ""),
  phpinfo: (_, { runtime }) => runtime.print([runtime.variable(undefined)]),
  file_get_contents: ([path], interpreter) => contentOf(open(path, "r", interpreter)),
  file: async ([path, flags], interpreter) => {
    const text = await contentOf(open(path, "r", interpreter));
    return hasFlag(flags, IGNORE_NEW_LINES) ? TEXT_METHODS.splitlines(text, []) : linesWithEnds(text);
  },
  parse_ini_file: async ([path], { runtime }) => derived(undefined, await runtime.read(path)),
  file_put_contents: ([path, data = UNKNOWN, flags], interpreter) =>
    writeTo(open(path, hasFlag(flags, APPEND) ? "a" : "w", interpreter), concatenate(itemsOf(data) ?? [data])),
  "fopen gzopen splfileobject": ([path, mode = "r"], interpreter) => open(path, spelling(mode), interpreter),
  "fwrite fputs gzwrite": ([file, data = UNKNOWN]) => writeTo(file, data),
  "fprintf fputcsv ftruncate": ([file, ...args]) => writeTo(file, derived(undefined, args)),
  stream_get_contents: ([file]) => contentOf(file),
  "fread fgets fgetcsv": async ([file]) => derived(undefined, await contentOf(file)),
  unlink: removes("file"),
  rmdir: removes("empty folder"),
  rename: transfers({ moves: true }),
  copy: ([from, to], { runtime }) =>
    spelling(from)?.includes("://") ? runtime.write(to, UNKNOWN) : runtime.transfer(from, to),
  touch: ([path], { runtime }) => runtime.touch(path),
  chmod: SHARED.changeMode,
  "symlink link": SHARED.link,
  mkdir: SHARED.makeFolder,
  chdir: SHARED.changeFolder,
  getcwd: SHARED.cwd,
  realpath: SHARED.absolute,
  file_exists: SHARED.exists,
  is_file: SHARED.isFile,
  is_dir: SHARED.isFolder,
  sys_get_temp_dir: SHARED.temporaryFolder,
  tempnam: ([folder, prefix = ""], { runtime }) => runtime.scratch(false, concatenate([folder, prefix], "/")),
  glob: ([pattern, flags], { runtime }) =>
    runtime.glob(".", pattern, { braces: hasFlag(flags, BRACE) })
      ?.filter((path) => !hasFlag(flags, ONLY_FOLDERS) || runtime.is(path, "folder")),
  scandir: ([folder], { runtime }) => {
    const names = runtime.list(folder);
    return names && [".", "..", ...names];
  },
  "system passthru": async ([command], { runtime }) => void await runtime.run(command),
  "exec shell_exec popen proc_open": ([command], { runtime }) => runtime.run(command, { capture: true }),
  escapeshellarg: SHARED.quoteForShell,
  getenv: ([name], { runtime }) => runtime.variable(name),
  eval: SHARED.evaluate,
  "exit die": SHARED.exit,
  basename: pure(baseName),
  dirname: pure((path) => folderOf(path) || "."),
  sprintf: format,
  trim: ofText("trim"),
  rtrim: ofText("rstrip"),
  str_starts_with: ofText("startswith"),
  str_ends_with: ofText("endswith"),
  str_contains: ofText("includes"),
  str_replace: ([from, to, text = UNKNOWN]) => TEXT_METHODS.replace(text, [from, to]),
  explode: ([separator, text = UNKNOWN]) => TEXT_METHODS.split(text, [separator]),
  "implode join": ([separator = UNKNOWN, list]) => TEXT_METHODS.join(separator, [list]),
  json_decode: ([text]) => fromJson(text),
  json_encode: ([value]) => toJson(value, undefined),
  count: ([list]) => itemsOf(list)?.length,
  in_array: ([item, list]) => contains(list, item),
  array_diff: ([list, others]) =>
    itemsOf(list)?.filter((item) => contains(others, item) !== true) ?? derived(undefined, list),
  array_merge: (lists) => lists.flatMap((list) => itemsOf(list) ?? [derived(undefined, list)]),
  array_map: ([callback, list], interpreter) => mapped(interpreter, list, callable(callback)),
  array_walk: ([list, callback], interpreter) => mapped(interpreter, list, callable(callback)),
  array_filter: ([list, callback = ([item]) => item], interpreter) => filtered(interpreter, list, callable(callback)),
  call_user_func: ([callback, ...args], interpreter) => interpreter.invoke(callable(callback), args),
  "strlen isset empty array_keys md5 sha1 hash": SHARED.hidesInput,
});

/** PHP's file and process functions. Names are in lower case. */
export const php: Language = {
  parse: parsePhp,
  canonical,
  emptyIsFalse: true,
  assignsLocally: true,
  functions: FUNCTIONS,
  constants: byName<(interpreter: Interpreter) => Value>({
    true: () => true,
    false: () => false,
    null: () => null,
    "$_env $_server": environment,
    $argv: ({ args }) => ["php", ...args],
    stdin: input,
    stdout: output(1),
    stderr: output(2),
    __dir__: () => ".",
    php_eol: () => "\n",
    directory_separator: () => "/",
    file_ignore_new_lines: () => IGNORE_NEW_LINES,
    file_skip_empty_lines: () => 4,
    file_append: () => APPEND,
    lock_ex: () => 2,
    glob_brace: () => BRACE,
    glob_onlydir: () => ONLY_FOLDERS,
  }),
};
