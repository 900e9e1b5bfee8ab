import { fileActions } from "../../lib/shell/file_actions.ts";
import { actionsOf } from "../../lib/simulate/actions_of.ts";
import { predictedChanges, predictionOf } from "../../lib/simulate/changes.ts";
import { changedText } from "../../lib/simulate/file_states.ts";
import { assertEquals } from "../support/assert.ts";
import { folder, repository } from "../support/sandbox.ts";

const FILES = { "a.txt": "a\n", "b.txt": "b\n", "src/c.txt": "c\n", "src/deep/d.txt": "d\n" };
const noDeadline = () => {};

function filesIn(root, below = "") {
  return [...Deno.readDirSync(root + below)].filter(({ name }) => name !== ".git").flatMap(({ name, isDirectory }) => {
    const path = `${below}/${name}`;
    return isDirectory ? filesIn(root, path) : [[root + path, Deno.readTextFileSync(root + path)]];
  });
}

Deno.test("predictedChanges() gives the files that bash and git really leave", async () => {
  for (
    const command of [
      "echo x > a.txt; echo y >> a.txt; echo z >> new.txt; touch empty b.txt",
      "sed -i s/c/k/ src/c.txt && cp src/c.txt e.txt && rm b.txt",
      "mv a.txt b.txt",
      "mv a.txt t && mv b.txt a.txt && mv t b.txt",
      "echo n > src/n.txt && mv src lib && echo more >> lib/c.txt && rm lib/deep/d.txt",
      "cp -r src src2 && rm -r src && mkdir src && echo o > src/only.txt",
      "echo x > draft && rm draft",
      "mv src lib && mv lib src",
      "git mv src lib && git rm -q a.txt",
      "echo x > a.txt && rm -r src && git checkout -q .",
    ]
  ) {
    using box = repository(FILES);
    const files = new Map(filesIn(box.root)), first = new Map(files);
    const changes = predictedChanges(await actionsOf(command, { cwd: box.root }), noDeadline);
    for (const { movedFrom } of changes) files.delete(movedFrom);
    for (const { path, before, after, movedFrom } of changes) {
      assertEquals(await before?.text(), first.get(movedFrom ?? path), command);
      if (after) files.set(path, await after.text());
      else files.delete(path);
    }
    assertEquals(new Deno.Command("bash", { args: ["-ec", command], cwd: box.root }).outputSync().code, 0, command);
    assertEquals(files, new Map(filesIn(box.root)), command);
  }
});

Deno.test("predictedChanges() lists a move once, and nothing that ends as it began", async () => {
  using box = folder(FILES);
  const name = (path) => path?.slice(box.root.length + 1);
  const listed = async (command) =>
    predictedChanges(await actionsOf(command, { cwd: box.root }), noDeadline)
      .map(({ path, movedFrom }) => [name(path), name(movedFrom)]);
  assertEquals(await listed("mv src lib"), [["lib/c.txt", "src/c.txt"], ["lib/deep/d.txt", "src/deep/d.txt"]]);
  assertEquals(await listed("mv a.txt b.txt"), [["a.txt", undefined], ["b.txt", undefined]]);
  assertEquals(await listed("mv src lib; mv lib src; echo x > t; rm t; chmod +x a.txt"), []);
});

Deno.test("writeTo() keeps a write that a later delete may not undo", async () => {
  using box = folder(FILES);
  const actions = await actionsOf("echo x >> src/c.txt; npm test || rm -r src; rm -f src/c.txt", { cwd: box.root });
  const change = predictionOf(actions, noDeadline).writeTo(box.path("src/c.txt"));
  assertEquals(await changedText(change), { before: "c\n", after: "c\nx\n", whole: true });
});

Deno.test("changedText() gives the known parts of a file whose whole text is not known", async () => {
  using box = folder(FILES);
  const textAfter = (actions) => changedText(predictedChanges(actions, noDeadline)[0]);
  const appended = await actionsOf('echo "x $NAME" >> a.txt', { cwd: box.root });
  assertEquals(await textAfter(appended), { before: "a\n", after: "a\n\nx $NAME\n", whole: false });
  const missed = await fileActions([{ kind: "edit", path: "a.txt", replaces: "q", text: "r" }], { cwd: box.root });
  assertEquals(await textAfter(missed), { before: "a\n\nq", after: "a\n\nr", whole: false });
});

Deno.test("predictedChanges() walks only the root of a removed folder that holds it", async () => {
  using sandbox = folder({ "a.txt": "a", "../other/b.txt": "b" });
  const actions = await actionsOf(`rm -rf ${sandbox.home}/code`, { cwd: sandbox.root });
  assertEquals(predictedChanges(actions, noDeadline, sandbox.root).map(({ path }) => path), [sandbox.path("a.txt")]);
});
