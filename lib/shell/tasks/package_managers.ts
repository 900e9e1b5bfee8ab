import { ancestors, resolvePath } from "../../base/path.ts";
import { type Options, parseOptions } from "../options.ts";
import type { Arg, Invocation, Programs, Status } from "../program.ts";
import { allSucceed, fieldsOf, type Manifest, nearestManifest, runPackageScript, startFolder } from "./manifest.ts";

const OPTIONS: Record<string, string> = {
  npm: "C|prefix|dir= w|workspace|filter= ws|workspaces|recursive include-workspace-root ignore-scripts if-present " +
    "loglevel= registry= cache= userconfig= script-shell= tag= otp= omit= include= access= c|call= package= h|help",
  pnpm: "C|prefix|dir= F|filter-prod|filter= r|recursive w|workspace-root include-workspace-root ignore-scripts " +
    "reporter= loglevel= workspace-concurrency= resume-from= package= c|shell-mode h|help",
  yarn: "cwd|dir= ignore-scripts T|top-level|workspace-root registry= cache-folder= mutex= h|help",
  bun: "cwd|dir= F|filter= workspaces|recursive ignore-scripts e|eval= p|print= r|preload= c|config=? env-file= " +
    "shell= elide-lines= d|define= h|help",
};

const SHORTHANDS = "test start stop restart".split(" ");
const ALIASES: Record<string, Record<string, string>> = {
  npm: { "run-script": "run", rum: "run", urn: "run", t: "test", tst: "test", i: "install", ci: "install", x: "exec" },
  pnpm: { "run-script": "run", t: "test", tst: "test", i: "install", dlx: "exec" },
  yarn: { dlx: "exec" },
  bun: { i: "install", ci: "install", x: "exec" },
};

/** The project's own scripts that each command runs. */
const LIFECYCLES = new Map(Object.entries({
  install: "preinstall install postinstall preprepare prepare postprepare",
  pack: "prepack prepare postpack",
  publish: "prepublishOnly prepack prepare postpack publish postpublish",
  version: "preversion version postversion",
}));

const COMMON = "add audit bin config create help init install link list ls outdated pack publish remove unlink why";

/** Commands that win over a script or a program of the same name. */
const BUILT_IN: Record<string, string> = {
  pnpm:
    `${COMMON} dedupe deploy env fetch import licenses patch prune rb rebuild rm root setup store un uninstall up ` +
    "update upgrade version",
  yarn: `${COMMON} autoclean cache check dedupe global import info licenses login logout set tag up upgrade version`,
  bun: "a add audit build create info init install link outdated patch pm publish remove repl rm test unlink update " +
    "upgrade why",
};

interface Command {
  options: Options;
  /** `run`, `exec` or another of the manager's commands. */
  verb: string;
  words: Arg[];
}

/** The package managers. */
export const programs: Programs = {
  npm: packageManager,
  pnpm: packageManager,
  yarn: packageManager,
  bun: packageManager,
};

async function packageManager(call: Invocation): Promise<Status> {
  const command = readCommand(call.name, call.args);
  const { options, verb, words } = command;
  if (options.has("help")) return undefined;
  if (call.name === "bun" && (options.has("eval", "print") || words[0]?.text === "-")) {
    const code = options.value("eval", "print");
    const { runJavaScript } = await import("../inline/programs.ts");
    return runJavaScript(call, code, { prints: options.has("print"), args: options.operands });
  }
  if (verb !== "run" && verb !== "exec") {
    call.action.opaque = true;
    if (!LIFECYCLES.has(verb)) return undefined;
  }
  const dir = startFolder(call, options.value("dir"));
  if (!dir) return undefined;
  const selects = options.has("filter", "recursive", "workspace-root");
  const packages = selects
    ? await (await import("./workspaces.ts")).selectPackages(call, dir, options)
    : [await nearestManifest(call, dir, ["package.json"]) ?? { dir, path: "", fields: {} }];
  const statuses: Status[] = [];
  for (const manifest of packages) statuses.push(await runIn(call, manifest, command, selects ? manifest.dir : dir));
  return allSucceed(statuses);
}

function readCommand(manager: string, args: Arg[]): Command {
  // npm takes its options from anywhere before `--`. The others leave all after a script's name to the script.
  const isNpm = manager === "npm";
  const read = (words: Arg[]) => parseOptions(words, OPTIONS[manager], !isNpm);
  const options = read(isNpm ? args.map((arg) => arg.text === "-ws" ? { ...arg, text: "--ws" } : arg) : args);
  let words = manager === "yarn" ? afterWorkspace(options) : options.operands;
  const first = words[0]?.text ?? (manager === "yarn" && !options.has("version", "v") ? "install" : "help");
  const verb = Object.hasOwn(ALIASES[manager], first) ? ALIASES[manager][first] : first;
  if (manager === "bun" && first === "exec") options.given.push({ name: "shell-mode" });
  if (manager !== "bun" && SHORTHANDS.includes(verb)) {
    return { options, verb: "run", words: [{ text: verb, known: true }, ...words.slice(1)] };
  }
  const isOwn = isNpm || verb === "run" || verb === "exec" || BUILT_IN[manager].split(" ").includes(verb);
  if (!isOwn) return { options, verb: "run", words };
  words = words.slice(1);
  if (isNpm) return { options, verb, words };
  const later = read(words);
  options.given.push(...later.given);
  return { options, verb, words: later.operands };
}

/** Turns `yarn workspace NAME` and `yarn workspaces [foreach]` into options, and gives the command that follows. */
function afterWorkspace(options: Options): Arg[] {
  const [first, second, ...rest] = options.operands;
  if (first?.text === "workspace" && second) {
    options.given.push({ name: "filter", value: second });
    return rest;
  }
  if (first?.text !== "workspaces" || !["run", "foreach"].includes(second?.text)) return options.operands;
  const each = parseOptions(rest, "include|from|filter= exclude= j|jobs=", true);
  options.given.push({ name: "recursive" }, ...each.given);
  if (second.text === "run") return [second, ...rest];
  options.given.push({ name: "include-workspace-root" });
  return each.operands;
}

async function runIn(call: Invocation, manifest: Manifest, { options, verb, words }: Command, cwd: string) {
  const [name, ...args] = words;
  if (verb === "exec") return (await import("./package_runner.ts")).runNamed(call, words, options, cwd);
  if (verb !== "run") {
    const skips = options.has("ignore-scripts", "g", "global");
    if (skips || (verb === "install" && name) || (verb === "version" && !name)) return;
    for (const event of LIFECYCLES.get(verb)!.split(" ")) await runPackageScript(call, manifest, event, [], false);
    return;
  }
  if (!name) return;
  if (!name.known) {
    return void call.unknown("run", `${call.name} is given the script "${name.text}", which is not known.`);
  }
  const scripts = fieldsOf(manifest.fields.scripts);
  const hooks = !options.has("ignore-scripts") && !isModernYarn(call, manifest);
  if (call.name !== "npm" && call.name !== "pnpm" && args[0]?.text === "--") args.shift();
  if (name.text in scripts) return runPackageScript(call, manifest, name.text, args, hooks);
  if (name.text === "restart" || (call.name === "pnpm" && /^\/.+\/$/.test(name.text))) {
    const matching = name.text === "restart"
      ? ["stop", "start"]
      : await scriptsMatching(name.text.slice(1, -1), scripts);
    for (const script of matching) await runPackageScript(call, manifest, script, args, hooks);
  } else if (call.name === "npm" || options.has("filter", "recursive")) call.action.opaque ||= name.text === "start";
  else if (call.name === "bun" && /\.[cm]?[jt]sx?$|\/[^./]+$/.test(name.text)) {
    await (await import("../inline/programs.ts")).runScriptFile(call, "javascript", name, args, cwd);
  } else return (await call.run([...name.text.endsWith(".sh") ? ["sh"] : [], name, ...args], { cwd })).status;
}

async function scriptsMatching(pattern: string, scripts: Record<string, unknown>): Promise<string[]> {
  const { boundedRegex } = await import("../inline/bounded_regex.ts");
  return Object.keys(scripts).filter((name) => boundedRegex(pattern, "", name)?.test(name) ?? true);
}

/** Yarn 2 and later run no `pre` and `post` scripts. */
function isModernYarn(call: Invocation, { dir, fields }: Manifest): boolean {
  if (call.name !== "yarn") return false;
  if (typeof fields.packageManager === "string") return /^yarn@(?!1\.)/.test(fields.packageManager);
  return ancestors(dir).some((folder) => call.tree.kind(resolvePath(folder, ".yarnrc.yml")));
}
