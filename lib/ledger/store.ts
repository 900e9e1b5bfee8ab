import { GatekitError } from "../base/errors.ts";
import { ifPresent, lstat, writeAll } from "../base/files.ts";
import { isRecord, parseOrNothing } from "../base/json.ts";

/** A kind of stored document. */
export interface Format<T> {
  version: number;
  /** Whether a document of this version has the right shape. One that has not counts as damaged. */
  accepts(value: Partial<T>): boolean;
  /** Losing the latest write in a power cut does no harm, so writing does not wait for the disk. */
  transient?: boolean;
}

const MAX_DOCUMENT_BYTES = 64 * 2 ** 20;

/** A folder of gatekit's own state. Documents carry a version, are replaced atomically and never follow a symlink. */
export class Store {
  /** What the person should know about damaged state that was met. */
  readonly problems: string[] = [];
  /** The absolute path of the folder. */
  readonly dir: string;
  /** Whether it refuses to write. */
  readonly readOnly: boolean;

  /** A read-only store reports damage without setting it aside. */
  constructor(dir: string, { readOnly = false }: { readOnly?: boolean } = {}) {
    this.dir = dir;
    this.readOnly = readOnly;
  }

  /** The absolute path of an entry. Deno follows symlinks out of an allowed folder, so this refuses them. */
  path(name: string): string {
    this.#inspect(name);
    return `${this.dir}/${name}`;
  }

  #inspect(name: string): Deno.FileInfo | undefined {
    let path = this.dir, info;
    for (const segment of ["", ...name.split("/")]) {
      if (segment) path += `/${segment}`;
      info = lstat(path);
      if (!info) break;
      if (!info.isFile && !info.isDirectory) {
        const kind = info.isSymlink ? "a symlink" : "not a plain file";
        throw new GatekitError(`${path} is ${kind}, which gatekit refuses as state.`, "Remove it.");
      }
    }
    return info;
  }

  /** As `path`, and makes the folders on the way. */
  prepare(name: string): string {
    if (this.readOnly) throw new Error(`Cannot write "${name}": the store was opened to read`);
    const path = this.path(name);
    // A kill or a full disk can leave the file empty. In a closed folder, `stat` fails with the path, as no write does.
    const isIgnored = ifPresent(() => Deno.statSync(`${this.dir}/.gitignore`))?.size;
    if (name.includes("/") || !isIgnored) {
      Deno.mkdirSync(path.slice(0, path.lastIndexOf("/")), { recursive: true, mode: 0o700 });
      if (!isIgnored) Deno.writeTextFileSync(this.path(".gitignore"), "*\n");
    }
    return path;
  }

  /** A stored document, or undefined when there is none. A damaged one is set aside and noted in `problems`. */
  read<T>(name: string, format: Format<T>): T | undefined {
    const path = `${this.dir}/${name}`, info = this.#inspect(name);
    const text = info && (info.size > MAX_DOCUMENT_BYTES ? "" : ifPresent(() => Deno.readTextFileSync(path)));
    if (text === undefined) return undefined;
    const stored = parseOrNothing(text);
    if (isRecord(stored) && typeof stored.version === "number") {
      const { version, ...value } = stored;
      if (version === format.version && format.accepts(value as Partial<T>)) return value as T;
      if (version > format.version) {
        throw new GatekitError(
          `${path} was written by a newer gatekit (format ${version}; this one reads ${format.version}).`,
          "Upgrade gatekit. The file was left as it is.",
        );
      }
    }
    if (!this.readOnly) ifPresent(() => Deno.renameSync(path, `${path}.damaged`));
    this.problems.push(`${path} was damaged${this.readOnly ? "" : ", and is set aside as .damaged and rebuilt"}.`);
    return undefined;
  }

  /** Replaces a document. A reader sees the old one or the new one, whole. */
  write<T extends object>(name: string, format: Format<T>, value: T): void {
    const text = `${JSON.stringify({ version: format.version, ...value })}\n`;
    this.writeBytes(name, new TextEncoder().encode(text), format);
  }

  /** Replaces a file that is not a JSON document. */
  writeBytes(name: string, bytes: Uint8Array, options: { transient?: boolean; mode?: number } = {}): void {
    const path = this.prepare(name);
    const draft = `${path}.${Deno.pid}-${Math.random().toString(36).slice(2)}.tmp`;
    try {
      using file = Deno.openSync(draft, { write: true, createNew: true, mode: options.mode ?? 0o600 });
      writeAll(file, bytes);
      if (!options.transient) file.syncDataSync();
      Deno.renameSync(draft, path);
    } catch (error) {
      ifPresent(() => Deno.removeSync(draft));
      throw error;
    }
  }

  /** Runs `work` while no other process changes the store. The system frees the lock when its owner dies. */
  async locked<T>(work: () => T | Promise<T>): Promise<T> {
    using lock = Deno.openSync(this.prepare("lock"), { write: true, create: true, mode: 0o600 });
    if (!lock.tryLockSync(true)) await (await import("./lock_queue.ts")).waitForLock(lock, this.dir);
    return await work();
  }
}
