// Refs as git keeps them under `--ref-format=reftable`: a stack of sorted tables, of which the newest wins.
import { ifPresent, readable } from "../base/files.ts";
import { checkedSize, numbersIn, readDistance, utf8 } from "./binary.ts";
import { inflate } from "./inflate.ts";
import { UnreadableRepo } from "./unreadable.ts";

/** One move of a ref. */
export interface ReflogEntry {
  from: string;
  to: string;
  /** The address of whoever moved it. */
  email: string;
  /** Seconds since 1970. */
  time: number;
  message: string;
}

const MAX_TABLE_BYTES = 256 << 20;
const REF_BLOCK = "r".charCodeAt(0), LOG_BLOCK = "g".charCodeAt(0);
const DELETED = 0, PEELED = 2, SYMBOLIC = 3;
/** A log record's key ends in a NUL and the number of its update, counted downwards. */
const UPDATE_BYTES = 8;

/** The tables in one `reftable` folder. */
export class Reftable {
  readonly #tables: Table[];
  #refs?: Map<string, string | undefined>;
  #logs?: Map<string, Map<string, ReflogEntry | undefined>>;

  constructor(dir: string) {
    // git may merge tables between the reading of the list and of the tables that it names.
    const read = () =>
      Deno.readTextFileSync(readable(`${dir}/tables.list`)).split("\n").filter(Boolean)
        .map((name) => Deno.readFileSync(readable(`${dir}/${name}`, MAX_TABLE_BYTES)));
    const files = ifPresent(read) ?? ifPresent(read);
    if (!files) throw new UnreadableRepo("a part of its reftable is missing");
    this.#tables = inBounds(() => files.map((bytes) => new Table(bytes)));
  }

  /** What a loose ref would hold: an id, or `ref: ` and a name. Undefined for a ref that was deleted. */
  get refs(): Map<string, string | undefined> {
    return this.#refs ??= inBounds(() => new Map(this.#tables.flatMap((table) => [...table.refs()])));
  }

  /** The moves of a ref, newest first. */
  log(name: string): ReflogEntry[] {
    if (!this.#logs) {
      const logs = new Map<string, Map<string, ReflogEntry | undefined>>();
      for (const [ref, update, entry] of inBounds(() => this.#tables.flatMap((table) => [...table.logs()]))) {
        logs.getOrInsert(ref, new Map()).set(update, entry);
      }
      this.#logs = logs;
    }
    // An entry from nothing to nothing only says that the ref has a log.
    return [...this.#logs.get(name) ?? []].sort(([a], [b]) => a < b ? -1 : 1)
      .flatMap(([, entry]) => entry && /[^0]/.test(entry.from + entry.to) ? entry : []);
  }
}

class Table {
  readonly #headerBytes: number;
  readonly #idBytes: number;
  readonly #footer: number;

  constructor(private readonly bytes: Uint8Array) {
    const version = bytes[4];
    if (utf8.decode(bytes.subarray(0, 4)) !== "REFT") throw new RangeError("not a table");
    if (version > 2) throw new UnreadableRepo(`its reftable has version ${version}`, "Update gatekit.");
    this.#headerBytes = version === 1 ? 24 : 28;
    this.#idBytes = version === 2 && utf8.decode(bytes.subarray(24, 28)) === "s256" ? 32 : 20;
    this.#footer = bytes.length - this.#headerBytes - 44;
    if (utf8.decode(bytes.subarray(this.#footer, this.#footer + 4)) !== "REFT") throw new RangeError("cut short");
  }

  *refs(): Generator<[name: string, text: string | undefined]> {
    const { bytes } = this;
    // The first block's length counts the file's header too.
    for (let start = 0, at = this.#headerBytes; bytes[at] === REF_BLOCK; start = at) {
      const block = new Block(bytes.subarray(at + 4, at = start + this.#lengthAt(at)));
      for (const [key, type] of block.records()) {
        block.number();
        const id = () => block.take(this.#idBytes).toHex();
        yield [utf8.decode(key), type === DELETED ? undefined : type === SYMBOLIC ? `ref: ${block.text()}` : id()];
        if (type === PEELED) id();
      }
      while (bytes[at] === 0) at++;
    }
  }

  *logs(): Generator<[name: string, update: string, entry: ReflogEntry | undefined]> {
    const { bytes } = this;
    let start = Number(numbersIn(bytes).getBigUint64(this.#footer + this.#headerBytes + 24));
    for (let at = start || this.#headerBytes; bytes[at] === LOG_BLOCK; start = at) {
      const size = start + this.#lengthAt(at) - (at += 4);
      // Nothing but the stream itself says where the next block starts.
      const block = new Block(inflate(() => bytes.subarray(at, ++at), size, checkedSize));
      for (const [key, type] of block.records()) {
        const name = utf8.decode(key.subarray(0, -UPDATE_BYTES - 1));
        yield [name, key.subarray(-UPDATE_BYTES).toHex(), type === DELETED ? undefined : this.#entryIn(block)];
      }
    }
  }

  #entryIn(block: Block): ReflogEntry {
    const from = block.take(this.#idBytes).toHex(), to = block.take(this.#idBytes).toHex();
    const _name = block.text(), email = block.text(), time = block.number(), _zone = block.take(2);
    return { from, to, email, time, message: block.text().replace(/\n$/, "") };
  }

  #lengthAt(at: number): number {
    return numbersIn(this.bytes).getUint32(at) & 0xffffff;
  }
}

/** The records of one block. The places to restart a search from, with which it ends, are not needed. */
class Block {
  readonly #end: number;
  #at = 0;

  constructor(private readonly bytes: Uint8Array) {
    this.#end = bytes.length - 2 - 3 * numbersIn(bytes).getUint16(bytes.length - 2);
  }

  /** Each record's key and type. The caller takes its value before it asks for the next. */
  *records(): Generator<[key: Uint8Array, type: number]> {
    for (let key = new Uint8Array(); this.#at < this.#end;) {
      const shared = key.subarray(0, this.number()), lengthAndType = this.number();
      const rest = this.take(lengthAndType >> 3);
      key = new Uint8Array(shared.length + rest.length);
      key.set(shared), key.set(rest, shared.length);
      yield [key, lengthAndType & 7];
    }
  }

  number(): number {
    const { value, end } = readDistance(this.bytes, this.#at);
    this.#at = end;
    return value;
  }

  take(count: number): Uint8Array {
    if (count < 0 || this.#at + count > this.#end) throw new RangeError("a record is cut short");
    return this.bytes.subarray(this.#at, this.#at += count);
  }

  text(): string {
    return utf8.decode(this.take(this.number()));
  }
}

function inBounds<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof RangeError ? new UnreadableRepo("its reftable is damaged") : error;
  }
}
