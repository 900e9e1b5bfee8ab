import type { AttributeValues } from "./attributes.ts";
import type { Config } from "./config.ts";
import { cleanFilter } from "./filters.ts";
import { blobId, digest } from "./hash.ts";
import type { ObjectStore } from "./objects.ts";

/** All that decides what git would store for a file. */
export interface Conversion {
  objects: ObjectStore;
  config: Config;
  attributes: AttributeValues;
  /** The blob that the index holds for this path. */
  staged?: string;
}

/** A larger file is hashed as it streams by, without conversion. */
const MAX_CONVERTED_BYTES = 32 << 20;
const LFS_HEADER = "version https://git-lfs.github.com/spec/v1\n";
const CR = 0x0d, LF = 0x0a;

/** The id that `git add` would give the file at the absolute `path`. If `inexact`, it is that of the bytes on disk. */
export function storedId(path: string, size: number, conversion: Conversion): { id: string; inexact?: boolean } {
  const { objects, config, attributes, staged } = conversion;
  const content = size <= MAX_CONVERTED_BYTES ? Deno.readFileSync(path) : undefined;
  const chunks = () => content ? [content] : stream(path, objects);
  const rawId = () => blobId(objects.algorithm, content?.length ?? size, chunks());
  const filtered = cleanFilter(attributes, config);
  if (attributes.get("filter") === "lfs") {
    if (!size || new TextDecoder().decode(content?.subarray(0, LFS_HEADER.length)) === LFS_HEADER) {
      return { id: rawId() };
    }
    const pointer = `${LFS_HEADER}oid sha256:${digest("sha256", size, chunks())}\nsize ${size}\n`;
    const id = objects.idOf(new TextEncoder().encode(pointer));
    if (filtered || id === staged) return { id };
  }
  const endings = lineEndings(conversion);
  if (filtered || attributes.get("working-tree-encoding") || (!content && endings === "text")) {
    const id = rawId();
    return id === staged ? { id } : { id, inexact: true };
  }
  if (!content) return { id: rawId() };
  // Left to guess, git keeps the line endings of a file that is staged with CRLF.
  const converts = endings !== "keep" && hasCrlf(content) &&
    (endings === "text" || (isText(content) && !(staged && isCrlfText(objects.read(staged).data))));
  const stored = converts ? content.filter((byte, at) => byte !== CR || content[at + 1] !== LF) : content;
  return { id: objects.idOf(attributes.get("ident") === true ? withoutIdents(stored) : stored) };
}

function lineEndings({ attributes, config }: Conversion): "keep" | "text" | "guess" {
  const text = attributes.get("text") ?? attributes.get("crlf");
  if (text === false) return "keep";
  if (text === "auto") return "guess";
  if (text === true || text === "input" || /^(cr)?lf$/.test(String(attributes.get("eol")))) return "text";
  return config.flag("core.autocrlf") ? "guess" : "keep";
}

function hasCrlf(bytes: Uint8Array): boolean {
  for (let at = bytes.indexOf(CR); at >= 0; at = bytes.indexOf(CR, at + 1)) if (bytes[at + 1] === LF) return true;
  return false;
}

function isCrlfText(bytes: Uint8Array): boolean {
  return hasCrlf(bytes) && isText(bytes);
}

/** git's test: no NUL, no lone CR, and at most one control character for 128 printable ones. */
function isText(bytes: Uint8Array): boolean {
  let printable = 0, control = bytes.at(-1) === 0x1a ? -1 : 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === 0 || (byte === CR && bytes[at + 1] !== LF)) return false;
    if (byte === CR || byte === LF) continue;
    if (byte === 0x7f || (byte < 0x20 && ![0x08, 0x09, 0x0c, 0x1b].includes(byte))) control++;
    else printable++;
  }
  return printable >> 7 >= control;
}

function withoutIdents(bytes: Uint8Array): Uint8Array {
  const text = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("").replace(/\$Id:[^$\n]*\$/g, "$$Id$$");
  return Uint8Array.from(text, (char) => char.charCodeAt(0));
}

function* stream(path: string, { deadline }: ObjectStore): Generator<Uint8Array> {
  using file = Deno.openSync(path);
  const buffer = new Uint8Array(1 << 20);
  for (let count; (count = file.readSync(buffer)); deadline()) yield buffer.subarray(0, count);
}
