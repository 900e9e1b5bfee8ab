import { ifPresent, lstat } from "../base/files.ts";
import { LEDGER_FILES } from "./append.ts";
import type { LedgerEntry } from "./entry.ts";
import { parseEntry } from "./read.ts";
import type { Store } from "./store.ts";

/** Reads the entries that are appended from now on, across rotations. The ledger need not exist yet. */
export class LedgerFollower {
  readonly #store: Store;
  readonly #onSkipped: () => void;
  readonly #decoder = new TextDecoder();
  #file: Deno.FsFile | undefined;
  #rest = "";

  constructor(store: Store, onSkipped: () => void) {
    this.#store = store;
    this.#onSkipped = onSkipped;
    this.#file = this.#open(LEDGER_FILES[0]) ?? this.#open(LEDGER_FILES[1]);
    this.#file?.seekSync(0, Deno.SeekMode.End);
  }

  /** The entries since the last call. A line that is still being written waits for the next. */
  *fresh(): Generator<LedgerEntry> {
    while (true) {
      // Looked for first: once a newer file exists, nothing more is written to this one.
      const newer = this.#successor();
      if (this.#file) yield* this.#drain(this.#file);
      if (!newer) return;
      if (this.#rest.trim()) this.#onSkipped();
      this.#file?.close();
      [this.#file, this.#rest] = [newer, ""];
    }
  }

  #open(name: string): Deno.FsFile | undefined {
    return ifPresent(() => Deno.openSync(this.#store.path(name)));
  }

  /** The file that was begun after the open one, or the oldest when the open one is gone. */
  #successor(): Deno.FsFile | undefined {
    const own = this.#file?.statSync().ino;
    const inodes = () => LEDGER_FILES.map((name) => lstat(this.#store.path(name))?.ino);
    const before = inodes();
    const place = this.#file ? before.indexOf(own) : -1;
    const next = before.slice(0, place < 0 ? undefined : place).findLastIndex((inode) => inode !== undefined);
    const file = next < 0 ? undefined : this.#open(LEDGER_FILES[next]);
    if (!file || inodes().join() === before.join()) return file;
    // A rotation is under way, so the names cannot be trusted until the next look.
    file.close();
  }

  *#drain(file: Deno.FsFile): Generator<LedgerEntry> {
    if (file.statSync().size < file.seekSync(0, Deno.SeekMode.Current)) {
      file.seekSync(0, Deno.SeekMode.Start);
      this.#rest = "";
    }
    const chunk = new Uint8Array(2 ** 16);
    for (let count; (count = file.readSync(chunk));) {
      const lines = (this.#rest + this.#decoder.decode(chunk.subarray(0, count), { stream: true })).split("\n");
      this.#rest = lines.pop()!;
      for (const line of lines) {
        const entry = parseEntry(line);
        if (entry) yield entry;
        else if (line.trim()) this.#onSkipped();
      }
    }
  }

  [Symbol.dispose](): void {
    this.#file?.close();
  }
}
