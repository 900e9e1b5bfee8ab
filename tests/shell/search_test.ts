import * as fc from "fast-check";
import { compileRegex } from "../../lib/shell/text/regex.ts";
import { effectsOf } from "../../mod.ts";
import { Agent } from "../support/agent.ts";
import { assert, assertEquals } from "../support/assert.ts";
import { repository } from "../support/sandbox.ts";

Deno.test("the quick test of a pattern never rules out a text that it matches", () => {
  const pieces = ["a", "B", "ab", ".", "\\.", "*", "+", "?", "|", "(", ")", "{0,1}", "{2}", "[ab]", "^", "$", "\\b"];
  const texts = fc.array(fc.constantFrom("a", "b", "B", ".", "|", " ")).map((parts) => parts.join(""));
  const syntaxes = fc.constantFrom("basic", "extended", "perl");
  const patterns = fc.array(fc.constantFrom(...pieces), { maxLength: 6 }).map((parts) => parts.join(""));
  fc.assert(
    fc.property(patterns, syntaxes, fc.boolean(), texts, (pattern, syntax, ignoreCase, text) => {
      const regex = compileRegex(pattern, syntax, ignoreCase);
      return !regex?.find(text) || regex.mayMatch(text);
    }),
    { seed: 1, numRuns: 3000 },
  );
});

Deno.test("a search past its budget is not known, and is not denied for that", async () => {
  const text = `${"word ".repeat(200)}\n`.repeat(800);
  using project = repository({ "a.txt": text, "b.txt": text, "c.txt": text, "d.txt": "retry 503\n" });
  const writes = async (pattern) =>
    await effectsOf(`grep -rlE '${pattern}' *.txt | xargs sed -i s/503/429/`, { cwd: project.root });
  assertEquals((await writes("retry [0-9]+")).writes, [project.path("d.txt")]);
  assert((await writes("[0-9]+")).unknown.length);
  assertEquals(
    (await new Agent(project).tries("for f in $(grep -lE '[0-9]+' *.txt); do head $f; done")).verdict,
    "pass",
  );
});

Deno.test("which of very many tags hold a commit is not worked out", async () => {
  using project = repository({ "a.txt": "a" });
  const head = project.git("rev-parse", "HEAD");
  const tags = Array.from({ length: 150 }, (_, at) => `${head} refs/tags/v${1000 + at}\n`);
  project.write({ ".git/packed-refs": tags.join("") });
  const writes = async (pattern) =>
    (await effectsOf(`touch $(git tag --contains HEAD --list '${pattern}')`, { cwd: project.root })).writes;
  assertEquals([await writes("v1000"), await writes("v*")], [[project.path("v1000")], []]);
});
