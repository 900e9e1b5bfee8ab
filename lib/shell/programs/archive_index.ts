import type { Deadline } from "../../base/errors.ts";

const LARGEST = 64_000_000, BLOCK = 512;

/** The names of the files in a zip, tar or gzipped tar archive. Undefined for another format or a very large one. */
export async function namesIn(path: string, deadline: Deadline): Promise<string[] | undefined> {
  if (Deno.statSync(path).size > LARGEST) return undefined;
  const bytes = Deno.readFileSync(path);
  if (bytes[0] === 0x50 && bytes[1] === 0x4b) return zipNames(bytes);
  const plain = bytes[0] === 0x1f && bytes[1] === 0x8b ? await gunzip(bytes, deadline) : bytes;
  return plain && tarNames(plain);
}

async function gunzip(bytes: Uint8Array<ArrayBuffer>, deadline: Deadline): Promise<Uint8Array | undefined> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  try {
    for await (const chunk of new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))) {
      deadline();
      if ((size += chunk.length) > LARGEST) return undefined;
      chunks.push(chunk);
    }
  } catch (error) {
    // This is how a damaged stream is reported.
    if (error instanceof TypeError) return undefined;
    throw error;
  }
  return await new Blob(chunks).bytes();
}

function textAt(bytes: Uint8Array, start: number, length: number): string {
  return new TextDecoder().decode(bytes.subarray(start, start + length)).split("\0")[0];
}

function tarNames(bytes: Uint8Array): string[] | undefined {
  const names: string[] = [];
  let longName: string | undefined;
  for (let at = 0; bytes[at];) {
    const size = parseInt(textAt(bytes, at + 124, 12), 8),
      type = textAt(bytes, at + 156, 1),
      magic = textAt(bytes, at + 257, 6);
    if (!magic.startsWith("ustar") || !(size >= 0)) return undefined;
    if (type === "L") longName = textAt(bytes, at + BLOCK, size);
    else if (type === "x") longName = /^\d+ path=(.*)$/m.exec(textAt(bytes, at + BLOCK, size))?.[1];
    else {
      const prefix = magic === "ustar" ? textAt(bytes, at + 345, 155) : "";
      if (type !== "5" && type !== "g") names.push(longName ?? (prefix && `${prefix}/`) + textAt(bytes, at, 100));
      longName = undefined;
    }
    at += BLOCK * (1 + Math.ceil(size / BLOCK));
  }
  return names;
}

function zipNames(bytes: Uint8Array): string[] | undefined {
  const view = new DataView(bytes.buffer), names: string[] = [];
  let end = bytes.length - 22;
  while (end >= 0 && view.getUint32(end, true) !== 0x06054b50) end--;
  if (end < 0) return undefined;
  for (let at = view.getUint32(end + 16, true); at !== end;) {
    if (at + 46 > end || view.getUint32(at, true) !== 0x02014b50) return undefined;
    const [name, extra, comment] = [28, 30, 32].map((offset) => view.getUint16(at + offset, true));
    names.push(textAt(bytes, at + 46, name));
    at += 46 + name + extra + comment;
  }
  return names.filter((name) => !name.endsWith("/"));
}
