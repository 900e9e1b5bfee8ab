import { ancestors, isWithin, relativeTo, resolvePath } from "../../lib/base/path.ts";
import { assert, assertEquals } from "../support/assert.ts";

Deno.test("resolvePath() gives one spelling for every way to write a path", () => {
  for (
    const [base, path, expected] of [
      ["/srv/shop", "./src/../a.ts", "/srv/shop/a.ts"],
      ["/srv/shop", "../../../etc/", "/etc"],
      ["/srv/shop", "back\\slash", "/srv/shop/back\\slash"],
      ["/srv/shop", "/d/tmp", "/d/tmp"],
      ["d:\\code\\shop", "coverage", "D:/code/shop/coverage"],
      ["D:\\code\\shop", "..\\shop-old", "D:/code/shop-old"],
      ["D:/code", "/d/tmp/job1", "D:/tmp/job1"],
      ["D:/code", "\\\\?\\c:\\x", "C:/x"],
      ["D:/code", "../..", "D:/"],
    ]
  ) assertEquals(resolvePath(base, path), expected);
});

Deno.test("isWithin() needs a whole segment, and ignores case on Windows", () => {
  assert(isWithin("/srv/shop", "/srv/shop/a") && isWithin("/", "/srv") && isWithin("D:/Code", "D:/code/a"));
  assert(!isWithin("/srv/shop", "/srv/shop-old"));
});

Deno.test("relativeTo() leaves outside paths absolute", () => {
  assertEquals(["/a/b/c", "/a/b", "/a/bc"].map((path) => relativeTo("/a/b", path)), ["c", ".", "/a/bc"]);
  assertEquals(relativeTo("/", "/a/b"), "a/b");
});

Deno.test("ancestors() ends at the root", () => {
  assertEquals([...ancestors("/a/b")], ["/a/b", "/a", "/"]);
  assertEquals([...ancestors("D:/a")], ["D:/a", "D:/"]);
});
