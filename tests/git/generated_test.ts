import { compilePathspec } from "../../lib/git/pathspec.ts";
import { openRepo } from "../../lib/git/repo.ts";
import { assertEquals } from "../support/assert.ts";
import { Generated, seeds } from "./generate.ts";

const fields = (text: string) => text.split("\0").filter(Boolean);
const listing = (files) => Array.from(files, ({ mode, id, path }) => `${mode.toString(8)} ${id} 0\t${path}`);

for (const seed of seeds(8)) {
  Deno.test(`Repo agrees with git on generated repository ${seed}`, () => {
    using generated = new Generated(seed);
    const { box } = generated;
    const repo = openRepo(box.root, { home: box.home })!;
    const git = (...args: string[]) => fields(box.git(...args));

    const committed = git("ls-tree", "-rz", "--format=%(objectmode) %(objectname) 0\t%(path)", "main");
    const unquoted = git("ls-tree", "-rz", "--name-only", "main");
    assertEquals(
      listing(repo.committedFiles("main")),
      committed.map((line, at) => line.replace(/\t.*/, `\t${unquoted[at]}`)),
    );
    for (const { id } of [...repo.committedFiles("main"), ...repo.stagedFiles()]) {
      assertEquals(repo.objects.idOf(repo.objects.read(id).data), id);
    }
    assertEquals(listing(repo.index.entries), git("ls-files", "-sz"));

    const status = repo.status();
    const having = (test) => status.filter(test).map(({ path }) => path);
    assertEquals(having(({ staged }) => staged), git("diff", "--cached", "--no-renames", "--name-only", "-z"));
    assertEquals(having(({ unstaged }) => unstaged === "untracked"), git("ls-files", "-oz", "--exclude-standard"));

    const tracked = repo.index.entries.map(({ path }) => path);
    for (const specs of [[generated.path()], ["*.txt", "a"], [":!a", "."], [":(glob)*/a*", "src/"], [":(icase)SRC"]]) {
      const { matches, scope } = compilePathspec(specs, box.root, box.root);
      assertEquals(tracked.filter((path) => scope.has(path) && matches(path)), git("ls-files", "-z", "--", ...specs));
    }
    for (const dir of ["a", "src/a", generated.path()]) {
      assertEquals(repo.status([dir]), status.filter(({ path }) => `${path}/`.startsWith(`${dir}/`)));
    }

    const working = [...repo.workingFiles()];
    box.git("add", "-A");
    assertEquals(listing(working), git("ls-files", "-sz"));
    box.commit();
    const after = openRepo(box.root, { home: box.home })!;
    assertEquals([[...after.committedFiles("HEAD")], [...after.stagedFiles()]], [working, working]);
  });
}
