import { unescapeText } from "./format.ts";

/** The lines of one hunk. `before` and `after` include the context. */
export interface PatchHunk {
  before: string[];
  after: string[];
  added: string[];
  removed: string[];
}

/** What a patch does to one file. A new file has no `from`, a deleted one no `to`. */
export interface FilePatch {
  from?: string;
  to?: string;
  hunks: PatchHunk[];
  relocates?: "move" | "copy";
  binary?: boolean;
  /** Its paths have no leading folder to drop. */
  verbatim?: boolean;
}

/** The changes in a patch of either format. None when it is neither. */
export function parsePatch(text: string): FilePatch[] {
  const lines = text.split(/\r?\n/);
  return lines.some((line) => line.trim() === "*** Begin Patch") ? parseEnvelope(lines) : parseUnified(lines);
}

function addLine({ hunks }: FilePatch, line: string): void {
  if (line.startsWith("@@") || !hunks.length) hunks.push({ before: [], after: [], added: [], removed: [] });
  const hunk = hunks.at(-1)!, sign = line[0] ?? " ", text = line.slice(1);
  if (" -".includes(sign)) hunk.before.push(text);
  if (" +".includes(sign)) hunk.after.push(text);
  if ("+-".includes(sign)) hunk[sign === "+" ? "added" : "removed"].push(text);
}

function parseEnvelope(lines: string[]): FilePatch[] {
  const changes: FilePatch[] = [];
  for (const line of lines) {
    const [, verb, path] = /^\*\*\* (Add File|Delete File|Update File|Move to): (.+)/.exec(line.trim()) ?? [],
      last = changes.at(-1);
    if (line.trim() === "*** End Patch") changes.push({ hunks: [] });
    else if (verb === "Move to" && last) Object.assign(last, { to: path, relocates: "move" });
    else if (verb) {
      const [from, to] = [verb === "Add File" ? undefined : path, verb === "Delete File" ? undefined : path];
      changes.push({ from, to, hunks: [], verbatim: true });
    } else if (last && !line.startsWith("***")) addLine(last, line);
  }
  return changes.filter(({ from, to }) => from ?? to);
}

function parseUnified(lines: string[]): FilePatch[] {
  const changes: FilePatch[] = [];
  let headed = false, left = 0;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at], last = changes.at(-1);
    const isHeader = line.startsWith("--- ") && lines[at + 1]?.startsWith("+++ ") &&
      (left <= 0 || lines[at + 2]?.startsWith("@@"));
    if (line.startsWith("diff --git ")) {
      const names = line.slice("diff --git ".length),
        middle = names.search(/ "?b\//),
        cut = middle < 0 ? names.length >> 1 : middle;
      changes.push({ from: nameOf(names.slice(0, cut)), to: nameOf(names.slice(cut + 1)), hunks: [] });
      [headed, left] = [true, 0];
    } else if (isHeader) {
      const names = { from: nameOf(line.slice(4)), to: nameOf(lines[++at].slice(4)) };
      if (headed) Object.assign(last!, names);
      else changes.push({ ...names, hunks: [] });
      [headed, left] = [false, 0];
    } else if (!last) continue;
    else if (line.startsWith("@@")) {
      const [, before = 1, after = 1] = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))?/.exec(line) ?? [, Infinity, Infinity];
      left = Number(before) + Number(after);
      addLine(last, line);
    } else if (headed) readHeader(last, line);
    else if (left > 0 && /^([-+ ]|$)/.test(line)) {
      left -= /^[-+]/.test(line) ? 1 : 2;
      addLine(last, line);
    }
  }
  return changes;
}

function readHeader(change: FilePatch, line: string): void {
  if (line.startsWith("new file")) change.from = undefined;
  if (line.startsWith("deleted file")) change.to = undefined;
  if (/^(rename|copy) /.test(line)) change.relocates = line[0] === "r" ? "move" : "copy";
  if (/^(GIT binary|Binary files)/.test(line)) change.binary = true;
}

function nameOf(field: string): string | undefined {
  const [name, time = ""] = field.split("\t");
  if (name === "/dev/null" || /^19(70-01-01|69-12-31)/.test(time)) return undefined;
  if (name[0] !== '"') return name;
  // Git quotes the bytes of a name, one by one.
  const quoted = name.slice(1, -1).replaceAll('\\"', '"');
  return quoted.replace(
    /(?:\\[0-7]{3})+|\\./g,
    (run) => new TextDecoder().decode(Uint8Array.from(unescapeText(run), (char) => char.charCodeAt(0))),
  );
}
