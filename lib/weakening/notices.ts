// Changes that are often right, and that a person should still know of.
import type { TextChange, Weakening } from "./finding.ts";
import { suppressionsIn } from "./screen.ts";
import { changedLines, quoted, without } from "./text.ts";

export const SNAPSHOT_FILE =
  /\.(snap|ambr|golden|snapshot)$|\.approved\.\w+$|(^|\/)(__snapshots__|[\w.-]+-snapshots)\//;

/** Where the words that explain a suppression begin. */
const REASON = /\s(--|\/\/|#)\s|(?<=@ts-[a-z-]+)[\s:]/;

/** Suppressions that a change adds. One that only moves, or whose line is edited, is not new. */
export function newSuppressions(changes: TextChange[]): Weakening[] {
  const on = (side: "before" | "after") =>
    changes.flatMap((change) => {
      const pattern = suppressionsIn(change.path, change[side]);
      if (!pattern) return [];
      return changedLines(change)[side === "after" ? "added" : "removed"].flatMap(({ number, text }) => {
        const match = pattern.exec(text);
        if (!match || isInString(text.slice(0, match.index))) return [];
        return [{ path: change.path, line: number, marker: match[1], text: text.slice(match.index) }];
      });
    });
  return without(on("after"), on("before"), ({ text }) => text.split(REASON)[0].replace(/\s/g, "")).map((
    { path, line, marker, text },
  ) => ({
    kind: "suppression",
    path,
    line,
    message: `${quoted(text)} was added`,
    purpose: /cover|istanbul|[cv]8 /.test(marker)
      ? "test"
      : /@ts-|type:|pyright|mypy|ty:|Flow/.test(marker)
      ? "types"
      : "lint",
  }));
}

function isInString(start: string): boolean {
  return /["`]/.test(start.replace(/\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`/g, ""));
}

/** Stored snapshots that lost or changed lines. One that only grew belongs to a new test. */
export function changedSnapshots(changes: TextChange[]): Weakening[] {
  return changes.filter(({ path }) => SNAPSHOT_FILE.test(path)).flatMap((change): Weakening[] => {
    const { path, after } = change, { removed, added } = changedLines(change);
    if (!removed.length) return [];
    const message = `the snapshot was ${after === undefined ? "deleted" : "rewritten"}`;
    return [{ kind: "snapshot", path, line: added[0]?.number ?? 1, message, purpose: "test" }];
  });
}
