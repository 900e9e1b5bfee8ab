// What rules need to know of one call, worked out once for all of them. This is all that a call loads when it
// concerns no rule, so it compiles no pattern.
import { ifVisible, infoOf, realPath, visibleIn } from "../../../lib/base/files.ts";
import { dirname, isWithin, relativeTo, resolvePath } from "../../../lib/base/path.ts";
import type { EventContext } from "../../../lib/engine/gate.ts";
import { locateRepo } from "../../../lib/git/locate.ts";
import type { Action, Read, Unknown, Write } from "../../../lib/shell/action.ts";
import type { CommandPattern, Conditions, PathSet } from "../../../lib/rules/rule.ts";

/** One path that an action reads, writes or deletes. */
export interface Touch {
  action: Action;
  path: string;
  /** The root of the working tree that holds it, or else of the call's. */
  root: string;
  /** The path from that root in lower case. Undefined when it lies outside. */
  key?: string;
  /** What is at the path before the call. */
  info?: Deno.FileInfo;
  /** It is a folder, or becomes one. */
  isFolder: boolean;
  read?: Read;
  write?: Write;
  /** Only the folder is known, and this is what happens in it. */
  unnamed?: Unknown["kind"];
}

/** The conditions on paths. */
export const PATH_KINDS = ["writes", "creates", "deletes", "reads"] as const;

/** One of them. */
export type PathKind = typeof PATH_KINDS[number];

const calls = new WeakMap<object, Call>();

/** The view of this event's call. With `analysed`, it has the call's actions. */
export async function callOf(context: EventContext, analysed: boolean): Promise<Call> {
  const call = calls.get(context.event) ?? new Call(context);
  calls.set(context.event, call);
  if (analysed && !call.actions.length) call.load(await context.actions());
  return call;
}

/** One call, as rules and pipelines see it. */
export class Call {
  actions: Action[] = [];
  #root?: string;
  #hasSiblings?: boolean;
  #words?: Set<string>;
  readonly #touches = new Map<string, Touch[]>();
  readonly #roots = new Map<string, string>();
  readonly #listings = new Map<string, Map<string, Deno.DirEntry>>();

  constructor(readonly context: EventContext) {}

  /** The root of the tree that the call is in, with symlinks resolved as they are in the paths of actions. */
  get root(): string {
    return this.#root ??= realPath(this.context.tree().root);
  }

  /** Takes in the call's actions, and drops what was worked out without them. */
  load(actions: Action[]): void {
    this.actions = actions;
    this.#words = undefined;
    this.#touches.clear();
  }

  /** A path that the call names, as an absolute one. */
  resolve(path: string): string {
    return realPath(resolvePath(this.context.event.cwd, path));
  }

  /** The paths that the call reads, writes, creates or deletes. Deleting a path is one way to write it. */
  touches(kind: PathKind): Touch[] {
    const known = this.#touches.get(kind);
    if (known) return known;
    const touches = kind === "creates"
      ? this.touches("writes").filter(({ write, info, isFolder }) => write && (!info || isFolder))
      : this.actions.flatMap((action) => this.#touchesOf(action, kind));
    this.#touches.set(kind, touches);
    return touches;
  }

  /** False only when the conditions cannot select this call. It runs for every rule, so it is kept to plain tests. */
  mayMeet(conditions: Conditions): boolean {
    const { tool } = this.context.event;
    if (!tool) return conditions.prompt !== undefined;
    if (conditions.runs && !this.mayRun(conditions.runs)) return false;
    const { writes, creates, deletes, reads } = conditions;
    const missesPaths = (writes ?? creates ?? deletes ?? reads) &&
      !(writes && this.#mayTouch(writes, "writes")) && !(creates && this.#mayTouch(creates, "creates")) &&
      !(deletes && this.#mayTouch(deletes, "deletes")) && !(reads && this.#mayTouch(reads, "reads"));
    if (missesPaths) return false;
    const { prompt, group, brief, tool: names } = conditions;
    if (prompt || (group && !group.includes(tool.group)) || (brief && tool.group !== "delegation")) return false;
    return names?.some((glob) => mayName(glob, tool.name)) ?? true;
  }

  /** False only when the call runs none of these commands. */
  mayRun(commands: CommandPattern[]): boolean {
    if (this.context.event.tool?.command === undefined) return false;
    const words = this.#words ??= new Set(this.actions.flatMap(wordsOf).map((word) => word.normalize()));
    return commands.some(({ name, clues }) =>
      (words.has(name.normalize()) || name.includes("*")) && (!clues || clues.some((clue) => words.has(clue)))
    );
  }

  /** False only when neither this path nor anything beneath it is in the set. */
  mayHold({ patterns, bases, marks, outside }: PathSet, { key, path, root, isFolder }: Omit<Touch, "action">): boolean {
    if (outside || (isFolder && isWithin(path, root))) return true;
    // This is how a rule speaks of the root alone.
    if (key?.includes("/") && patterns.at(-1) === "!*/*" && bases.join() === "") return false;
    const isMarked = key !== undefined && (isFolder || !marks || marks.some((mark) => key.includes(mark)));
    return bases.some((base) => {
      const start = base.toLowerCase();
      return (isMarked && (key.startsWith(start) || (isFolder && start.startsWith(key)))) || this.linkOn(base);
    });
  }

  /** The symlink that a path from the root passes through. One listing of a folder serves every rule. */
  linkOn(base: string): string | undefined {
    let folder = this.root;
    for (const name of base ? base.split("/") : []) {
      let listing = this.#listings.get(folder);
      if (!listing) {
        this.#listings.set(folder, listing = new Map(visibleIn(folder).map((entry) => [entry.name, entry])));
      }
      const entry = listing.get(name);
      if (!entry || entry.isFile) return undefined;
      folder = `${folder}/${name}`;
      if (entry.isSymlink) return folder;
    }
    return undefined;
  }

  #mayTouch(set: PathSet, kind: PathKind): boolean {
    return this.touches(kind).some((touch) => this.mayHold(set, touch));
  }

  #touchesOf(action: Action, kind: PathKind): Touch[] {
    if (kind === "reads") return action.reads.map((read) => this.#touch(action, read.path, { read }));
    const writes = kind === "writes" ? action.writes : [];
    // A name that is not known still lies in a folder that is.
    const unnamed = action.unknown.filter((one) => one.beneath && (one.kind === "delete" || `${one.kind}s` === kind));
    return [
      ...writes.map((write) => this.#touch(action, write.path, { write })),
      ...action.deletes.map(({ path }) => this.#touch(action, path)),
      ...unnamed.map(({ beneath, kind }) => this.#touch(action, `${beneath}/…`, { unnamed: kind })),
    ];
  }

  #touch(action: Action, path: string, how: Pick<Touch, "read" | "write" | "unnamed"> = {}): Touch {
    this.context.deadline();
    const root = this.rootAround(dirname(path)), info = infoOf(path);
    const key = isWithin(root, path) ? relativeTo(root, path).normalize().toLowerCase() : undefined;
    const source = how.write?.kind === "replace" && !info?.isFile ? how.write.from?.[0] : undefined;
    const isFolder = Boolean(info?.isDirectory || (source && infoOf(source)?.isDirectory));
    return { action, path, root, key, info, isFolder, ...how };
  }

  /** A path in another worktree of the same repository is judged from that worktree's root. */
  rootAround(folder: string): string {
    const own = this.context.tree().git;
    // Listing the folder is cheaper than the error that a missing name throws.
    this.#hasSiblings ??= own !== undefined && visibleIn(own.commonDir).some(({ name }) => name === "worktrees");
    if (!own || !this.#hasSiblings) return this.root;
    if (!this.#roots.has(folder)) {
      const found = ifVisible(() => locateRepo(folder));
      const isSibling = found && found.root !== this.root && realPath(found.commonDir) === realPath(own.commonDir);
      this.#roots.set(folder, isSibling ? found.root : this.root);
    }
    return this.#roots.get(folder)!;
  }
}

/** Every word under which a command could know an action's program, script or arguments. */
function wordsOf({ argv, program, git }: Action): string[] {
  const lastSegment = (word: string) => word.slice(Math.max(word.lastIndexOf("/"), word.lastIndexOf("\\")) + 1);
  const unversioned = ["python", "pip"].filter((name) => program.startsWith(name));
  return [program, git?.name ?? "", ...unversioned, ...argv.map(lastSegment)];
}

function mayName(glob: string, name: string): boolean {
  return name.toLowerCase().startsWith(glob.toLowerCase().split(/[!*?[]/, 1)[0]);
}

/** Whether an action may change files that it does not list. */
export function isUnclear({ opaque, unknown }: Action): boolean {
  return opaque || unknown.some(({ kind }) => kind !== "read");
}
