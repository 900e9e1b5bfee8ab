import { suggest } from "../../lib/base/suggest.ts";
import { assertEquals, assertMatch } from "../support/assert.ts";

Deno.test("suggest() tells a slip from a name that only looks the same", () => {
  assertEquals(suggest("prufung", ["lint", "pr\u00fcfung"]), 'Did you mean "pr\u00fcfung"?');
  assertMatch(suggest("pru\u0308fung", ["lint", "pr\u00fcfung"]), /accents are encoded differently/);
});
