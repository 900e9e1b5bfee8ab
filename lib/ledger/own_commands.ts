import { ifPresent, lstat } from "../base/files.ts";
import { isWithin, resolvePath } from "../base/path.ts";
import type { Action } from "../shell/action.ts";

/** A run of one of gatekit's own programs. */
export type OwnRun = { program: "hook" } | {
  program: "cli";
  /** The words after the program. */
  words: string[];
  /** Some word could not be resolved. */
  uncertain: boolean;
};

const PACKAGE = /^(?:jsr:|npm:|https?:.*)\/?@gatekit\/gatekit(?:[@/][^/]+)?\/(?:lib\/|hooks\/)?(cli|dispatch)\b/;
const RUNTIMES = ["deno", "node", "bun", "tsx"];
/** Subcommands of `deno` that take a file's name without running it. */
const ONLY_LOOKS = ["check", "lint", "fmt", "doc", "info", "cache", "install", "add", "task", "test"];

/** Recognises gatekit's CLI or hook in an action, under any name, from a package or from a copy on disk. */
export function ownRun({ program, argv, unresolved, cwd }: Action, entry?: string): OwnRun | undefined {
  const cli = (at: number): OwnRun => ({
    program: "cli",
    words: argv.slice(at + 1),
    uncertain: unresolved.some((position) => position > at),
  });
  if (/^gatekit(\.cmd|@.*)?$/i.test(program)) return cli(0);
  if (!RUNTIMES.includes(program)) return undefined;
  if (ONLY_LOOKS.includes(argv.slice(1).find((word) => !word.startsWith("-")) ?? "")) return undefined;
  for (const [at, word] of argv.entries()) {
    const kind = at === 0 ? undefined : PACKAGE.exec(word)?.[1] ?? kindOfScript(cwd, word, entry);
    if (kind) return kind === "cli" ? cli(at) : { program: "hook" };
  }
}

function kindOfScript(cwd: string, word: string, entry?: string): "cli" | "dispatch" | undefined {
  if (!/\.[cm]?[jt]s$/i.test(word) || /[\0\n]/.test(word)) return undefined;
  const given = resolvePath(cwd, word.replace(/^file:\/\/(\/(?=[A-Za-z]:))?/, ""));
  const path = resolvePath(given, ifPresent(() => Deno.realPathSync(given)));
  if (entry && (isWithin(entry, path) || isWithin(entry, given))) return "dispatch";
  // The command of the npm package.
  if (path.endsWith("/bin.cjs") && lstat(resolvePath(path, "../lib/engine/run_hook.js"))) return "cli";
  const [, root, cli, extension] = /^([^]*)\/(?:(lib\/cli\/main)|hooks\/dispatch)(\.[jt]s)$/i.exec(path) ?? [];
  if (!extension || !(/gatekit/i.test(root) || lstat(`${root}/lib/engine/run_hook${extension}`))) return undefined;
  return cli ? "cli" : "dispatch";
}
