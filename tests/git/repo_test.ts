import { GatekitError } from "../../lib/base/errors.ts";
import { Config } from "../../lib/git/config.ts";
import { digest } from "../../lib/git/hash.ts";
import { openRepo } from "../../lib/git/repo.ts";
import { assert, assertEquals, assertMatch, assertNotEquals, assertThrows } from "../support/assert.ts";
import { folder, repository, shop } from "../support/sandbox.ts";

const open = (box, dir = ".") => openRepo(box.path(dir), { home: box.home })!;
const text = (bytes) => bytes && new TextDecoder().decode(bytes);

Deno.test("Repo resolves revisions and ancestry as git does, loose and packed", async () => {
  using box = await shop();
  box.git("tag", "-am", "First", "v1", "HEAD~1");
  const revisions =
    "HEAD @ HEAD~2 HEAD~1^2 main^0 @{u} main@{upstream}~ @{push} stash stash@{0}^2 HEAD@{1} @{1} @{-1} " +
    "origin/feature/search heads/main v1 v1^{} v1^{tree} v1~1 HEAD:src HEAD:src/cart.ts :src/api/auth.ts HEAD: " +
    `${box.git("rev-parse", "--short", "HEAD")} ${box.git("describe")}`;
  const tips = ["main", "origin/main", "feature/coupons", "fix/rounding"].map((name) => box.git("rev-parse", name));
  for (const prepare of [["status"], ["gc", "-q"]]) {
    const expected = box.git("rev-parse", ...revisions.split(" ")).split("\n");
    box.git("-c", "gc.reflogExpire=never", "-c", "gc.reflogExpireUnreachable=never", ...prepare);
    const repo = open(box, "src");
    assertEquals(revisions.split(" ").map((revision) => repo.resolve(revision)), expected);
    for (const missing of ["nope", "HEAD~99", "HEAD^3", "stash@{1}", "HEAD:nope", "../config", "config", "0000", ""]) {
      assertEquals(repo.resolve(missing), undefined, missing);
    }
    for (const [a, b] of tips.flatMap((a, at) => tips.slice(0, at).map((b) => [b, a]))) {
      const ids = repo.history.only([a], [b]).map(({ id }) => id);
      assertEquals(ids.sort().join("\n"), box.git("rev-list", a, `^${b}`).split("\n").sort().join("\n"));
      assertEquals(repo.history.mergeBase(a, b), box.git("merge-base", a, b));
    }
    assertEquals([...repo.refs.list().keys()], box.git("for-each-ref", "--format=%(refname)").split("\n"));
    assertMatch(repo.stashes()[0].message, /currency experiment/);
    assertMatch(text(repo.readFile("stash", "src/config.ts")), /EUR/);
    assertEquals([".env", "dist/new.js", "src", "notes"].map((path) => [repo.isIgnored(path), repo.isTracked(path)]), [
      [true, false],
      [true, false],
      [false, true],
      [false, false],
    ]);
  }
});

Deno.test("Repo reads chains of deltas, and shallow, shared and sparse clones", () => {
  const lines = Array.from({ length: 4000 }, (_, at) => `line ${at * at}\n`);
  using box = repository({ "deep/kept.txt": "kept" });
  for (let round = 0; round < 4; round++) {
    box.write({ "big.txt": lines.toSpliced(round * 999, 9).join("").repeat(2) }).commit();
  }
  box.git("repack", "-adq");
  box.git("clone", "-q", "--depth=2", `file://${box.root}`, "../shallow");
  box.git("clone", "-q", "--shared", ".", "../shared");
  box.git("-C", "../shared", "sparse-checkout", "set", "--sparse-index", "other");
  for (let back = 0; back < 4; back++) {
    assertEquals(
      text(open(box, "../shared").readFile(`@~${back}`, "big.txt")).trimEnd(),
      box.git("show", `@~${back}:big.txt`),
    );
  }
  assertEquals([...open(box, "../shared").workingFiles()], [...open(box).committedFiles("HEAD")]);
  assertEquals(open(box, "../shared").status(), []);
  const shallow = open(box, "../shallow");
  assertEquals(shallow.history.only([shallow.head()], []).length, 2);
});

Deno.test("Repo.status() shows conflicts, hidden changes and an edit that keeps size and time", async () => {
  using box = repository({ "both.txt": "base", "assumed.txt": "1", "racy.txt": "1" });
  box.git("switch", "-qc", "side");
  box.write({ "both.txt": "theirs" }).commit().git("switch", "-q", "main");
  await box.write({ "both.txt": "ours" }).commit().run(["git", "merge", "side"]);
  box.git("config", "core.trustCtime", "false");
  Deno.utimeSync(box.path("racy.txt"), 4e9, 4e9);
  box.git("add", "racy.txt");
  box.git("update-index", "--assume-unchanged", "assumed.txt");
  box.write({ "assumed.txt": "2", "racy.txt": "2" });
  Deno.utimeSync(box.path("racy.txt"), 4e9, 4e9);
  assertEquals(open(box).operation(), "merge");
  assertEquals(open(box).status(), [
    { path: "assumed.txt", unstaged: "modified" },
    { path: "both.txt", unstaged: "conflicted" },
    { path: "racy.txt", unstaged: "modified" },
  ]);
  assertEquals(text(open(box).objects.read(open(box).resolve(":3:both.txt")).data), "theirs");
});

Deno.test("Repo follows worktrees and submodules", () => {
  using box = repository({ "a.txt": "a" });
  box.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", box.root, "sub");
  box.commit().git("worktree", "add", "-q", "../side");
  assertEquals(open(box, "../side").worktrees().map(({ root }) => root), [box.root, `${box.home}/code/side`]);
  assertEquals([open(box).status(), open(box, "../side").status()], [[], []]);
  assertEquals(open(box).submodules().map(({ root }) => root), [box.path("sub")]);
  const [first, second] = ["b", "c"].map((
    content,
  ) => [...open(box.write({ "sub/a.txt": content })).workingFiles(["sub"])]);
  assertNotEquals(first, second);
  assertEquals(open(box).status(), [{ path: "sub", unstaged: "modified" }]);
});

Deno.test("Repo works out LFS pointers, and says when another filter hides content", () => {
  const oid = "2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824";
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${oid}\nsize 5\n`;
  using box = repository({ "a.bin": pointer, "b.up": "B", ".gitattributes": "*.bin filter=lfs\n*.up filter=up" });
  box.write({ "a.bin": "hello", "b.up": "b" }).git("config", "filter.up.clean", "tr a-z A-Z");
  assertEquals(open(box).status(), [{ path: "b.up", unstaged: "incomparable" }]);
});

Deno.test("Config reads quoting, continuations and includes as git does", () => {
  using box = repository().write({
    "../../.gitconfig": '[alias]\r\n x = "!a; b" \\\n c # no\n[Remote "A.b"] URL = q\\"\\t\n[a.B]\nflag\n' +
      '[includeIf "gitdir:~/code/"]\npath = yes\n[includeIf "onbranch:other"]\npath = no',
    "../../yes": "[a]\nv = yes",
    "../../no": "[a]\nv = no",
  });
  const config = new Config(open(box), box.home);
  assertEquals(
    ["alias.X", "remote.A.b.url", "a.v"].map((key) => `${config.get(key)}\0`),
    ["alias.X", "remote.A.b.url", "a.v"].map((key) => box.git("config", "-z", key)),
  );
  assert(config.flag("a.b.flag"));
});

Deno.test("digest() is right around block boundaries and for large input", async () => {
  for (const size of [0, 55, 56, 63, 64, 119, 120, 3 << 20]) {
    const bytes = new Uint8Array(size).map((_, at) => at * 7);
    assertEquals(digest("sha1", size, [bytes]), new Uint8Array(await crypto.subtle.digest("SHA-1", bytes)).toHex());
  }
});

const cut = (box, path) => Deno.truncateSync(box.path(path), Deno.statSync(box.path(path)).size >> 1);
const treeFile = (box) => `.git/objects/${box.git("rev-parse", "HEAD^{tree}").replace(/../, "$&/")}`;
const pack = (
  box,
  kind,
) => (box.git("gc", "-q"), `.git/objects/pack/${/pack-\w+/.exec(box.read(".git/objects/info/packs"))}.${kind}`);
const writable = (box, path) => (Deno.chmodSync(box.path(path), 0o644), path);
for (
  const [cause, damage] of Object.entries({
    "reftable": (box) => box.write({ ".git/reftable/tables.list": "gone.ref" }),
    "index is damaged": (box) => cut(box, ".git/index"),
    "is missing": (box) => Deno.removeSync(box.path(treeFile(box))),
    "object is cut short": (box) => cut(box, writable(box, treeFile(box))),
    "pack index": (box) => cut(box, writable(box, pack(box, "idx"))),
    "damaged|cut short": (box) => cut(box, writable(box, pack(box, "pack"))),
    "main is damaged": (box) => box.write({ ".git/refs/heads/main": "" }),
    "line 2 of": (box) => box.write({ ".git/config": "[core]\n= 1" }),
  })
) {
  Deno.test(`Repo says what it cannot read: ${cause}`, () => {
    using box = repository({ "a.txt": "a" });
    damage(box);
    const read = () => [open(box).status(), open(box).readFile("HEAD", "a.txt")];
    assertThrows(read, (error) => error instanceof GatekitError && new RegExp(cause).test(error.message));
  });
}

Deno.test("openRepo() reads a repository with no commit", () => {
  using box = folder({ "a.txt": "a" });
  box.git("init", "-q");
  assertEquals([open(box).head(), open(box).status()], [undefined, [{ path: "a.txt", unstaged: "untracked" }]]);
});
