import * as fc from "fast-check";
import { roughHunks } from "../../lib/base/hunk.ts";
import { assertEquals } from "../support/assert.ts";

Deno.test("the hunks between two texts turn one into the other", () => {
  const lines = fc.array(fc.constantFrom("", "}", ...[1, 2, 3, 4].map((n) => `a line that is long, ${n}`)));
  const applies = fc.property(lines, lines, (old, fresh) => {
    const made = [...old];
    for (const { oldStart, removed, newStart, added } of roughHunks(old, fresh)) {
      assertEquals(old.slice(oldStart, oldStart + removed.length), removed);
      assertEquals(made.splice(newStart, removed.length, ...added), removed);
    }
    assertEquals(made, fresh);
  });
  fc.assert(applies, { seed: 1, numRuns: 500 });
});
