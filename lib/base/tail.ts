import { decodeText, ifPresent } from "./files.ts";

/** The whole lines in a file's last `bytes`. Undefined for anything but a plain file, since a pipe would hang. */
export function readTail(path: string, bytes: number): { text: string; isWhole: boolean; size: number } | undefined {
  const info = ifPresent(() => Deno.statSync(path));
  if (!info?.isFile) return undefined;
  using file = Deno.openSync(path);
  // An even offset keeps UTF-16 aligned, and the first two bytes of the file tell its encoding.
  const start = Math.max(0, info.size - bytes - (info.size % 2));
  const buffer = new Uint8Array(info.size - start);
  let filled = start && (file.readSync(buffer.subarray(0, 2)) ?? 0);
  file.seekSync(start + filled, Deno.SeekMode.Start);
  for (let count; filled < buffer.length && (count = file.readSync(buffer.subarray(filled)));) filled += count;
  const text = decodeText(buffer.subarray(0, filled));
  return { text: start ? text.slice(text.indexOf("\n") + 1 || text.length) : text, isWhole: !start, size: info.size };
}
