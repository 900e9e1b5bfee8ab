import { formatDuration } from "../../base/duration.ts";
import { GatekitError } from "../../base/errors.ts";
import { isWithin, relativeTo, resolvePath } from "../../base/path.ts";
import { appendEntry } from "../../ledger/append.ts";
import { cliCommand } from "../../ledger/launcher.ts";
import { Store } from "../../ledger/store.ts";
import type { Save, SavedFile } from "../../undo/format.ts";
import { isCurrent, restore } from "../../undo/restore.ts";
import { listSaves } from "../../undo/sweep.ts";
import { type CliCall, type Command, JSON_FLAG, UsageError } from "../command.ts";
import { asLine, columns, mark, print, printJson, style } from "../terminal.ts";

const LISTED = 20;

export const command: Command = {
  words: "[ID | latest] [PATH...]",
  details: "With no arguments it lists the saves and changes nothing. A restore first saves what it replaces.",
  flags: {
    list: { description: "List the saves and files that the arguments select, and restore nothing." },
    all: { description: `List every save, not only the latest ${LISTED}.` },
    ...JSON_FLAG,
  },
  examples: [
    ["undo", "list what was saved"],
    ["undo latest", "restore every file of the latest save"],
    ["undo notes/ideas.md", "restore a file, or a folder, to its latest saved content"],
    ["undo 3f2a9c1e src/cart.ts", "restore one file of one save"],
  ],
  async run(call) {
    const { project, words } = call;
    const untouched = new Store(project.store.dir, { readOnly: true }), all = listSaves(untouched);
    project.store.problems.push(...untouched.problems);
    const { saves, paths } = select(call, all);
    if (!words.length || call.has("list")) return list(call, saves);
    const result = await restore(project, await versionsToRestore(project.root, saves, paths), paths);
    const { restored, unchanged, replaced } = result;
    if (restored.length) {
      const fact = { gate: "undo", kind: "restored", summary: `Restored ${restored.slice(0, 20).join(", ")}` };
      await project.store.locked(() => appendEntry(project.store, { event: "undo", decision: "pass", facts: [fact] }));
    }
    if (call.has("json")) printJson({ ok: true, restored, unchanged, replaced: replaced?.id });
    else {
      print(
        ...restored.map((path) => `${mark.good} Restored ${asLine(path)}`),
        ...unchanged.map((path) => `${mark.note} ${asLine(path)} is already as it was saved.`),
        ...replaced ? [`To take this back: ${cliCommand(project, ["undo", replaced.id], call.cwd)}`] : [],
      );
    }
    return true;
  },
};

/** The saves that the words select, each with only the selected files, and the absolute paths among the words. */
function select({ words, cwd, project }: CliCall, all: Save[]): { saves: Save[]; paths: string[] } {
  const [first = ""] = words;
  const byId = first === "latest" ? all.slice(0, 1) : all.filter(({ id }) => first.length >= 4 && id.startsWith(first));
  if (byId.length > 1) throw new UsageError(`"${first}" starts the ids of ${byId.length} saves.`, "Give the whole id.");
  const given = words.slice(byId.length), paths = given.map((word) => resolvePath(cwd, word));
  const isUnder = (path: string) => (file: SavedFile) => isWithin(path, resolvePath(project.root, file.path));
  const saves = byId.length ? byId : all;
  const missing = given.find((_, at) => !saves.some(({ files }) => files.some(isUnder(paths[at]))));
  if (missing !== undefined) {
    throw new GatekitError(
      `Nothing is saved under "${missing}"${byId.length ? ` in ${byId[0].id}` : ""}.`,
      `\`${cliCommand(project, ["undo"], cwd)}\` lists the saves. What git holds is not saved: try \`git restore\`.`,
    );
  }
  const isSelected = (file: SavedFile) => !paths.length || paths.some((path) => isUnder(path)(file));
  const narrowed = saves.map((save) => ({ ...save, files: save.files.filter(isSelected) }));
  return { saves: narrowed.filter(({ files }) => files.length), paths };
}

/** Each path's latest version. For a file named itself, one that the disk still has is passed over: its call never ran. */
async function versionsToRestore(root: string, saves: Save[], named: string[]): Promise<SavedFile[]> {
  const chosen: SavedFile[] = [];
  for (const [path, versions] of Map.groupBy(saves.flatMap(({ files }) => files), (file) => file.path)) {
    let at = 0;
    while (named.includes(resolvePath(root, path)) && at < versions.length && await isCurrent(root, versions[at])) at++;
    chosen.push(versions[at] ?? versions[0]);
  }
  return chosen;
}

function list({ has, words, project, cwd }: CliCall, saves: Save[]): boolean {
  if (has("json")) {
    printJson({ ok: true, saves: saves.map((save) => ({ ...save, time: new Date(save.time).toISOString() })) });
    return true;
  }
  const shown = has("all") ? saves : saves.slice(0, LISTED), most = words.length ? Infinity : 3;
  const fromHere = (path: string) => asLine(relativeTo(cwd, resolvePath(project.root, path)));
  const rows = shown.flatMap(({ id, time, call, files }) => [
    [style.cyan(asLine(id)), `${formatDuration(Math.max(1000, Date.now() - time))} ago`, asLine(call, 80)],
    ...files.slice(0, most).map(({ path }) => ["", "", `  ${fromHere(path)}`]),
    ...files.length > most ? [["", "", style.dim(`  and ${files.length - most} more`)]] : [],
  ]);
  print(
    ...columns(rows),
    ...shown.length < saves.length ? [`--all lists ${saves.length - shown.length} older saves too.`] : [],
    saves.length ? `\nTo restore: ${cliCommand(project, ["undo"], cwd)} ID, or PATH` : "Nothing is saved yet.",
  );
  return true;
}
