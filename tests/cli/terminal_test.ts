import { columns } from "../../lib/cli/terminal.ts";
import { assertEquals } from "../support/assert.ts";

Deno.test("columns() lines up wide characters, accents and colours", () => {
  assertEquals(columns([["할 일", "a"], ["e\u0301", "b"], ["\x1b[31mok\x1b[0m", "c"]]), [
    "할 일  a",
    "e\u0301      b",
    "\x1b[31mok\x1b[0m     c",
  ]);
});
