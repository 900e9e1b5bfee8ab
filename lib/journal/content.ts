import { ifPresent, lstat } from "../base/files.ts";
import type { Store } from "../ledger/store.ts";
import { kindOf, LINK, type Version } from "./step.ts";

/** Bytes that can be hashed and changed in place. */
export type Bytes = Uint8Array<ArrayBuffer>;

/** The store's folder of content. */
export const CONTENT = "journal/content";

/** The id that git gives these bytes as a blob. A repository whose ids have 64 digits uses SHA-256. */
export async function contentId(bytes: Uint8Array, digits = 40): Promise<string> {
  const header = new TextEncoder().encode(`blob ${bytes.length}\0`),
    blob = new Uint8Array(header.length + bytes.length);
  blob.set(header);
  blob.set(bytes, header.length);
  return new Uint8Array(await crypto.subtle.digest(digits === 64 ? "SHA-256" : "SHA-1", blob)).toHex();
}

/** The bytes of the file at an absolute path, or the target of the symlink. */
export function bytesAt(path: string, version: Pick<Version, "mode">): Bytes {
  return kindOf(version) === LINK ? new TextEncoder().encode(Deno.readLinkSync(path)) : Deno.readFileSync(path);
}

/** Content is stored with every bit flipped, so that a search of the project finds no stale copies and no secrets. */
export function flipped(bytes: Uint8Array): Bytes {
  const copy = new Uint8Array(bytes), words = new Int32Array(copy.buffer, 0, copy.length >> 2);
  for (let at = 0; at < words.length; at++) words[at] = ~words[at];
  for (let at = words.byteLength; at < copy.length; at++) copy[at] ^= 0xff;
  return copy;
}

/** Whether the store has this content. A power cut can leave a file empty. */
export function isStored(store: Store, { id, size }: Pick<Version, "id" | "size">): boolean {
  return lstat(`${store.dir}/${CONTENT}/${id}`)?.size === size;
}

/** Stores content under its id. The caller holds the store's lock. */
export function storeContent(store: Store, id: string, bytes: Uint8Array, { durable = false } = {}): void {
  store.writeBytes(`${CONTENT}/${id}`, flipped(bytes), { transient: !durable });
}

/** Stored content, unless it is gone or damaged. */
export async function storedContent(store: Store, id: string): Promise<Bytes | undefined> {
  if (!/^[\da-f]{40,64}$/.test(id)) return undefined;
  const bytes = ifPresent(() => flipped(Deno.readFileSync(store.path(`${CONTENT}/${id}`))));
  return bytes && await contentId(bytes, id.length) === id ? bytes : undefined;
}
