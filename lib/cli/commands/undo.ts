import { ago } from "../../base/duration.ts";
import { GatekitError } from "../../base/errors.ts";
import { lstat } from "../../base/files.ts";
import { sha256 } from "../../base/hash.ts";
import { isWithin, resolvePath } from "../../base/path.ts";
import type { Journal } from "../../journal/journal.ts";
import { OLD_ID } from "../../journal/old_saves.ts";
import { catchUp, restore } from "../../journal/restore.ts";
import { isCurrent, type Save, type SavedFile, savesOf, targetsFor } from "../../journal/saves.ts";
import { kindOf, LINK } from "../../journal/step.ts";
import { appendEntry } from "../../ledger/append.ts";
import { cliCommand } from "../../ledger/launcher.ts";
import { type CliCall, type Command, JSON_FLAG, UsageError } from "../command.ts";
import { type OpenJournal, openJournals, shownPath } from "../journals.ts";
import { asLine, columns, mark, print, printAll, printJson, style } from "../terminal.ts";

/** A save, and the journal that has it. An agent that went into a worktree keeps to the journal where it started. */
type Found = Save & { open: OpenJournal };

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
    const { project, words } = call, { root } = project;
    const all = (await openJournals(project))
      .flatMap((open) => savesOf(open.journal, root, open.checkpoint).map((save) => ({ ...save, open })))
      .sort((a, b) => b.time - a.time);
    const { saves, paths } = select(call, all);
    if (!words.length || call.has("list")) return list(call, saves);

    const [{ open }] = saves, ofJournal = saves.filter((save) => save.open === open);
    const files = await versionsToRestore(open.journal, root, ofJournal, paths);
    const { restored, replaced } = await restoreFiles(open, root, files, paths);
    const unchanged = files.map(({ path }) => path).filter((path) => !restored.has(path));
    const copies = files.filter(({ path }) => restored.has(path));
    if (call.has("json")) {
      const saved = Object.fromEntries(copies.map(({ path, time }) => [path, new Date(time).toISOString()]));
      printJson({ ok: true, restored: [...restored], unchanged, replaced, saved });
    } else {
      printAll([
        ...copies.map(({ path, time }) => `${mark.good} Restored ${asLine(path)} as it was ${ago(time)}`),
        ...unchanged.map((path) => `${mark.note} ${asLine(path)} is already as it was saved.`),
        ...replaced ? [`To take this back: ${cliCommand(project, ["undo", replaced], call.cwd)}`] : [],
      ]);
    }
    return true;
  },
};

/** Nothing changes unless every file can be restored. `replaced` is the save of what was in their place. */
function restoreFiles(
  { project, limits, journal }: OpenJournal,
  root: string,
  files: SavedFile[],
  named: string[],
): Promise<{ restored: Set<string>; replaced?: string }> {
  return project.store.locked(async () => {
    const targets = await targetsFor(journal, root, files, named), restored = new Set(targets.map(({ path }) => path));
    if (!targets.length) return { restored };
    await catchUp(project, limits);
    const replaces = targets.some(({ path }) => lstat(resolvePath(root, path))?.size);
    const site = { project, limits, tree: root === project.root ? undefined : root };
    const { id, failed } = await restore(site, targets, { call: "gatekit undo" });
    for (const [path, why] of failed) {
      throw new GatekitError(`Cannot restore "${path}": ${why}.`, "Put that right, and run this again.");
    }
    const fact = { gate: "undo", kind: "restored", summary: `Restored ${[...restored].slice(0, 20).join(", ")}` };
    appendEntry(project.store, { event: "undo", decision: "pass", facts: [fact] });
    return { restored, ...replaces && { replaced: id } };
  });
}

/** The saves that the words select, each with only the selected files, and the absolute paths among the words. */
function select({ words, cwd, project }: CliCall, all: Found[]): { saves: Found[]; paths: string[] } {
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
      `\`${cliCommand(project, ["undo"], cwd)}\` lists the saves. For what git holds, try \`git restore\`.`,
    );
  }
  const isSelected = (file: SavedFile) => !paths.length || paths.some((path) => isUnder(path)(file));
  const narrowed = saves.map((save) => ({ ...save, files: save.files.filter(isSelected) }));
  return { saves: narrowed.filter(({ files }) => files.length), paths };
}

/** Each path's latest version. For a file named itself, one that the disk still has is passed over: its call never ran. */
async function versionsToRestore(journal: Journal, root: string, saves: Save[], named: string[]): Promise<SavedFile[]> {
  const chosen: SavedFile[] = [];
  for (const [path, versions] of Map.groupBy(saves.flatMap(({ files }) => files), (file) => file.path)) {
    let at = 0;
    while (
      named.includes(resolvePath(root, path)) && at < versions.length && await isCurrent(journal, root, versions[at])
    ) at++;
    chosen.push(versions[at] ?? versions[0]);
  }
  return chosen;
}

async function asJson({ id, time, call, files, open }: Found, root: string): Promise<object> {
  const versions = await open.journal.versions(), listed = [];
  for (const { path, version } of files) {
    const bytes = await versions.content(resolvePath(root, path), version);
    const kind = kindOf(version) === LINK ? { symlink: true } : { mode: version.mode & 0o777 };
    const hash = bytes ? await sha256(new Uint8Array(bytes)) : version.id.replace(OLD_ID, "");
    listed.push({ path, hash, size: version.size, ...kind });
  }
  return { id, time: new Date(time).toISOString(), call, files: listed };
}

async function list(cli: CliCall, saves: Found[]): Promise<boolean> {
  const { has, words, project, cwd } = cli;
  if (has("json")) {
    const listed = [];
    for (const save of saves) listed.push(await asJson(save, project.root));
    printJson({ ok: true, saves: listed });
    return true;
  }
  const shown = has("all") ? saves : saves.slice(0, LISTED), most = words.length ? Infinity : 3;
  const fromHere = (path: string) => shownPath(cli, resolvePath(project.root, path));
  const rows = shown.flatMap(({ id, time, call, files }) => [
    [style.cyan(asLine(id)), ago(time), asLine(call, 80)],
    ...files.slice(0, most).map(({ path }) => ["", "", `  ${fromHere(path)}`]),
    ...files.length > most ? [["", "", style.dim(`  and ${files.length - most} more`)]] : [],
  ]);
  print(
    ...columns(rows),
    ...shown.length < saves.length ? [`--all lists ${saves.length - shown.length} more.`] : [],
    saves.length ? `\nTo restore: ${cliCommand(project, ["undo"], cwd)} ID, or PATH` : "Nothing is saved yet.",
  );
  return true;
}
