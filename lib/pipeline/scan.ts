import { relativeTo } from "../base/path.ts";
import { counted } from "../base/words.ts";
import { readTail } from "../base/tail.ts";
import type { Call } from "../rules/call.ts";
import { textOf } from "../rules/content.ts";
import { realPath } from "../rules/disk.ts";
import { filesOf } from "../rules/folders.ts";
import { inline } from "../rules/message.ts";
import { placePaths } from "../rules/paths.ts";
import { findMatches } from "../rules/pattern.ts";
import type { Scan } from "./pipeline.ts";

const MAX_LISTED = 20;
const TAIL_BYTES = 2 ** 20;

/** The items that a scan leaves open, as a sentence and a list. Undefined when there are none. */
export function openItems(scan: Scan, call: Call): string | undefined {
  const { deadline } = call.context;
  const listed: string[] = [];
  let count = 0;
  for (const file of filesOf(placePaths(scan.files, call), deadline)) {
    const whole = textOf(realPath(file)), text = whole ?? readTail(file, TAIL_BYTES)?.text ?? "";
    for (const { index, item } of findMatches(scan.for, text, deadline, scan.unless)) {
      if (count++ >= MAX_LISTED) continue;
      const line = whole === undefined ? "near its end" : text.slice(0, index).split("\n").length;
      listed.push(`\n- ${inline(relativeTo(call.root, file))}:${line}: ${inline(item, 120)}`);
    }
  }
  if (!count) return undefined;
  const more = count > listed.length ? `\n- and ${count - listed.length} more` : "";
  return `${counted(count, "item is", "items are")} still open:${listed.join("")}${more}\n`;
}
