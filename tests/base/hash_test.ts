import { fnv1a, quickHash } from "../../lib/base/hash.ts";
import { assertEquals } from "../support/assert.ts";

Deno.test("the hashes that are stored keep their values", () => {
  // The first two are among FNV's published vectors.
  assertEquals(["", "foobar"].map((text) => fnv1a(text) >>> 0), [0x811c9dc5, 0xbf9cf968]);
  assertEquals(fnv1a("foobar"), 0xbf9cf968 | 0);
  assertEquals(quickHash("naïve 😀"), 1447741355806982);
});
