// Random programs' changes, interleaved with a person's edits. Each rewind must give the copy of the tree that was
// taken at that point, with all of the person's later edits made to it.
import * as fc from "fast-check";
import { ifPresent, lstat } from "../../lib/base/files.ts";
import { assertEquals } from "../support/assert.ts";
import { fuzzing } from "../support/fuzzing.ts";
import { folder, repository, type Sandbox } from "../support/sandbox.ts";
import { copyOf, journalOf, prompt, rewinds, session } from "./support.ts";

const PATHS = ["a.txt", "b.bin", "src", "src/c.ts", "src/deep", "src/deep/é d.md", "__proto__", "new/e.txt"];
const SHARED_LINES = 8;
const path = fc.constantFrom(...PATHS);
const pathOrIgnored = fc.constantFrom(".env", ...PATHS);
const bytes = fc.oneof(fc.uint8Array({ maxLength: 6 }), fc.constantFrom("same", "size", "", "a\r\nb\r\n"));

/** In `shared.txt` programs change the even lines and the person the odd ones. `mine/` is the person's alone. */
const byProgram = fc.oneof(
  fc.record({ write: pathOrIgnored, bytes }),
  fc.record({ remove: pathOrIgnored }),
  fc.record({ move: path, to: path }),
  fc.record({ link: path, to: fc.constantFrom("a.txt", "src", "mine", "nowhere") }),
  fc.record({ chmod: path, mode: fc.constantFrom(0o700, 0o755, 0o750) }),
  fc.record({ mkdir: path }),
  fc.record({ line: fc.nat(SHARED_LINES / 2 - 1).map((at) => at * 2), text: fc.nat(99) }),
);
const byPerson = fc.oneof(
  fc.record({ write: fc.constantFrom("mine/x.md", "mine/y.md"), bytes }),
  fc.record({ remove: fc.constant("mine/x.md") }),
  fc.record({ line: fc.nat(SHARED_LINES / 2 - 1).map((at) => at * 2 + 1), text: fc.nat(99) }),
);
const round = fc.record({
  edits: fc.array(byPerson, { maxLength: 2 }),
  program: fc.array(byProgram, { minLength: 1, maxLength: 4 }),
  newTurn: fc.boolean(),
});

function perform(project: Sandbox, operation: object) {
  const { write, bytes, remove, move, link, chmod, mkdir, to, mode, line, text } = operation as Record<string, string>;
  const clear = (name: string) => ifPresent(() => Deno.removeSync(project.path(name), { recursive: true }));
  const makeFolder = (name: string) => {
    for (const [depth] of name.split("/").entries()) {
      const above = name.split("/").slice(0, depth + 1).join("/");
      if (!lstat(project.path(above))?.isDirectory) clear(above), Deno.mkdirSync(project.path(above));
    }
  };
  const makeRoom = (name: string) => {
    if (name.includes("/")) makeFolder(name.replace(/\/[^/]+$/, ""));
    if (link || !lstat(project.path(name))?.isFile) clear(name);
  };
  const exists = (name: string) => Object.hasOwn(copyOf(project), name);
  if (write) makeRoom(write), project.write({ [write]: bytes });
  else if (remove && exists(remove)) clear(remove);
  else if (move && exists(move) && !to.startsWith(move) && !move.startsWith(to)) {
    makeRoom(to), clear(to), Deno.renameSync(project.path(move), project.path(to));
  } else if (link) makeRoom(link), Deno.symlinkSync(to, project.path(link));
  else if (chmod && exists(chmod) && !lstat(project.path(chmod))!.isSymlink) {
    Deno.chmodSync(project.path(chmod), Number(mode));
  } else if (mkdir) makeFolder(mkdir);
  else if (line !== undefined) {
    project.write({
      "shared.txt": project.read("shared.txt").split("\n").with(Number(line), `line ${line}: ${text}`).join("\n"),
    });
  }
}

/** `then`, with the person's files and lines as they are in `now`. */
function withPersonsEdits(then: Record<string, string>, now: Record<string, string>) {
  const [[mode, old], [, latest]] = [then, now].map((copy) => copy["shared.txt"].split(" "));
  const theirs = atob(latest).split("\n"), shared = atob(old).split("\n").map((line, at) => at % 2 ? theirs[at] : line);
  return Object.fromEntries([
    ...Object.entries(then).filter(([name]) => !name.startsWith("mine/")),
    ...Object.entries(now).filter(([name]) => name.startsWith("mine/")),
    ["shared.txt", `${mode} ${btoa(shared.join("\n"))}`],
  ]);
}

Deno.test("a rewind to each point gives the tree as it was then, and keeps the person's edits", async () => {
  const property = fc.asyncProperty(
    fc.boolean(),
    fc.array(round, { minLength: 1, maxLength: 5 }),
    async (inGit, rounds) => {
      const shared = Array.from({ length: SHARED_LINES }, (_, at) => `line ${at}\n`).join("");
      const files = { ".gitignore": ".env\n", "a.txt": "a", "src/c.ts": "c", "shared.txt": shared, "mine/x.md": "x" };
      using project = (inGit ? repository : folder)(files).write({
        ".env": "A=1",
        "src/c.ts": "unsaved",
        "b.bin": "\0",
      });
      const agent = await session(project), calls: { id?: string; before: Record<string, string> }[] = [];
      for (const { edits, program, newTurn } of rounds) {
        if (newTurn) await agent.stops();
        for (const edit of edits) perform(project, edit);
        if (newTurn) await prompt(agent);
        const before = copyOf(project), command = `program-${calls.length}`;
        await agent.does(command, () => program.forEach((one) => perform(project, one)));
        calls.push({ id: journalOf(project).steps().find(({ call }) => call === command)?.id, before });
      }
      const last = copyOf(project), snapshot = (copy: Record<string, string>) => Object.entries(copy).sort();
      const assertTree = (then: Record<string, string>) =>
        assertEquals(snapshot(copyOf(project)), snapshot(withPersonsEdits(then, last)));
      if (!calls.some(({ id }) => id)) return;

      const { id: whole } = await rewinds(project, "session");
      assertTree(calls[0].before);
      if (whole) await rewinds(project, whole);
      assertTree(last);
      for (const { id, before } of calls.toReversed()) {
        if (id) await rewinds(project, id);
        assertTree(before);
      }
    },
  );
  await fc.assert(property, fuzzing(12));
});
