// Files on another machine cannot be looked at, so their worth is judged by their path.
import { basename, isWithin } from "../../../lib/base/path.ts";
import { parseOptions } from "../../../lib/shell/options.ts";
import { isRemote } from "../../../lib/shell/programs/network.ts";
import { RSYNC_OPTIONS } from "../../../lib/shell/programs/rsync.ts";
import { toArg } from "../../../lib/shell/stream.ts";
import type { Command } from "./reach.ts";

/** What a build, an install or time brings back. */
const DISPOSABLE =
  /(?:^|\/)(?:\.?te?mp|\.?caches?|[\w.]+[-_]cache|__pycache__|node_modules|\.?venv|vendor|dist|build|out|target|coverage|\.(?:next|nuxt|turbo|npm|gradle)|logs?(?=\/)|apt\/lists|releases\/[\w.-]+)(?:\/|$)|^(?:\/var)?\/run\/|^\/dev\/shm\/|\.(?:log|pid|lock|sock|tmp|pyc)(?:\.[\w*]+)?$/;
/** What people made, or a service keeps. */
const DATA =
  /(?:^|\/)(?:\w*data|db|databases?|uploads?|media|storage|backups?|dumps?|volumes|documents|photos|etc|var\/lib|\.ssh)(?:\/|$)|\.(?:db|sqlite3?|rdb|aof|dump|sql|sql\.gz|env|pem|key)$/i;
/** A machine's root, a home folder, or a folder that holds many sites. */
const WIDE = /^(?:\/?~?|\.|\/[^/]+|\/(?:home|Users|var|usr|mnt)\/[^/]+)$/;

/** What a command deletes on another machine, if that may be its only copy. */
export function deletedElsewhere(command: Command): string | undefined {
  const { program, args, action, machine } = command;
  if (program === "rsync") return mirroredOver(command);
  if (!machine || command.guessed) return undefined;
  if (action.git) {
    const { name, options, operands, paths = [] } = action.git;
    // With a commit named, a reset is how servers are deployed to.
    const discards = name === "reset"
      ? "--hard" in options && !operands.length
      : /^(?:checkout|restore)$/.test(name) && args.at(-1) === "." && !("--staged" in options);
    if (discards && !machine.isContainer) {
      return `every uncommitted change of a repository on ${machine.name}`;
    }
    const isSweep = name === "clean" && !("--dry-run" in options) && !operands.length && !paths.length;
    return isSweep && !machine.isContainer ? `every untracked file of a repository on ${machine.name}` : undefined;
  }
  const isRecursive = args.some((arg) => /^-[a-z]*r|^--recursive$/i.test(arg));
  const paths = program === "find"
    ? searchedToDelete(command)
    : action.deletes.filter(({ movedTo }) => !movedTo).map(({ path }) => path)
      .filter((path) => isRecursive || path.endsWith("/*") || DATA.test(path));
  if (program === "rm" && isRecursive && !machine.mounts) {
    const listed = action.fedBy.flatMap(({ argv }) => argv.filter((word) => word.startsWith("/") && DATA.test(word)));
    const unresolved = action.unresolved.map((at) => action.argv[at]).filter((word) => !/TE?MP|mktemp/i.test(word));
    paths.push(...action.fedBy.length ? listed : unresolved);
  }
  if (/^(?:truncate|:|true|)$/.test(program) || action.reads.some(({ path }) => path === "/dev/null")) {
    paths.push(
      ...action.writes.filter(({ path, kind }) => kind !== "append" && DATA.test(path)).map(({ path }) => path),
    );
  }
  const isKept = (path: string) => machine.mounts?.some((mount) => isWithin(mount, path)) ?? true;
  const lost = paths.find((path) => !DISPOSABLE.test(path) && isKept(path));
  return lost && `${lost.replace(/^\/~/, "~")} on ${machine.name}`;
}

/** A `find` that picks by name or age is housekeeping, unless it looks among data. */
function searchedToDelete({ args, action }: Command): string[] {
  if (!args.some((arg, at) => arg === "-delete" || (arg === "rm" && /^-exec/.test(args[at - 1])))) return [];
  const names = args.filter((_, at) => /^-i?(?:name|path)$/.test(args[at - 1] ?? ""));
  if (args.includes("-empty") || (names.length && names.every((name) => DISPOSABLE.test(name)))) return [];
  const isNarrow = names.length > 0 || args.some((arg) => /^-(?:[mac](?:time|min)|newer|size|regex)$/.test(arg));
  const roots = args.slice(0, args.findIndex((arg) => /^[-(!]/.test(arg)));
  return (roots.length ? roots : ["."]).map((root) => root === "." ? action.cwd : root)
    .filter((root) => !isNarrow || [root, ...names].some((path) => DATA.test(path)));
}

/** `rsync --delete` of a build to a folder of its own is how sites are deployed. */
function mirroredOver({ args, machine }: Command): string | undefined {
  const options = parseOptions(args.map(toArg), RSYNC_OPTIONS), target = options.operands.at(-1);
  const deletes = options.given.some(({ name }) => /^del(?:ete.*)?$/.test(name));
  if (!target || !(machine || isRemote(target)) || !deletes || options.has("dry-run", "list-only", "backup")) {
    return undefined;
  }
  const [, host = machine?.name, folder] = /^(?:(.*?):+)?(.*?)\/*\.?$/s.exec(target.text)!;
  const isLost = options.operands.slice(0, -1).some(({ text }) => {
    // Without a final slash, only the folder of the source's own name is pruned.
    const path = /(?:^|\/)\.?$/.test(text) ? folder : `${folder || "~"}/${basename(text)}`;
    if (DISPOSABLE.test(path)) return false;
    const isDeploy = DISPOSABLE.test(text) || /(?:^|\/)(?:public|_?site)\/?$/.test(text);
    return WIDE.test(path) || DATA.test(path) || /(?:empty|te?mp)[^/]*\/?\.?$/i.test(text) || !isDeploy;
  });
  return isLost ? `all that the source lacks from ${target.text.replace(/^.*?:/, "") || "~"} on ${host}` : undefined;
}
