import * as fc from "fast-check";
import { addEntry, removeEntry } from "../../lib/base/json_edit.ts";
import { parseJsonc } from "../../lib/base/jsonc.ts";
import { assertEquals } from "../support/assert.ts";
import { fuzzing } from "../support/fuzzing.ts";

Deno.test("removeEntry() undoes addEntry() to the byte", () => {
  for (
    const text of [
      "{}",
      '{ "a": [1, 2] }\n',
      '{\r\n\t"a": 1\r\n}',
      '{\n    "a": 1, // why\n}\n',
      '{\n  "a": 1 // why\n  /* end */\n}\n',
      "{ // nothing yet\n}",
    ]
  ) {
    const added = addEntry(text, [], { list: [1] }, "new");
    const { value, errors } = parseJsonc(added);
    assertEquals([value, errors], [{ ...parseJsonc(text).value as object, new: { list: [1] } }, []], added);
    assertEquals(removeEntry(added, ["new"]), text);
  }
});

Deno.test("addEntry() follows the file's indentation and line ends", () => {
  assertEquals(
    addEntry('{\r\n\t"a": []\r\n}', ["a"], { b: 1 }),
    '{\r\n\t"a": [\r\n\t\t{\r\n\t\t\t"b": 1\r\n\t\t}\r\n\t]\r\n}',
  );
});

Deno.test("removeEntry() leaves every other item, whatever the spacing and comments", () => {
  const gap = fc.constantFrom("", " ", "\n", "\r\n  ", " /* , */ ", ' // "a", ]\n');
  const items = fc.array(fc.tuple(gap, gap), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(items, fc.nat(), fc.constantFrom("", ","), (gaps, pick, trailing) => {
      const text = `[${gaps.map(([before, after], index) => `${before}${index}${after}`).join(",")}${trailing}]`;
      const { value, errors } = parseJsonc(removeEntry(text, [pick % gaps.length]));
      assertEquals([value, errors], [[...gaps.keys()].filter((index) => index !== pick % gaps.length), []]);
    }),
    fuzzing(500),
  );
});
