import * as fc from "fast-check";
import { hunksBetween, lineDiff } from "../../lib/base/line_diff.ts";
import { assertEquals } from "../support/assert.ts";
import { fuzzing } from "../support/fuzzing.ts";

Deno.test("lineDiff() shows each change with a little context", () => {
  const shown = (before: string, after: string) => lineDiff([...before].join("\n"), [...after].join("\n")).join("|");
  assertEquals(shown("abcdefghij", "aXcdefghijk"), "  a|- b|+ X|  c|  d|  …|  i|  j|+ k");
  assertEquals(shown("abcdefg", "abcefg"), "  b|  c|- d|  e|  f|  …");
  assertEquals(shown("abcdef", "bcde"), "- a|  b|  c|  d|  e|- f");
  assertEquals(lineDiff("same\r\n", "same"), []);
});

Deno.test("hunksBetween() gives hunks that turn one text into the other, either way", () => {
  const lines = fc.array(fc.constantFrom("a", "b", "c", "d", ""), { maxLength: 12 });
  fc.assert(
    fc.property(lines, lines, (old, fresh) => {
      const hunks = hunksBetween(old, fresh).reverse();
      assertEquals(hunks.reduce((all, h) => all.toSpliced(h.oldStart, h.removed.length, ...h.added), old), fresh);
      assertEquals(hunks.reduce((all, h) => all.toSpliced(h.newStart, h.added.length, ...h.removed), fresh), old);
    }),
    fuzzing(500),
  );
});

Deno.test("hunksBetween() gives a rewrite of thousands of lines as one hunk", () => {
  const [removed, added] = ["old", "new"].map((word) => Array.from({ length: 5000 }, (_, at) => `${word} ${at}`));
  assertEquals(hunksBetween(["a", ...removed, "z"], ["a", ...added, "z"]), [
    { oldStart: 1, removed, newStart: 1, added },
  ]);
});
