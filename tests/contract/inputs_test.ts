import * as fc from "fast-check";
import { compilePathPatterns } from "../../lib/base/path_patterns.ts";
import { committedContent, repoOf } from "../../lib/contract/content.ts";
import { inputTest } from "../../lib/contract/inputs.ts";
import { DEFAULT_POLICY } from "../../lib/policy/policy.ts";
import { projectOf } from "../support/agent.ts";
import { assertEquals } from "../support/assert.ts";
import { fuzzing } from "../support/fuzzing.ts";
import { repository } from "../support/sandbox.ts";

Deno.test("inputTest() agrees with the plain matching of patterns", () => {
  const names = ["a", "b", "a.ts", "b.ts", "a.test.ts", "b.js", ".ts"];
  const pathOf = (parts: string[]) =>
    fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 3 }).map((one) => one.join("/"));
  const pattern = fc.tuple(
    fc.constantFrom("", "", "!", "./"),
    pathOf([...names, "*", "**", "*.ts", "*.{js,ts}", "a*"]),
  );
  const agrees = fc.property(
    fc.array(pattern, { minLength: 1, maxLength: 3 }),
    fc.array(pathOf(names), { minLength: 30 }),
    (parts, paths) => {
      const inputs = parts.map((one) => one.join(""));
      assertEquals(
        paths.filter(inputTest({ run: "", inputs }, DEFAULT_POLICY)),
        paths.filter(compilePathPatterns(inputs)),
      );
    },
  );
  fc.assert(agrees, fuzzing(300));
});

Deno.test("committedContent() lists a commit whatever the index holds", () => {
  using shop = repository({ "a/b.txt": "1", "a.txt": "2", "c/d/e.txt": "3", "f": "4" });
  shop.git("rm", "-q", "f", "a.txt");
  shop.write({ "f/g.txt": "5", "a/b.txt": "6" }).commit().write({ "c/new.txt": "7" }).git("add", "-A");
  const repo = repoOf(projectOf(shop))!;
  for (const rev of ["HEAD", "HEAD~1"]) {
    const listed = committedContent(repo, repo.resolve(rev)!).files([""]).map(({ path, mode, id }) => ({
      path,
      mode,
      id,
    }));
    assertEquals(listed, [...repo.committedFiles(rev)]);
  }
});
