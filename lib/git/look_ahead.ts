/** What is needed of `lstat` to tell whether a file has changed. */
export type FileStat = Pick<
  Deno.FileInfo,
  "isFile" | "isDirectory" | "isSymlink" | "mode" | "size" | "ino" | "mtime" | "ctime"
>;

interface StatRequest {
  root: string;
  /** Joined by NUL. */
  paths: string;
  /** For each file: its size, inode and two times. */
  facts: Float64Array;
  /** For each file its mode, which is set last and so tells that the rest is there. */
  modes: Int32Array;
}

/** Runs in the worker from its own source text, so it can use nothing around it. */
function lookAt({ data: { root, paths, facts, modes } }: MessageEvent<StatRequest>): void {
  const names = paths.split("\0");
  for (let at = names.length - 1; at >= 0 && Atomics.load(modes, at) === 0; at--) {
    try {
      const { isFile, mode, size, ino, mtime, ctime } = Deno.lstatSync(`${root}/${names[at]}`);
      if (!isFile || !mtime || !ctime) continue;
      facts[at * 4] = size, facts[at * 4 + 1] = ino ?? 0, facts[at * 4 + 2] = +mtime, facts[at * 4 + 3] = +ctime;
      Atomics.store(modes, at, mode || 0o100644);
    } catch {
      // The caller looks at this file itself, and meets the same error.
    }
  }
}

/**
 * Looks at many files on a second core, from the last one backwards, while the caller starts at the first. Nobody
 * waits for it: whatever it has not reached, or fails at, is left to the caller.
 */
export class LookAhead implements Disposable {
  readonly #worker: Worker;
  readonly #facts: Float64Array;
  readonly #modes: Int32Array;

  constructor(root: string, paths: string[]) {
    // A module by URL would need leave to import it, wherever gatekit is not installed from local files.
    const source = encodeURIComponent(`self.onmessage = ${lookAt};`);
    this.#worker = new Worker(`data:text/javascript,${source}`, { type: "module" });
    this.#worker.onerror = (event) => event.preventDefault();
    const facts = this.#facts = new Float64Array(new SharedArrayBuffer(paths.length * 32));
    const modes = this.#modes = new Int32Array(new SharedArrayBuffer(paths.length * 4));
    this.#worker.postMessage({ root, paths: paths.join("\0"), facts, modes } satisfies StatRequest);
  }

  /** The regular file at this position, if it has been looked at. Otherwise the worker stops when it gets there. */
  take(position: number): FileStat | undefined {
    const mode = Atomics.compareExchange(this.#modes, position, 0, -1), facts = this.#facts, at = position * 4;
    if (mode <= 0) return undefined;
    const mtime = new Date(facts[at + 2]), ctime = new Date(facts[at + 3]);
    return {
      isFile: true,
      isDirectory: false,
      isSymlink: false,
      mode,
      size: facts[at],
      ino: facts[at + 1],
      mtime,
      ctime,
    };
  }

  [Symbol.dispose](): void {
    this.#worker.terminate();
  }
}
