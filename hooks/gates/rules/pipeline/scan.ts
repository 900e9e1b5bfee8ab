import { realPath } from "../../../../lib/base/files.ts";
import { relativeTo } from "../../../../lib/base/path.ts";
import { counted } from "../../../../lib/base/words.ts";
import { readTail } from "../../../../lib/base/tail.ts";
import type { Call } from "../call.ts";
import { textOnDisk } from "../../../../lib/simulate/file_states.ts";
import { filesOf } from "../folders.ts";
import { inline } from "../message.ts";
import { placePaths } from "../paths.ts";
import { findMatches } from "../../../../lib/rules/pattern.ts";
import type { Scan } from "../../../../lib/pipeline/pipeline.ts";

const MAX_LISTED = 20;
const TAIL_BYTES = 2 ** 20;

/** The items that a scan leaves open, as a sentence and a list. Undefined when there are none. */
export function describeOpenItems(scan: Scan, call: Call): string | undefined {
  const { deadline } = call.context;
  const listed: string[] = [];
  let count = 0;
  for (const file of filesOf(placePaths(scan.files, call), deadline)) {
    const whole = textOnDisk(realPath(file)), text = whole ?? readTail(file, TAIL_BYTES)?.text ?? "";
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
