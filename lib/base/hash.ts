const FNV_OFFSET = 0x811c9dc5, FNV_PRIME = 0x01000193;

/** The SHA-256 of text or bytes, in hexadecimal. */
export async function sha256(content: string | Uint8Array<ArrayBuffer>): Promise<string> {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  return new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)).toHex();
}

/** FNV-1a over UTF-16 units, as a signed 32-bit number. Its values are stored, so it must not change. */
export function fnv1a(text: string): number {
  let hash = FNV_OFFSET;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), FNV_PRIME);
  return hash;
}

/** A quick 53-bit hash, for telling texts apart. It is no defence against a chosen collision. */
export function quickHash(text: string): number {
  let [low, high] = [FNV_OFFSET, 0x9e3779b9];
  for (let index = 0; index < text.length; index++) {
    low = Math.imul(low ^ text.charCodeAt(index), FNV_PRIME);
    high = Math.imul((high << 13 | high >>> 19) ^ low, 0x85ebca6b);
  }
  return (high >>> 11) * 2 ** 32 + ((low ^ high >>> 7) >>> 0);
}
