import type { Deadline } from "../base/errors.ts";
import { ancestors, dirname, isWindowsPath, isWithin, resolvePath } from "../base/path.ts";
import type { Action, Delete, Read, Unknown, Write } from "./action.ts";
import { LIMITS } from "./limits.ts";
import type { Arg, Origin, Recorder, Stream, WriteOptions } from "./program.ts";
import { joinStreams, lazyStream, streamOf, toArg } from "./stream.ts";
import { childOf, type Entry, type History, type Tree } from "./tree.ts";

const NOT_FILES = /^\/dev\/(null|zero|full|u?random|tty|std(in|out|err)|fd\/\d+|(tcp|udp)\/.*)$/;
/** No system opens a longer path, and walking up one takes time by the square of its length. */
const LONGEST_PATH = 32_767;

const REWRITERS = /^(sed|awk|perl|sort|grep|jq|cat|mv|cp)$/;
const MANY_ORIGINS = 100;
const MANY_DRAFTS = 8;

let clock = 0;

/** A moment later than every read so far. */
export function now(): number {
  return ++clock;
}

/** An action that does nothing yet. */
export function emptyAction(cwd: string): Action {
  const flags = { opaque: false, piped: false, background: false, masked: false };
  const effects = { reads: [], writes: [], deletes: [], unknown: [] };
  return { program: "", argv: [], unresolved: [], cwd, env: {}, fedBy: [], via: [], ...effects, ...flags };
}

type WrittenFile = Extract<Entry, { kind: "file" }>;

/** A file's parts are joined only when it is read, or a long run of appends would take quadratic time. */
class Appended {
  readonly kind = "file";
  private joined?: Stream;

  constructor(private earlier: { content: Stream }, private added: Stream) {}

  get content(): Stream {
    if (this.joined) return this.joined;
    const parts = [this.added];
    let file = this.earlier;
    for (; file instanceof Appended && !file.joined; file = file.earlier) parts.push(file.added);
    return this.joined = joinStreams([file.content, ...parts.reverse()]);
  }
}

/** The origins that whoever reads a file has a use for: not each `echo`, nor each of hundreds of like rewrites. */
function lasting(origins: Origin[]): Origin[] {
  const seen = new Set<string>(), isLong = origins.length > MANY_ORIGINS;
  return origins.filter(({ action, read, variable }) => {
    if (action?.program === "echo" || action?.program === "printf") return false;
    if (!isLong || variable || read?.search) return true;
    const kind = read?.path ?? (action && !action.fedBy.length && REWRITERS.exec(action.program)?.[0]);
    return !kind || (!seen.has(kind) && seen.add(kind));
  });
}

/** Records effects on an action, and applies them to the files that later actions see. */
export class FileRecorder implements Recorder {
  /** What was read before this moment was safely taken in before any file is emptied for this action. */
  protected started: number = now();
  /** One of its changes could be refused, so its success is not sure. */
  mayFail = false;
  /** It fails, as far as the files show. */
  failed = false;

  constructor(readonly action: Action, readonly cwd: string | undefined, readonly history: History) {}

  get tree(): Tree {
    return this.history.view();
  }

  get deadline(): Deadline {
    return this.history.deadline;
  }

  path(target: Arg | string, follow = true): string | undefined {
    const { text, known } = toArg(target), base = this.cwd ?? this.action.cwd;
    if (!known || (this.cwd === undefined && text[0] !== "/" && !isWindowsPath(text))) return undefined;
    if (isWindowsPath(base)) return this.tree.real(resolvePath(base, text), follow);
    return this.tree.real(text[0] === "/" ? text.replace(/^\/+/, "/") : childOf(base, text), follow);
  }

  read(target: Arg | string, details?: Pick<Read, "search" | "uploaded">): Stream {
    const path = this.file(target, "read", true);
    if (path === undefined) return streamOf(toArg(target).text === "/dev/null" ? "" : undefined);
    const { tree } = this, entry = tree.locate(path);
    const origins = [...new Set([path, entry.kind === "disk" ? entry.path : path])].map((source): Origin => {
      const read = { path: source, shown: false, ...details };
      this.action.reads.push(read);
      return { read, readAt: now() };
    });
    if (entry.kind !== "file") return lazyStream(() => tree.text(path), origins);
    if (details?.uploaded) { for (const { read } of entry.content.origins) if (read) read.uploaded = true; }
    return { ...entry.content, origins: origins.concat(entry.content.origins) };
  }

  write(target: Arg | string, { content, follow = true, ...details }: WriteOptions = {}): Write | undefined {
    const path = this.file(target, "write", follow);
    if (path === undefined) return undefined;
    const write: Write = { path, ...details, kind: details.kind ?? "replace" };
    this.action.writes.push(write);
    const { tree } = this, kind = tree.kind(path);
    if (write.kind === "edit" && !kind) this.doubt();
    if (kind === "folder" && write.kind !== "touch") this.doubt();
    else if (write.kind !== "touch") {
      this.fill(write, content ?? streamOf(write.kind === "edit" ? undefined : write.text), tree);
    } else if (!kind && !write.modeOnly) this.put(path, { kind: "file", content: streamOf("") });
    return write;
  }

  /** Settles what a write puts in. `before` shows the file as it was. */
  fill(write: Write, content: Stream, before: Tree): void {
    const { path } = write;
    const sources = content.origins.filter(({ read, readAt }) =>
      read && (read.path !== path || readAt! < this.started)
    );
    if (sources.length) write.from = [...new Set([...write.from ?? [], ...sources.map(({ read }) => read!.path)])];
    if (write.kind === "replace" && sources.some(({ read }) => read!.path === path)) write.kind = "edit";
    if (write.kind !== "edit" && content.ready !== undefined) write.text = content.ready;
    if (content.draft !== undefined) write.draft = content.draft;
    if (write.kind === "append" && write.text === undefined) write.added = content.text;
    let file: WrittenFile = {
      kind: "file",
      content: { ...content, origins: lasting(this.withoutDrafts(content.origins)) },
    };
    if (write.kind === "append" && before.kind(path)) {
      const old = before.locate(path);
      file = new Appended(old.kind === "file" ? old : { content: lazyStream(() => before.text(path)) }, file.content);
    }
    if (write.kind !== "replace" || write.text === undefined) write.content = () => file.content.text();
    this.put(path, file);
  }

  copy(source: Arg | string, target: Arg | string): void {
    const from = this.path(source, false), { tree } = this;
    if (from === undefined || !tree.kind(from)) this.doubt();
    if (from === undefined || (tree.kind(from) ?? "file") === "file") {
      return void this.write(target, { content: this.read(source), follow: false });
    }
    const path = this.file(target, "write", false);
    if (path === undefined) return;
    this.action.writes.push({ path, kind: "replace", from: [from] });
    this.put(path, { kind: "copy", of: from, time: tree.time });
  }

  link(target: Arg | string, to: string): void {
    const path = this.file(target, "write", false);
    if (path === undefined) return;
    this.action.writes.push({ path, kind: "replace" });
    this.put(path, { kind: "link", to });
  }

  remove(target: Arg | string, details?: Omit<Delete, "path">): void {
    const path = this.file(target, "delete", false);
    if (path === undefined) return;
    this.action.deletes.push({ path, named: !toArg(target).found, ...details });
    if (!this.failed) this.history.set(path, { kind: "gone" });
  }

  makeFolder(target: Arg | string): void {
    const path = this.path(target);
    if (path !== undefined && !this.tree.kind(path)) this.put(path, { kind: "folder" });
    else if (path === undefined || this.tree.kind(path) !== "folder") this.doubt();
  }

  fail(): void {
    // After an unknown program, the files show nothing for sure.
    this.failed ||= this.history.certain;
    this.mayFail = true;
  }

  unknown(kind: Unknown["kind"], reason: string, beneath?: string): void {
    this.action.unknown.push(beneath ? { kind, reason, beneath } : { kind, reason });
    if (kind !== "read") this.doubt();
  }

  /** Files that the call made and has removed again would pile up in a long run of renames. */
  private withoutDrafts(origins: Origin[]): Origin[] {
    if (origins.length <= MANY_DRAFTS) return origins;
    const { tree } = this, start = this.history.view(0);
    return origins.filter(({ read }) => !read || tree.locate(read.path).kind !== "gone" || start.kind(read.path));
  }

  /** The action may fail, and leave the files otherwise than they are shown from here on. */
  private doubt(): void {
    this.mayFail = true;
    this.history.certain = false;
  }

  private put(path: string, entry: Entry): void {
    if (this.failed) return;
    if (path.split("/").length > LIMITS.folders) return this.doubt();
    const { tree } = this;
    if (tree.kind(dirname(path)) !== "folder") {
      const isBlocked = ancestors(dirname(path)).some((folder) => tree.kind(folder) === "file");
      if (isBlocked || entry.kind !== "folder") this.doubt();
      if (isBlocked) return;
    }
    this.history.put(path, entry);
  }

  /** The file that a target names. Undefined for a device, for an empty word, and for what cannot be resolved. */
  private file(target: Arg | string, kind: "read" | "write" | "delete", follow: boolean): string | undefined {
    const { text, known } = toArg(target);
    if (known && (!text || NOT_FILES.test(text))) return undefined;
    const path = this.path(target, follow);
    // Away from the working directory, the user may well lack the right to change a file.
    if (kind !== "read" && path !== undefined) this.mayFail ||= !isWithin(this.action.cwd, path);
    if (path !== undefined) return NOT_FILES.test(path) || path.length > LONGEST_PATH ? undefined : path;
    const why = known ? "in a directory that is not known" : "whose value is not known";
    const start = text.slice(0, Math.max(0, text.search(/[$`*?{~]/)));
    const beneath = start.includes("/") ? this.path(start.slice(0, start.lastIndexOf("/") + 1)) : undefined;
    this.unknown(
      kind,
      `${this.action.program || "A redirect"} would ${kind} "${text.slice(0, 200)}", ${why}.`,
      beneath,
    );
  }
}
