import { dirname } from "../../lib/base/path.ts";
import { folder, type Sandbox } from "../support/sandbox.ts";

const FIRST_SEED = Number(Deno.env.get("FUZZ_SEED") ?? 1);

/** The seeds to try. FUZZ_SEED and FUZZ_RUNS override the first and the count. */
export function seeds(count: number) {
  return Array.from({ length: Number(Deno.env.get("FUZZ_RUNS") ?? count) }, (_, at) => FIRST_SEED + at);
}

const NAMES = ["a", "a.b", "a-b", "a0", "src", "x.log", "b.txt", "c.bat", "é ü", "\u{1F600}", "\uFF21", "out"];
const IGNORES = ["*.log", "!x.log", "/out", "out/", "a/**/b.txt", "src/*", "!src/a", "a[.-]b", "**/a0 ", "# a"];
const ATTRIBUTES = ["* text=auto", "*.txt text", "*.bat eol=crlf", "a* binary", "src/** -text", "a0 ident", "a !text"];
const LINES = ["one\n", "two\r\n", "$Id: old $\n", "lone\r", "\0", "padding ".repeat(30) + "\n", ""];

/** A repository with a random history, layout and unsaved work, the same for the same seed. */
export class Generated {
  readonly box: Sandbox = folder();
  #state: number;

  constructor(seed: number) {
    this.#state = Math.imul(seed, 0x9e3779b1);
    const { box } = this;
    box.git("init", "-q", "-b", "main", "--template=", `--object-format=${seed % 4 ? "sha1" : "sha256"}`);
    const settings = `[core]\nautocrlf = ${this.pick(["false", "true", "input"])}\nsafecrlf = false\n` +
      `splitIndex = ${seed % 2 === 0}\n` +
      `[index]\nversion = ${2 + seed % 3}\n[repack]\nuseDeltaBaseOffset = ${seed % 2}\n[maintenance]\nauto = false\n`;
    box.write({ [`${box.home}/.gitconfig`]: settings });
    for (let round = 0; round < 4; round++) {
      if (round === 2) box.git("switch", "-qc", "side", "HEAD~1", "--discard-changes");
      this.change(10);
      box.commit(`Round ${round}`);
      if (round === 2 && seed % 5) box.git("gc", "-q");
    }
    this.change(5);
    box.git("add", ...this.pick([["-A"], ["-u"], ["-N", "."], ["-f", "."]]));
    this.change(8);
  }

  pick<T>(choices: T[]) {
    this.#state = (Math.imul(this.#state, 1664525) + 1013904223) >>> 0;
    return choices[Math.floor(this.#state / 2 ** 32 * choices.length)];
  }

  path() {
    return Array.from({ length: this.pick([1, 2, 2, 3]) }, () => this.pick(NAMES)).join("/");
  }

  /** Creates, changes, removes or replaces some files. */
  change(count: number) {
    for (; count > 0; count--) {
      const present = this.#files(this.box.root);
      const path = present.length && this.pick([true, false]) ? this.pick(present) : this.box.path(this.path());
      const some = (choices: string[]) => Array.from({ length: 3 }, () => this.pick(choices));
      const act = this.pick(["write", "write", "write", "write", "run", "link", "remove", "ignore", "attributes"]);
      this.#clear(path);
      if (act === "link") Deno.symlinkSync(this.pick(NAMES), path);
      else if (act === "ignore") this.box.write({ [`${dirname(path)}/.gitignore`]: some(IGNORES).join("\n") });
      else if (act === "attributes") {
        this.box.write({ [`${dirname(path)}/.gitattributes`]: some(ATTRIBUTES).join("\n") });
      } else if (act !== "remove") {
        Deno.writeTextFileSync(path, some(LINES).join(""), { mode: act === "run" ? 0o755 : 0o644 });
      }
    }
  }

  #files(dir: string): string[] {
    return [...Deno.readDirSync(dir)].filter(({ name }) => !name.startsWith("."))
      .flatMap(({ name, isDirectory }) => isDirectory ? this.#files(`${dir}/${name}`) : `${dir}/${name}`).sort();
  }

  /** Leaves nothing at `path`, and folders above it. */
  #clear(path: string) {
    const [dir, name] = [dirname(path), path.slice(path.lastIndexOf("/") + 1)];
    const entryIn = (dir: string, name: string) => [...Deno.readDirSync(dir)].find((entry) => entry.name === name);
    let above = this.box.root;
    for (const part of dir.slice(above.length).split("/").filter(Boolean)) {
      if (entryIn(above, part)?.isDirectory === false) Deno.removeSync(`${above}/${part}`);
      Deno.mkdirSync(above += `/${part}`, { recursive: true });
    }
    if (entryIn(dir, name)) Deno.removeSync(path, { recursive: true });
  }

  [Symbol.dispose]() {
    this.box[Symbol.dispose]();
  }
}
