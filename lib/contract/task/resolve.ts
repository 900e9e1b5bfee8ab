import { sha256 } from "../../base/hash.ts";
import { basename } from "../../base/path.ts";
import { compilePathPatterns } from "../../base/path_patterns.ts";
import { parentOf } from "../../git/paths.ts";
import type { Content } from "../content.ts";
import type { Check } from "../policy.ts";
import { isTestFile } from "../test_files.ts";
import { followDenoTask, followPackageScript, PACKAGE_RUNNERS } from "./packages.ts";
import { followRecipes } from "./recipes.ts";
import { joined, type Resolution } from "./resolution.ts";
import { simpleCommands, splitOptions } from "./words.ts";

/** What a check's command resolves to. */
export interface Task {
  /** The text of each package script, Deno task, recipe and local script, by a name such as `package.json: test`. */
  parts: Record<string, string>;
  hash: string;
}

const MAX_PART = 20_000;
const LEADING =
  /^(\w+=.*|-.*|\d+[smh]?|[!{]|if|then|else|elif|do|while|until|time|exec|env|command|nice|timeout|npx|bunx|cross-env|dotenv|c8|nyc|xvfb-run)$/s;
const SHELLS = /^((ba|da|z|k)?sh|source|\.)$/;
const INTERPRETERS = /^(node|deno|bun|tsx|ts-node|python[\d.]*|ruby|perl|php|pwsh|powershell)$/;
/** Subcommands whose operands are the files under test, not a script. */
const OWN_COMMANDS = /^(test|lint|fmt|check|bench|doc|--test|--check|-m)$/;

/** Works out a check's task in some content. Nothing is run. */
export async function resolveTask(check: Check, content: Content): Promise<Task> {
  const parts = new Map<string, string>();
  const patterns = check.pin ?? [];
  const mayPin = compilePathPatterns(["**", ...patterns]);

  async function followFile(word: string, dir: string, home: string, isShell: boolean): Promise<void> {
    // A script names its neighbours from its own folder or from the root, through a variable.
    const rest = word.replace(/^\$\{?\w+\}?\//, "");
    for (const path of rest === word ? [joined(dir, word)] : [joined(home, rest), joined("", rest)]) {
      const text = /^\/|^\w:/.test(word) || !mayPin(path) ? undefined : content.read(path);
      if (text === undefined) continue;
      const runsInShell = isShell || /\.(ba)?sh$/.test(path) || /^#!.*\b(ba|da|z|k)?sh\b/.test(text.slice(0, 100));
      // Test files are there to be edited. The baseline watches them.
      if (!runsInShell && isTestFile(basename(path))) return;
      if (resolution.add(path, text) && runsInShell) await follow(text, dir, parentOf(path));
      return;
    }
  }

  async function follow(script: string, dir: string, home = dir): Promise<void> {
    for (const words of simpleCommands(script)) {
      while (LEADING.test(words[0] ?? "")) words.shift();
      if (/^(uv|poetry|pipenv|pdm) run$|^(bundle|pnpm|npm|yarn) exec$/.test(words.slice(0, 2).join(" "))) {
        words.splice(0, words[2] === "--" ? 3 : 2);
      }
      const [first = "", ...args] = words;
      const program = basename(first).replace(/\.(exe|cmd)$/, "");
      if (first.includes("/")) await followFile(first, dir, home, false);
      if (program === "cd" && args[0]) {
        dir = args[0].includes("$") ? joined(home, args[0].replace(/^[^/]*\/?/, "")) : joined(dir, args[0]);
      } else if (program === "deno" && args.includes("task")) await followDenoTask(resolution, args, dir);
      else if (/^(g?make|just|\$\{MAKE\})$/.test(program)) await followRecipes(resolution, program, args, dir);
      else if (SHELLS.test(program)) {
        const [operand] = splitOptions(args, "-o -eo -euo").operands;
        if (operand && args.some((arg) => /^-[a-z]*c$/.test(arg))) await follow(operand, dir, home);
        else if (operand) await followFile(operand, dir, home, true);
      } else {
        if (PACKAGE_RUNNERS.test(program)) await followPackageScript(resolution, program, args, dir);
        if (!INTERPRETERS.test(program)) continue;
        const { operands } = splitOptions(args, "-r --require --import --loader --config -c -e -W -X");
        const file = operands.find((word) => word !== "run");
        const isTested = args.slice(0, args.indexOf(file!) + 1).some((arg) => OWN_COMMANDS.test(arg));
        if (file && !isTested) await followFile(file, dir, home, false);
      }
    }
  }

  const resolution: Resolution = { content, follow, add: (name, text) => !parts.has(name) && !!parts.set(name, text) };
  await follow(check.run, joined("", check.cwd ?? ""));
  if (patterns.some((pattern) => !pattern.startsWith("!"))) {
    const isPinned = compilePathPatterns(patterns);
    for (const { path } of content.files([""])) if (isPinned(path)) resolution.add(path, content.read(path) ?? "");
  }
  const sorted = [...parts].sort(([a], [b]) => a < b ? -1 : 1);
  const shown = await Promise.all(sorted.map(async ([name, text]) => [name, await shortened(text)]));
  return { parts: Object.fromEntries(shown), hash: await sha256(JSON.stringify(sorted)) };
}

async function shortened(text: string): Promise<string> {
  return text.length > MAX_PART ? `${text.slice(0, MAX_PART)}\n(SHA-256 of the whole: ${await sha256(text)})` : text;
}
