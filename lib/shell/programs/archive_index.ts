import { type Deadline, ignoring } from "../../base/errors.ts";

const LARGEST = 64_000_000, BLOCK = 512;

/** The names of the files in a zip, tar or gzipped tar archive. Undefined for another format or a very large one. */
export async function archiveNames(path: string, deadline: Deadline): Promise<string[] | undefined> {
  if (Deno.statSync(path).size > LARGEST) return undefined;
  const bytes = Deno.readFileSync(path);
  if (bytes[0] === 0x50 && bytes[1] === 0x4b) return zipNames(bytes);
  const isGzip = bytes[0] === 0x1f && bytes[1] === 0x8b;
  // A damaged stream is reported as a TypeError.
  const plain = isGzip ? await gunzip(bytes, deadline).catch(ignoring(TypeError)) : bytes;
  return plain && tarNames(plain);
}

async function gunzip(bytes: Uint8Array<ArrayBuffer>, deadline: Deadline): Promise<Uint8Array | undefined> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const chunk of new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))) {
    deadline();
    if ((size += chunk.length) > LARGEST) return undefined;
    chunks.push(chunk);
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

async function zipNames(bytes: Uint8Array): Promise<string[] | undefined> {
  // The package's main entry also loads Node's worker threads.
  const { unzipSync } = await import("fflate/browser");
  const names: string[] = [];
  try {
    unzipSync(bytes, {
      // Many programs write UTF-8 without setting the flag that says so.
      filenameDecoder: (name) => new TextDecoder().decode(name),
      filter({ name }) {
        if (!name.endsWith("/")) names.push(name);
        return false;
      },
    });
  } catch (error) {
    // fflate numbers the ways in which an archive is damaged.
    if (error instanceof Error && "code" in error) return undefined;
    throw error;
  }
  return names;
}
