import { findProgram } from "../../lib/shell/registry.ts";
import { assert, assertEquals } from "../support/assert.ts";
import { programNames } from "./project.ts";

Deno.test("findProgram() has a handler for every name that the registry lists", async () => {
  const names = programNames();
  assert(names.includes("rsync") && names.includes("xclip") && names.includes("mise"));
  for (const name of names) assertEquals([name, typeof await findProgram(name)], [name, "function"]);
});

Deno.test("findProgram() knows nothing of other names", async () => {
  for (const name of ["", "rm rmdir", "constructor", "r"]) assertEquals(await findProgram(name), undefined);
});
