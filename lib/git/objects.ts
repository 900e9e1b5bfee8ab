import type { Deadline } from "../base/errors.ts";
import { ifPresent, lstat, namesIn } from "../base/files.ts";
import { resolvePath } from "../base/path.ts";
import { inflateAt } from "./binary.ts";
import { type Algorithm, blobId } from "./hash.ts";
import { type GitObject, Pack } from "./pack.ts";
import { UnreadableRepo } from "./unreadable.ts";

/** The tree that git knows without storing it, by SHA-1 and by SHA-256. */
const EMPTY_TREES = [
  "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
  "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
];

/** A guess at the size of a loose object, which costs less than asking for that of its file. */
const USUAL_BYTES = 4096;
const MAX_RECENT = 256;
const MAX_RECENT_BYTES = 32 << 10;

/** A repository's loose and packed objects, with those that it borrows from others. */
export class ObjectStore {
  /** The length of an id, in bytes. */
  readonly idBytes: number;
  readonly #dirs: string[];
  readonly #recent = new Map<string, GitObject>();
  #packs?: Pack[];

  constructor(dir: string, readonly algorithm: Algorithm, readonly deadline: Deadline) {
    this.idBytes = algorithm === "sha1" ? 20 : 32;
    const dirs = new Set([dir]);
    for (const known of dirs) {
      const lines = ifPresent(() => Deno.readTextFileSync(`${known}/info/alternates`))?.match(/^[^#\s].*/gm) ?? [];
      for (const line of lines) dirs.add(resolvePath(known, line));
    }
    this.#dirs = [...dirs];
  }

  /** The object with this id. Throws when it is missing. */
  read(id: string): GitObject {
    this.deadline();
    if (EMPTY_TREES.includes(id)) return { type: "tree", data: new Uint8Array() };
    const known = this.#recent.get(id);
    if (known) return known;
    const object = ifPresent(() => this.#packed(id)) ?? this.#loose(id) ?? this.#repacked(id);
    if (!object) {
      throw new UnreadableRepo(
        `object ${id.slice(0, 12)} is missing`,
        "In a partial clone, fetch it. Otherwise run `git fsck` to see what is damaged.",
      );
    }
    if (this.#recent.size >= MAX_RECENT) this.#recent.clear();
    if (object.data.length <= MAX_RECENT_BYTES) this.#recent.set(id, object);
    return object;
  }

  /** The ids that start with `prefix`, which has at least two digits. Of very many, only some are given. */
  startingWith(prefix: string): string[] {
    const [folder, rest] = [prefix.slice(0, 2), prefix.slice(2)];
    const loose = this.#dirs.flatMap((dir) => namesIn(`${dir}/${folder}`)).filter((name) => name.startsWith(rest));
    const packed = this.#allPacks().flatMap((pack) => [...pack.find(prefix).keys()]);
    const empty = EMPTY_TREES.filter((id) => id === prefix);
    return [...new Set([...loose.map((name) => folder + name), ...packed, ...empty])];
  }

  /** The id that these bytes have as a blob, whether or not they are stored. */
  idOf(content: Uint8Array): string {
    return blobId(this.algorithm, content.length, [content]);
  }

  #packed(id: string): GitObject | undefined {
    for (const pack of this.#allPacks()) {
      const offset = pack.find(id).get(id);
      if (offset !== undefined) return pack.read(offset);
    }
    return undefined;
  }

  /** A repack since the packs were listed moves objects. */
  #repacked(id: string): GitObject | undefined {
    this.#packs = undefined;
    return this.#packed(id);
  }

  #loose(id: string): GitObject | undefined {
    for (const dir of this.#dirs) {
      using file = ifPresent(() => Deno.openSync(`${dir}/${id.slice(0, 2)}/${id.slice(2)}`));
      if (!file) continue;
      const bytes = inflateAt(file, 0, USUAL_BYTES);
      const start = bytes.indexOf(0) + 1;
      const [type, size] = new TextDecoder().decode(bytes.subarray(0, start - 1)).split(" ");
      if (Number(size) !== bytes.length - start) throw new UnreadableRepo(`object ${id.slice(0, 12)} is damaged`);
      return { type, data: bytes.subarray(start) };
    }
    return undefined;
  }

  #allPacks(): Pack[] {
    return this.#packs ??= this.#dirs.flatMap((dir) =>
      namesIn(`${dir}/pack`).filter((name) => name.endsWith(".pack")).map((name) => `${dir}/pack/${name.slice(0, -5)}`)
    ).filter((stem) => lstat(`${stem}.idx`)).map((stem) => new Pack(stem, this.idBytes));
  }
}
