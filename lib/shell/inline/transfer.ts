// Libraries differ from `cp` and `mv`: some merge a folder that is moved onto another, so that is taken to happen.
import { basename, isWithin } from "../../base/path.ts";
import type { Arg, Recorder } from "../program.ts";

/** How a library call or a cmdlet copies or moves. */
export interface Transfer {
  moves?: boolean;
  /** A destination that is a folder receives the source under its own name. */
  into?: boolean;
  /** Files that are already at the destination stay as they are. */
  keeps?: boolean;
}

/** Records a copy or a move of a file, or of a folder with all beneath it. */
export function transfer(call: Recorder, from: Arg, to: Arg, { moves, into, keeps }: Transfer = {}): void {
  const { tree } = call;
  const source = call.path(from, !moves);
  let target = call.path(to);
  const kind = source && tree.kind(source);
  if (source && !kind && tree.certain) return;
  if (target && into && tree.kind(target) === "folder") target = source && `${target}/${basename(source)}`;
  if (!target) {
    call.unknown("write", `${call.action.program} puts "${from.text}" at "${to.text}", which cannot be resolved.`);
    if (moves && source) call.remove(from);
    return;
  }
  if ((source && isWithin(source, target)) || (keeps && kind !== "folder" && tree.kind(target))) return;
  if (source && kind === "folder" && tree.kind(target)) {
    call.makeFolder(target);
    for (const entry of tree.walk(source)) {
      const path = target + entry.path.slice(source.length);
      if (entry.kind === "folder") call.makeFolder(path);
      else if (!keeps || !tree.kind(path)) call.write(path, { content: call.read(entry.path) });
    }
  } else if (kind === "folder" || moves) call.copy(from, target);
  else call.write(target, { content: call.read(from) });
  if (moves) call.remove(from, { movedTo: target });
}
