import { findProgram } from "../../lib/shell/registry.ts";
import { sourcesIn } from "../structure/sources.ts";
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

Deno.test("the registry leads to every handler in a module's own table", async () => {
  const unlisted = [];
  const modules = [...sourcesIn("lib")].filter(([, source]) => /^export const (programs|builtins)\b/m.test(source));
  assert(modules.length > 30);
  for (const [path] of modules) {
    const { programs, builtins } = await import(`../../${path}`);
    for (const [name, handler] of Object.entries({ ...programs, ...builtins })) {
      if (await findProgram(name) !== handler) unlisted.push(`${name} in ${path}`);
    }
  }
  assertEquals(unlisted, []);
});
