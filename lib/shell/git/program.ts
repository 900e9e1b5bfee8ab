import { resolvePath } from "../../base/path.ts";
import type { Call } from "../bash/call.ts";
import type { Arg, Invocation, Status } from "../program.ts";
import { type GitCommand, isBuiltIn, parseSubcommand } from "./command_line.ts";

/** git's own options that take the next word. */
const VALUED = /^(-C|-c|--(git-dir|work-tree|namespace|config-env|super-prefix|attr-source))$/;
/** Subcommands that can change files in the working tree. */
const CHANGES_FILES = new RegExp(
  "^(checkout|switch|restore|reset|clean|rm|mv|stash|apply|am|merge|pull|rebase|cherry-pick|revert|read-tree|" +
    "checkout-index|worktree|submodule|clone|init|config|archive|bundle|bisect|filter-repo)$",
);
/** Subcommands that can print files that they are given. */
const PRINTS_FILES = /^(show|diff|log|blame|annotate|cat-file|grep)$/;

/** What git does with a repository, which its command line alone does not tell. */
export interface GitSimulator {
  /** Records what the subcommand does to files outside git's own folder. */
  recordEffects(call: Invocation, git: GitCommand): Promise<void>;
  /** What it prints. Undefined when that is not known. */
  outputOf(call: Invocation, git: GitCommand): Promise<string | undefined>;
}

/** Parses a run of git. The repository is read only for a subcommand that changes files, or when its output is used. */
export async function git(call: Call): Promise<Status> {
  const { command, words } = readGlobalOptions(call, call.args);
  let rest = words;
  for (const expanded = new Set<string>(); rest.length && !isBuiltIn(rest[0].text);) {
    if (!rest[0].known) call.unknown("run", `git is given "${rest[0].text}" to do, whose value is not known.`);
    const { expandAlias } = await import("./alias.ts");
    const alias = expanded.has(rest[0].text) ? undefined : expandAlias(command, rest);
    if (!alias) break;
    if ("script" in alias) {
      call.action.git = { ...command, name: rest[0].text };
      return (await call.shell(alias.script, { cwd: alias.cwd, name: rest[0].text, args: rest.slice(1) })).status;
    }
    expanded.add(rest[0].text);
    rest = readGlobalOptions(call, alias.words, command).words;
  }
  const asksHelp = /^(--help|-h)$/.test(rest[1]?.text ?? "");
  Object.assign(
    command,
    asksHelp ? parseSubcommand("help", [rest[0]]) : parseSubcommand(rest[0]?.text ?? "", rest.slice(1)),
  );
  call.action.git = command;
  for (const file of command.options["--output"] ?? []) {
    call.write({ text: resolvePath(command.dir, file), known: !command.unresolved.includes(file) });
  }
  const simulator = call.frame.session.git, output = () => simulator.outputOf(call, command);
  if (CHANGES_FILES.test(command.name)) await simulator.recordEffects(call, command);
  if (PRINTS_FILES.test(command.name) && (command.operands.length || command.paths || command.name === "grep")) {
    (await import("./reads.ts")).printFiles(call, command, output);
  } else call.print(output);
  return undefined;
}

/** Takes the options before the subcommand into `command`, and gives the words that are left. */
function readGlobalOptions(call: Invocation, args: Arg[], command = fromEnvironment(call)) {
  let at = 0;
  for (; args[at]?.text.startsWith("-"); at++) {
    const [option, attached] = args[at].text.split(/=([^]*)/);
    if (/^(--help|--version|-h|-v)$/.test(option)) return { command, words: [] };
    const given = attached === undefined && VALUED.test(option) ? args[++at] : { ...args[at], text: attached };
    if (given?.text === undefined) continue;
    const [key, value] = given.text.split(/=([^]*)/);
    if (option === "-c") command.config[key.toLowerCase()] = value ?? "true";
    else if (option === "--config-env") command.config[key.toLowerCase()] = call.variable(value)?.text ?? `$${value}`;
    else if (option === "--git-dir") command.gitDir = given.text;
    else if (option === "--work-tree") command.workTree = given.text;
    else if (option === "-C") {
      const path = resolvePath(command.dir, given.text);
      command.adrift = !given.known || (command.adrift && path !== given.text);
      command.dir = call.path(path) ?? path;
    }
    if (!given.known && /^--(git-dir|work-tree)$/.test(option)) command.adrift = true;
  }
  command.gitDir &&= resolvePath(command.dir, command.gitDir);
  command.workTree &&= resolvePath(command.dir, command.workTree);
  if (command.workTree && !`${command.dir}/`.startsWith(`${command.workTree}/`)) {
    command.gitDir ??= resolvePath(command.dir, ".git");
    command.dir = command.workTree;
  }
  return { command, words: args.slice(at) };
}

function fromEnvironment(call: Invocation): GitCommand {
  const variable = (name: string) => call.variable(name)?.known ? call.variable(name)?.text : undefined;
  const config: Record<string, string> = {};
  for (let at = 0; at < Number(variable("GIT_CONFIG_COUNT")) && variable(`GIT_CONFIG_KEY_${at}`); at++) {
    config[variable(`GIT_CONFIG_KEY_${at}`)!.toLowerCase()] = variable(`GIT_CONFIG_VALUE_${at}`) ?? "";
  }
  for (const [, key, value] of variable("GIT_CONFIG_PARAMETERS")?.matchAll(/'([^'=]+)(?:'?='?([^']*))?'/g) ?? []) {
    config[key.toLowerCase()] = value ?? "true";
  }
  return {
    ...parseSubcommand("", []),
    dir: call.path(".") ?? call.action.cwd,
    adrift: call.cwd === undefined,
    config,
    gitDir: variable("GIT_DIR"),
    workTree: variable("GIT_WORK_TREE"),
    home: variable("HOME"),
  };
}
