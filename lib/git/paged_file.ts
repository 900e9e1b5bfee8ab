import { readInto } from "./binary.ts";

const PAGE = 1 << 16;
/** Up to this size, a file is read at once. */
const SMALL = 1 << 18;
const abandoned = new FinalizationRegistry<Deno.FsFile>((file) => file.close());

/**
 * A file whose parts are read when they are needed, since filling fresh memory costs far more than reading does. It
 * stays open until all is read, so it is still the same file after git has put a new one in its place.
 */
export class PagedFile {
  /** As long as the file. Only the parts that `load` was asked for are filled. */
  readonly bytes: Uint8Array;
  readonly #loaded = new Set<number>();
  #file?: Deno.FsFile;
  #window?: Uint8Array;

  /** Takes over the closing of `file`. */
  constructor(file: Deno.FsFile, size: number) {
    this.bytes = new Uint8Array(size);
    abandoned.register(this, this.#file = file, this);
    // On Windows, git cannot replace a file that is open.
    if (size <= SMALL || Deno.build.os === "windows") this.loadAll();
  }

  /** Fills a part of `bytes`. */
  load(from: number, to: number): void {
    for (let page = Math.floor(from / PAGE); this.#file && page * PAGE < to; page++) {
      if (!this.#loaded.has(page)) {
        readInto(this.#file, page * PAGE, this.bytes.subarray(page * PAGE, (page + 1) * PAGE));
      }
      this.#loaded.add(page);
    }
  }

  loadAll(): void {
    using file = this.#file;
    this.#file = undefined;
    abandoned.unregister(this);
    if (file) readInto(file, 0, this.bytes);
  }

  /** At least 256 KB from `offset`, or all the rest. The next call overwrites them. */
  peek(offset: number): Uint8Array {
    if (!this.#file) return this.bytes.subarray(offset);
    return readInto(this.#file, offset, this.#window ??= new Uint8Array(SMALL));
  }
}
