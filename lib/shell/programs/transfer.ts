import type { Arg, FileKind, Recorder } from "../program.ts";
import { toArg } from "../stream.ts";
import { childOf } from "../tree.ts";

/** Devices that keep nothing, also where a command takes them for a folder. */
const DISCARDS = /^\/dev\/(null|zero)(\/|$)/;

/** How a file or folder gets to its destination. */
export interface Transfer {
  move?: boolean;
  /** A symlink is copied as a symlink. */
  keepLinks?: boolean;
  /** Whether a file that is already at `to` stays as it is. */
  keeps?(from: string, to: string): boolean;
  /** A file that is overwritten is first renamed, with this suffix. */
  backup?: string;
}

/** `name` in the folder that `folder` spells. */
export function inFolder(folder: Arg, name: string, known = true): Arg {
  return { ...folder, text: childOf(folder.text, name), known: folder.known && known };
}

/** Where a program that runs in `folder`, if it is given one, finds `file`. */
export function seenFrom(folder: Arg | undefined, file: Arg): Arg {
  return folder && file.text[0] !== "/" ? inFolder(folder, file.text, file.known) : file;
}

/** What an operand names, through symlinks. Undefined when nothing is there, or the operand is not known. */
export function kindOf(call: Recorder, operand: Arg, follow = true): FileKind | undefined {
  const path = call.path(operand, follow);
  return path === undefined ? undefined : call.tree.kind(path);
}

/** The last name in a path as it is spelled. */
export function lastName(spelled: string): string {
  return spelled.split("/").findLast(Boolean) ?? "";
}

/** Copies or moves `source` to exactly `target`. A folder that is copied onto a folder is merged into it. */
export function transfer(call: Recorder, source: Arg | string, target: Arg | string, how: Transfer): void {
  const { tree } = call, follows = !how.move && !how.keepLinks;
  const from = call.path(source, follows), to = call.path(target, !how.move);
  const [kind, present] = [from, to].map((path) => path === undefined ? path : tree.kind(path));
  if (to && DISCARDS.test(to)) {
    if (!how.move) call.read(source);
    else call.remove(source);
    return;
  }
  if (from && to && (from === to || (how.move && to.startsWith(`${from}/`)))) return;
  if (kind === "folder" && present === "file") return;
  if (kind === "folder" && present === "folder" && !how.move) {
    for (const name of tree.list(from!)) {
      call.deadline();
      if (childOf(from!, name) !== to) {
        transfer(call, childOf(from!, name), childOf(to!, name), { ...how, keepLinks: true });
      }
    }
    return;
  }
  if (present && from && how.keeps?.(from, to!)) return;
  if (present === "folder" && (kind === "file" || tree.list(to!).length) && kind) return;
  if (present && how.backup) transfer(call, to!, to + how.backup, { move: true });
  call.copy(from ?? source, to ?? target);
  // A move to a place that is not known still keeps the content.
  if (how.move) call.remove(source, { movedTo: to ?? toArg(target).text });
}
