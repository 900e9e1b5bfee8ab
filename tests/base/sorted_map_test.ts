import * as fc from "fast-check";
import { SortedMap } from "../../lib/base/sorted_map.ts";
import { assertEquals } from "../support/assert.ts";
import { fuzzing } from "../support/fuzzing.ts";

const key = fc.string({ unit: fc.constantFrom("a", "b", "/"), maxLength: 3 });
/** Null deletes the key. Undefined is a value like any other. */
const edits = fc.array(fc.tuple(key, fc.constantFrom(1, 2, undefined, null)), { maxLength: 40, size: "max" });

function apply(changes, ...maps) {
  for (const map of maps) for (const [key, value] of changes) value === null ? map.delete(key) : map.set(key, value);
}

Deno.test("a SortedMap and its copy hold what two Maps would, whatever is done to either", () => {
  const agrees = fc.property(edits, edits, edits, key, (shared, first, second, prefix) => {
    const [a, mapA] = [new SortedMap(), new Map()];
    apply(shared, a, mapA);
    const [b, mapB] = [a.copy(), new Map(mapA)];
    apply(first, a, mapA);
    apply(second, b, mapB);
    for (const [sorted, map] of [[a, mapA], [b, mapB]]) {
      const keys = [...map.keys()].sort();
      assertEquals(sorted.entries(), keys.map((key) => [key, map.get(key)]));
      assertEquals(sorted.keys(prefix), keys.filter((key) => key.startsWith(prefix)));
      assertEquals([sorted.has(prefix), sorted.get(prefix)], [map.has(prefix), map.get(prefix)]);
      assertEquals(sorted.lastKey, keys.at(-1));
    }
    const differing = [...new Set([...mapA.keys(), ...mapB.keys()])].sort()
      .filter((key) => mapA.has(key) !== mapB.has(key) || mapA.get(key) !== mapB.get(key));
    assertEquals([a.differences(b), b.differences(a)], [differing, differing]);
  });
  fc.assert(agrees, fuzzing(300));
});

Deno.test("comparing a large SortedMap with an edited copy looks at few keys", () => {
  let comparisons = 0;
  const entries = Array.from({ length: 20_000 }, (_, index) => [`${index}`, index]);
  const map = new SortedMap(entries, (a, b) => ++comparisons > 0 && a < b);
  comparisons = 0;
  assertEquals(map.copy().set("new", 0).delete("77").differences(map), ["77", "new"]);
  assertEquals(comparisons < 2000, true, `${comparisons} comparisons`);
});
