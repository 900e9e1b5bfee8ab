import { resolvePath } from "../../base/path.ts";
import { parseOptions } from "../options.ts";
import type { Arg, Invocation, Program, Programs, Status } from "../program.ts";
import { streamOf } from "../stream.ts";
import type { CodeOptions } from "./run_code.ts";

const PYTHON_OPTIONS = "c= m= W= X= V|version h|help";
const NODE_OPTIONS = "e|eval= p|print r|require= import= loader= experimental-loader= input-type= env-file= run= " +
  "C|conditions= c|check v|version h|help test tsconfig=";
const PHP_OPTIONS = "r|run= f|file= d|define= c= S= t= l|syntax-check v|version h|help";

const LANGUAGES = {
  python: async () => (await import("./python.ts")).python,
  javascript: async () => (await import("./javascript.ts")).javascript,
  php: async () => (await import("./php.ts")).php,
};

async function run(call: Invocation, name: keyof typeof LANGUAGES, code: Arg | undefined, options: CodeOptions) {
  const [{ runCode }, language] = await Promise.all([import("./run_code.ts"), LANGUAGES[name]()]);
  await runCode(call, language, code, options);
  return undefined;
}

/** Records what JavaScript would do. Without `code`, it is taken from standard input. */
export function runJavaScript(call: Invocation, code: Arg | undefined, options: CodeOptions): Promise<Status> {
  return run(call, "javascript", code, options);
}

/** A script file is opaque. One that this call or this session wrote is also read, for what it is sure to do. */
export async function runScriptFile(
  call: Invocation,
  name: keyof typeof LANGUAGES,
  file: Arg,
  args: Arg[],
  cwd?: string,
): Promise<void> {
  call.action.opaque = true;
  const path = call.path(cwd ? { ...file, text: resolvePath(cwd, file.text) } : file);
  call.trace?.script(path);
  if (!path || call.tree.kind(path) !== "file" || !await call.writtenBySession(path)) return;
  const [{ runScript }, language] = await Promise.all([import("./run_script.ts"), LANGUAGES[name]()]);
  await runScript(call, language, path, args, cwd);
}

async function python(call: Invocation): Promise<Status | void> {
  // All after the code or the module belongs to it, options too.
  const last = call.args.findIndex(({ text }) => /^-[a-zA-Z]*[cm]$/.test(text));
  const head = parseOptions(last < 0 ? call.args : call.args.slice(0, last + 2), PYTHON_OPTIONS, true);
  const [file, ...args] = [...head.operands, ...last < 0 ? [] : call.args.slice(last + 2)];
  if (head.has("version", "help")) return;
  if (head.has("c")) return await run(call, "python", head.value("c"), { args: file ? [file, ...args] : [] });
  if (head.value("m")?.text === "json.tool") return formatJson(call, file ? [file, ...args] : []);
  if (head.has("m")) call.action.opaque = true;
  else if (file && file.text !== "-") await runScriptFile(call, "python", file, args);
  else await run(call, "python", undefined, { args });
}

function formatJson(call: Invocation, args: Arg[]): void {
  const [from, to] = parseOptions(args, "indent=").operands;
  const { origins } = from && from.text !== "-" ? call.read(from) : call.stdin;
  const content = streamOf(undefined, origins);
  if (to) call.write(to, { content });
  else call.print(content);
}

async function node(call: Invocation): Promise<Status | void> {
  const options = parseOptions(call.args, NODE_OPTIONS, true);
  const [first, ...rest] = options.operands, prints = options.has("print"), script = options.value("run");
  if (options.has("version", "help", "check")) return;
  if (options.has("eval")) return runJavaScript(call, options.value("eval"), { args: options.operands, prints });
  if (prints) return runJavaScript(call, first, { args: rest, prints });
  if (script) {
    const { nearestManifest, runPackageScript, startFolder } = await import("../tasks/manifest.ts");
    const dir = startFolder(call, undefined), manifest = dir && await nearestManifest(call, dir, ["package.json"]);
    return manifest ? runPackageScript(call, manifest, script.text, options.operands, false) : undefined;
  }
  if (options.has("test")) call.action.opaque = true;
  else if (first && first.text !== "-") await runScriptFile(call, "javascript", first, rest);
  else await runJavaScript(call, undefined, { args: options.operands });
}

async function php(call: Invocation): Promise<void> {
  const options = parseOptions(call.args, PHP_OPTIONS, true), { operands, dashes } = options;
  if (options.has("version", "help", "syntax-check")) return;
  if (options.has("run")) return await run(call, "php", options.value("run"), { args: operands });
  const file = options.value("file") ?? (dashes === 0 ? undefined : operands.shift());
  if (file) await runScriptFile(call, "php", file, operands);
  else if (options.given.every(({ name }) => name === "define")) await run(call, "php", undefined, { args: operands });
  else call.action.opaque = true;
}

const lineEditor: Program = async (call) => (await import("./line_editors.ts")).runLineEditor(call);

/** Interpreters whose one-liners, heredocs and new scripts are looked into. */
export const programs: Programs = {
  python,
  node,
  nodejs: node,
  tsx: node,
  "ts-node": node,
  php,
  perl: lineEditor,
  ruby: lineEditor,
};
