import { ifVisible, readText } from "../../../lib/base/files.ts";
import type { Write } from "../../../lib/shell/action.ts";
import type { Call } from "./call.ts";
import { infoOf } from "../../../lib/rules/disk.ts";
import type { Reached } from "./paths.ts";
import { findMatches, type Match } from "../../../lib/rules/pattern.ts";
import type { Pattern } from "../../../lib/rules/rule.ts";

/** A larger file is judged by the text that the call puts in. */
const MAX_FILE_BYTES = 2 ** 23;

/** A file's text around a call. */
export interface Content {
  before: string;
  after: string;
  /** `after` is all of the file. Otherwise it is `before` and the parts of the new text that are known. */
  whole: boolean;
}

/** The text of a file. Empty when there is none, and undefined when it is too large. */
export function textOf(path: string): string | undefined {
  const info = infoOf(path);
  return !info?.isFile ? "" : info.size > MAX_FILE_BYTES ? undefined : ifVisible(() => readText(path)) ?? "";
}

const known = new WeakMap<Call, Map<string, Promise<Content>>>();

/** What a file holds now, and after every write of the call. */
export function contentOf(file: Reached, call: Call): Promise<Content> {
  const contents = known.get(call) ?? new Map<string, Promise<Content>>();
  known.set(call, contents);
  if (!contents.has(file.path)) contents.set(file.path, workOut(file, call));
  return contents.get(file.path)!;
}

async function workOut({ path, source }: Reached, call: Call): Promise<Content> {
  const onDisk = textOf(path);
  const content = {
    before: onDisk ?? "",
    after: (source ? textOf(source) : onDisk) ?? "",
    whole: onDisk !== undefined,
  };
  const writes = call.actions.flatMap((action) => action.writes)
    .filter((write) => write.path === path && write.kind !== "touch");
  // Each write's content takes in those before it, so only the writes after the last known one are left to add.
  const unknown: Write[] = [];
  for (const write of writes.reverse()) {
    const text = write.kind === "replace" && write.text !== undefined ? write.text : await write.content?.();
    // Hosts find the old text of an edit loosely, across line ends and kinds of quote, so one that misses here may land.
    const isMissed = write.replaces !== undefined && (text === onDisk || !text?.includes(write.text ?? ""));
    if (text !== undefined && !isMissed && (onDisk !== undefined || write.kind === "replace")) {
      Object.assign(content, { after: text, whole: true });
      break;
    }
    unknown.push(write);
  }
  for (const { text, draft, replaces } of unknown) {
    content.whole = false;
    if (replaces && content.after.includes(replaces)) content.after = content.after.replace(replaces, "");
    else if (replaces) content.before += `\n${replaces}`;
    content.after += `\n${text ?? draft ?? ""}`;
  }
  return content;
}

/** The matches in `after` beyond those that `before` had. A line that is changed around an old match adds nothing. */
export function addedMatches(
  patterns: Pattern[],
  { before, after }: Pick<Content, "before" | "after">,
  call: Call,
  except?: Pattern[],
): Match[] {
  return patterns.flatMap((pattern) => {
    const matchesIn = (text: string) => [...findMatches([pattern], text, call.context.deadline, except)];
    let added = matchesIn(after), old = added.length ? matchesIn(before) : [];
    for (const keyOf of [(match: Match) => match.item.trim(), (match: Match) => match.text]) {
      const unpaired = Map.groupBy(old, keyOf);
      added = added.filter((match) => !unpaired.get(keyOf(match))?.pop());
      old = [...unpaired.values()].flat();
    }
    return added;
  });
}
