// A session from another folder or machine names its own paths, which would all lie outside this project.
import { lstat } from "../../base/files.ts";
import { mapStrings } from "../../base/json.ts";
import { ancestors, basename, isWindowsPath, relativeTo, resolvePath } from "../../base/path.ts";
import { shellWords } from "../../base/quote.ts";
import type { TranscriptEvent } from "../../hosts/transcript_format.ts";
import type { Project } from "../../ledger/project.ts";

/** Gives a call as it would read had it been made in this project. */
export type Relocation = (event: TranscriptEvent) => TranscriptEvent;

const HOME = /^(?:(?:[A-Z]:)?\/(?:Users|home)\/[^/]+|\/root(?=\/))/;
const QUOTING = /\\.|'[^']*(?:'|$)|"(?:\\.|[^"\\])*(?:"|\\?$)/gs;

/** Reads the project folder of a session that began in `directory` as this one, and its home folder as the user's. */
export function relocation(directory: string, { root, home }: Pick<Project, "root" | "home">): Relocation {
  const theirRoot = rootAbove(resolvePath(directory), root), theirHome = HOME.exec(theirRoot)?.[0];
  const moves = [[theirRoot, root]];
  if (theirHome && home && theirHome !== theirRoot) {
    moves.push([theirRoot.replace(theirHome, "~"), root], [theirHome, home]);
  }
  const onWindows = isWindowsPath(theirRoot);
  const folders = moves.map(([from]) => `(${spellings(from, onWindows)})`).join("|");
  const pattern = new RegExp(`(?<![\\w./-])(?:${folders})(?![\\w-]|\\.\\w)([\\w.\\\\/-]*)`, onWindows ? "gi" : "g");

  const moved = (text: string, isCommand = false) =>
    text.replace(pattern, (_, ...found) => {
      const to = moves[found.findIndex(Boolean)][1], [rest, at] = found.slice(moves.length);
      const isBare = isCommand && shellWords([to]) !== to && !isQuoted(text, at);
      return (isBare ? shellWords([to]) : to) + (onWindows ? rest.replace(/\\+/g, "/") : rest);
    });
  return ({ tool, cwd, ...rest }) => {
    const input = mapStrings(tool.input, (text) => moved(text, tool.name === "Bash")) as typeof tool.input;
    return { ...rest, cwd: cwd && moved(resolvePath(cwd)), tool: { ...tool, input } };
  };
}

/** A session may begin in a subfolder, which this project then has too. */
function rootAbove(directory: string, root: string): string {
  const above = [...ancestors(directory)].filter((dir) => /[^/:]$/.test(dir));
  const fitting = above.filter((dir) => lstat(resolvePath(root, relativeTo(dir, directory)))?.isDirectory);
  return fitting.findLast((dir) => basename(dir) === basename(root)) ??
    fitting.findLast((dir) => dir !== HOME.exec(directory)?.[0]) ?? directory;
}

/** A pattern for a folder, also with its spaces escaped, and on Windows with either slash and as Git Bash has it. */
function spellings(folder: string, onWindows: boolean): string {
  const names = folder.split("/").map((name) => name.split(" ").map(RegExp.escape).join("\\\\? "));
  if (onWindows && folder[1] === ":") names[0] = `(?:${folder[0]}:|/${folder[0]})`;
  return names.join(onWindows ? "[\\\\/]+" : "/");
}

function isQuoted(command: string, at: number): boolean {
  return command.matchAll(QUOTING).some(({ 0: part, index }) => index < at && at < index + part.length);
}
