import { constants, deflateSync } from "node:zlib";
import * as fc from "fast-check";
import { inflate } from "../../lib/git/inflate.ts";
import { UnreadableRepo } from "../../lib/git/unreadable.ts";
import { assertEquals, assertThrows } from "../support/assert.ts";

function unpacked(packed: Uint8Array, step = 1000, expected = 0) {
  let at = 0;
  return inflate(() => packed.subarray(at, at += step), expected, () => {}).toHex();
}

const source = Deno.readFileSync(new URL("../../lib/git/inflate.ts", import.meta.url));

Deno.test("inflate() undoes zlib at every level and strategy", () => {
  const piece = fc.oneof(
    fc.uint8Array({ maxLength: 3000, size: "max" }),
    fc.nat(40_000).map((length) => new Uint8Array(length).fill(length)),
    fc.nat(source.length).map((from) => source.subarray(from)),
  );
  const how = fc.record({
    level: fc.nat(9),
    strategy: fc.nat(constants.Z_FIXED),
    memLevel: fc.integer({ min: 1, max: 9 }),
  });
  const undoes = (pieces: Uint8Array[], options, step: number, expected: number) => {
    const plain = Uint8Array.fromHex(pieces.map((bytes) => bytes.toHex()).join(""));
    return unpacked(deflateSync(plain, options), step + 1, expected) === plain.toHex();
  };
  fc.assert(fc.property(fc.array(piece), how, fc.nat(500), fc.nat(9000), undoes), { seed: 1, numRuns: 150 });
});

Deno.test("inflate() refuses a stream that is cut short or changed", () => {
  const plain = source.subarray(0, 600), packed = new Uint8Array(deflateSync(plain));
  assertEquals(unpacked(packed), plain.toHex());
  for (let at = 0; at < packed.length; at++) {
    for (const bad of [packed.subarray(0, at), packed.with(at, packed[at] ^ 0xff)]) {
      assertThrows(() => unpacked(bad), (error) => error instanceof UnreadableRepo);
    }
  }
});
