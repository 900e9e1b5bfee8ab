import { zipSync } from "fflate/browser";
import { archiveNames } from "../../lib/shell/programs/archive_index.ts";
import { assertEquals } from "../support/assert.ts";
import { repository } from "../support/sandbox.ts";

Deno.test("namesIn() lists a zip's files, and gives nothing for a damaged one", async () => {
  using sandbox = repository({ "a.txt": "a" });
  const names = (bytes: Uint8Array) => {
    Deno.writeFileSync(`${sandbox.home}/a.zip`, bytes);
    return archiveNames(`${sandbox.home}/a.zip`, () => {});
  };
  const zip = zipSync({ docs: { "résumé.md": new Uint8Array(9) } });
  assertEquals(await names(zip), ["docs/résumé.md"]);
  const lastHeader = zip.findLastIndex((byte, at) => byte === 0x4b && zip[at + 1] === 1 && zip[at + 2] === 2) - 1;
  // The flag that says that the name is UTF-8 is in this byte.
  assertEquals(await names(zip.with(lastHeader + 9, 0)), ["docs/résumé.md"]);
  assertEquals(await names(zip.subarray(0, -30)), undefined);
});
