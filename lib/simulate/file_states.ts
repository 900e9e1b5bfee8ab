import type { FileChange, FileState } from "../base/change.ts";
import { readSmallText } from "../base/files.ts";
import type { Action, Write } from "../shell/action.ts";
import { lazyStream } from "../shell/stream.ts";
import type { Tree } from "../shell/tree.ts";

/** A larger file is judged by the text that the call puts in. */
const MAX_FILE_BYTES = 2 ** 23;

/** The file that is at `path` before the call, which `start` shows. It is read on demand. */
export function fileOnDisk(path: string, start: Tree<unknown>): FileState | undefined {
  const kind = start.kind(path);
  if (kind === "link") return { symlink: true, text: () => Promise.resolve(start.target(path)) };
  return kind === "file" ? { text: lazyStream(() => textOnDisk(path)).text } : undefined;
}

/** The text of a file on disk. Undefined when there is none, or it is too large. */
export function textOnDisk(path: string): string | undefined {
  return readSmallText(path, MAX_FILE_BYTES);
}

/** A file as one write leaves it. */
export class WrittenFile implements FileState {
  /** What the next write makes of it, unless it is deleted first. */
  next?: WrittenFile;

  constructor(
    readonly action: Action,
    readonly write: Write,
    /** The file before the call. */
    readonly original: FileState | undefined,
    /** The file just before this write. */
    readonly earlier: FileState | undefined,
    /** The files that this write and those before it drew on. */
    readonly sources: string[],
  ) {}

  async text(): Promise<string | undefined> {
    const { kind, text, content, replaces } = this.write;
    if (kind === "touch") return "";
    const whole = kind === "replace" && text !== undefined ? text : await content?.();
    if (replaces === undefined) return whole;
    // Hosts find the old text of an edit loosely, across kinds of quote, so one that misses here may land.
    const isIn = whole?.replaceAll("\r", "").includes(text?.replaceAll("\r", "") ?? "");
    return isIn && whole !== await this.original?.text() ? whole : undefined;
  }
}

/** A file's text on both sides of a change. A side without a file is empty. */
export interface ChangedText {
  before: string;
  after: string;
  /** `after` is all of the file. Otherwise it is the last text that is known, and the known parts of later writes. */
  whole: boolean;
}

/** The texts to compare for a change, be it predicted, observed or committed. */
export async function changedText(change: FileChange): Promise<ChangedText> {
  const unknown: Write[] = [];
  let file = change.after, text = file ? await file.text() : "";
  while (text === undefined && file instanceof WrittenFile) {
    unknown.push(file.write);
    file = file.earlier;
    text = await file?.text();
  }
  const whole = text !== undefined && !unknown.length;
  let before = await change.before?.text() ?? "", after = text ?? "";
  for (const { text, draft, replaces } of unknown) {
    if (replaces && after.includes(replaces)) after = after.replace(replaces, "");
    else if (replaces) before += `\n${replaces}`;
    after += `\n${text ?? draft ?? ""}`;
  }
  return { before, after, whole };
}
