import type { FileOperation } from "../../lib/shell/action.ts";
import { flatten } from "../../lib/simulate/effects_of.ts";
import { fileActions } from "../../lib/shell/file_actions.ts";
import { assertEquals } from "../support/assert.ts";
import { project } from "./project.ts";

Deno.test("fileActions() resolves paths and symlinks for each operation", async () => {
  using sandbox = project();
  Deno.symlinkSync(".env", sandbox.path("link"));
  const cases: [FileOperation, string][] = [
    [{ kind: "read", path: "src/../link" }, ".env||"],
    [{ kind: "write", path: "link", text: "x" }, "|.env|"],
    [{ kind: "append", path: "~/notes" }, "|~/notes|"],
    [{ kind: "delete", path: "link" }, "||link"],
    [{ kind: "move", path: "src", to: "lib" }, "|lib|src"],
    [{ kind: "copy", path: "a.txt", to: "c.txt" }, "a.txt|c.txt|"],
    [{
      kind: "patch",
      text:
        "*** Begin Patch\n*** Add File: n\n+x\n*** Delete File: b.txt\n*** Update File: a.txt\n*** Move to: m\n@@\n-a\n+z\n*** End Patch",
    }, "a.txt|n m|b.txt a.txt"],
    [{ kind: "patch", text: "diff --git a/a.txt b/z z\nrename from a.txt\nrename to z z\n" }, "a.txt|z z|a.txt"],
    [{
      kind: "patch",
      text: '--- /dev/null\n+++ "b/\\303\\251"\n@@ -0,0 +1 @@\n+x\n--- a/b.txt\n+++ /dev/null\n@@ -1 +0,0 @@\n-c\n',
    }, "|é|b.txt"],
  ];
  for (const [operation, expected] of cases) {
    const { reads, writes, deletes } = flatten(
      await fileActions([operation], { cwd: sandbox.root, env: { HOME: sandbox.home } }),
    );
    assertEquals([reads, writes, deletes].map((paths) => paths.map(sandbox.short).join(" ")).join("|"), expected);
  }
});

Deno.test("fileActions() gives the text that an edit adds, and the file after it", async () => {
  using sandbox = project();
  const actions = await fileActions([
    { kind: "edit", path: "a.txt", replaces: "b", text: "$&" },
    { kind: "patch", text: "--- a/a.txt\n+++ b/a.txt\n@@ -1,2 +1,2 @@\n $&\n-a\n+z\n" },
  ], { cwd: sandbox.root });
  const described = actions.map(async ({ writes: [write] }) => [write.kind, write.text, await write.content!()]);
  assertEquals(await Promise.all(described), [["edit", "$&", "$&\na\n"], ["edit", "z\n", "$&\nz\n"]]);
});

Deno.test("fileActions() describes a search, and a patch that it cannot read", async () => {
  using sandbox = project();
  const [{ reads: [read] }, { unknown }] = await fileActions([
    { kind: "search", path: ".", pattern: "key", ignoreCase: true, glob: "*.{ts,js}", showsLines: true },
    { kind: "patch", text: "1c1\n< a\n> b\n" },
  ], { cwd: sandbox.root });
  assertEquals([read.shown, await read.search!.lines("KEY=1\nB\n")], [true, ["KEY=1"]]);
  assertEquals(await Promise.all([".env", "src/x.ts"].map((file) => read.search!.includes(sandbox.path(file)))), [
    false,
    true,
  ]);
  assertEquals(unknown[0].kind, "write");
});
