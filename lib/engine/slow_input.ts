// Reads an event that did not arrive whole in one small piece.
import { GatekitError } from "../base/errors.ts";
import { TIMED_OUT, within } from "../base/timeout.ts";
import { unreadable } from "../hosts/payload.ts";

const MAX_PAYLOAD_BYTES = 32 * 2 ** 20;
const MAX_DEPTH = 200;
const MAX_VALUES = 500_000;
const SILENCE_MS = 5000;

/** The event that starts with the first `size` bytes of `buffer`, within the limits on a payload. */
export async function readRest(buffer: Uint8Array<ArrayBuffer>, size: number): Promise<unknown> {
  for (const end = performance.now() + SILENCE_MS;;) {
    if (size >= MAX_PAYLOAD_BYTES) {
      throw new GatekitError(`The event is larger than ${MAX_PAYLOAD_BYTES / 2 ** 20} MB.`, "Use smaller calls.");
    }
    if (size === buffer.length) buffer = new Uint8Array(buffer.buffer.transfer(size * 2));
    const count = await within(end - performance.now(), Deno.stdin.read(buffer.subarray(size)));
    // A host that leaves the stream open may still have sent the whole event.
    if (count === null || count === TIMED_OUT) break;
    size += count;
  }
  checkShape(buffer.subarray(0, size));
  const text = new TextDecoder().decode(buffer.subarray(0, size));
  if (!text.trim()) throw unreadable("it is empty");
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the input, which may hold a secret.
    throw unreadable("it is not JSON");
  }
}

/** Parsing takes a hundred bytes for each bracket or comma, and whatever walks the result takes stack for each level. */
function checkShape(bytes: Uint8Array): void {
  for (let at = 0, depth = 0, values = 0, isText = false; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === 0x22) isText = !isText;
    else if (isText) at += byte === 0x5c ? 1 : 0;
    else if (byte === 0x5d || byte === 0x7d) depth--;
    else if (byte === 0x5b || byte === 0x7b || byte === 0x2c) {
      if (byte !== 0x2c && ++depth > MAX_DEPTH) throw unreadable(`it is nested over ${MAX_DEPTH} levels deep`);
      if (++values > MAX_VALUES) throw unreadable(`it holds over ${MAX_VALUES} values`);
    }
  }
}
