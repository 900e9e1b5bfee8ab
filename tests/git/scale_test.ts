import { LookAhead } from "../../lib/git/look_ahead.ts";
import { openRepo } from "../../lib/git/repo.ts";
import { assertEquals } from "../support/assert.ts";
import { folder, repository } from "../support/sandbox.ts";

for (const version of ["2", "4"]) {
  Deno.test(`Index reads parts of a large version ${version} file, even after git has replaced it`, () => {
    using box = repository({ "a.txt": "a" });
    const idOf = (at: number) => (at + 1).toString(16).padStart(7, "0").padStart(8, "f").repeat(5);
    const paths = Array.from({ length: 9000 }, (_, at) => `d${at % 7}/${"x".repeat(at % 1000 ? at % 23 : 5000)}${at}`);
    for (let from = 0; from < paths.length; from += 3000) {
      const added = paths.slice(from, from + 3000).map((
        path,
        at,
      ) => ["--cacheinfo", `100644,${idOf(from + at)},${path}`]);
      box.git("update-index", "--add", "--index-version", version, ...added.flat());
    }
    const listed = box.git("ls-files", "-s").trimEnd(), { index } = openRepo(box.root)!;
    box.git("read-tree", "--empty");

    for (let at = 0; at < paths.length; at += 125) {
      assertEquals(index.get(paths[at])?.id, idOf(at));
      assertEquals(index.holding(idOf(at)).map(({ path }) => path), [paths[at]]);
    }
    assertEquals(index.entries.map(({ id, path }) => `100644 ${id} 0\t${path}`).join("\n"), listed);
  });
}

Deno.test("LookAhead tells of regular files what lstat does, and leaves the rest to its caller", async () => {
  using box = folder({ "a.txt": "a", "dir/é.txt": "longer" });
  const paths = [...Array(3000).fill("a.txt"), "missing", "dir", "dir/é.txt"];
  using ahead = new LookAhead(box.root, paths);
  let at = 0;
  while (at < 3000 && !ahead.take(at++)) await new Promise((resolve) => setTimeout(resolve, 10));
  const { isFile, isDirectory, isSymlink, mode, size, ino, mtime, ctime } = Deno.lstatSync(box.path("dir/é.txt"));
  assertEquals(
    [3000, 3001, 3002].map((at) => ahead.take(at)),
    [undefined, undefined, { isFile, isDirectory, isSymlink, mode, size, ino, mtime, ctime }],
  );
});

Deno.test("openRepo() gives one view to all who share a deadline", () => {
  using box = repository({ "dir/a.txt": "a" });
  const deadline = () => {}, first = openRepo(box.root, { deadline });
  const others = [{ deadline }, { deadline() {} }, { deadline, home: box.home }, {}];
  assertEquals(others.map((options) => openRepo(box.path("dir"), options) === first), [true, false, false, false]);
});
