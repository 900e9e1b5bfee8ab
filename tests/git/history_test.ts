import * as fc from "fast-check";
import { openRepo } from "../../lib/git/repo.ts";
import { assert, assertEquals } from "../support/assert.ts";
import { repository } from "../support/sandbox.ts";
import { seeds } from "./generate.ts";

const COMMITS = 60;
const commits = fc.array(
  fc.record({ back: fc.array(fc.integer({ min: 1, max: 8 }), { minLength: 1, maxLength: 3 }), pause: fc.nat(1) }),
  {
    minLength: COMMITS,
    maxLength: COMMITS,
  },
);

for (const seed of seeds(2)) {
  Deno.test(`History agrees with git on generated graph ${seed}, where many commits share a time`, async () => {
    using box = repository();
    let time = 1e9;
    const script = (await fc.sample(commits, { seed, numRuns: 1 }))[0].map(({ back, pause }, at) => {
      const parents = [...new Set(back.map((steps) => at + 1 - steps))].filter((mark) => mark > 0);
      return `commit refs/heads/c${at}\nmark :${at + 1}\ncommitter T <t@example.com> ${time += pause} +0000\n` +
        `data <<END\n${at}\nEND\n${parents.map((mark, nth) => `${nth ? "merge" : "from"} :${mark}\n`).join("")}\n`;
    });
    assertEquals((await box.run(["git", "fast-import", "--quiet"], { stdin: script.join("") })).stderr, "");
    const repo = openRepo(box.root)!, commit = fc.nat(COMMITS - 1);
    for (const triple of await fc.sample(fc.tuple(commit, commit, commit), { seed, numRuns: 12 })) {
      const [a, b, c] = triple.map((at) => repo.resolve(`c${at}`)!);
      const ancestors = (...tips: string[]) => box.git("rev-list", ...tips).split("\n");
      const hidden = ancestors(b, c);
      assertEquals(
        repo.history.only([a], [b, c]).map(({ id }) => id).sort(),
        ancestors(a).filter((id) => !hidden.includes(id)).sort(),
      );
      const bases = (await box.run(["git", "merge-base", "--all", a, b])).stdout.split("\n");
      assert(bases.includes(repo.history.mergeBase(a, b) ?? ""));
    }
  });
}
