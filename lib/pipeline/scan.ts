import { relativeTo } from "../base/path.ts";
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
    const whole = textOf(realPath(file)), text = whole ?? tailOf(file);
    for (const { index, item } of findMatches(scan.for, text, deadline, scan.unless)) {
      if (count++ >= MAX_LISTED) continue;
      const line = whole === undefined ? "near its end" : text.slice(0, index).split("\n").length;
      listed.push(`\n- ${inline(relativeTo(call.root, file))}:${line}: ${inline(item, 120)}`);
    }
  }
  if (!count) return undefined;
  const more = count > listed.length ? `\n- and ${count - listed.length} more` : "";
  return `${count === 1 ? "1 item is" : `${count} items are`} still open:${listed.join("")}${more}\n`;
}

/** The last lines of a file that is too large to read. */
function tailOf(path: string): string {
  using file = Deno.openSync(path);
  file.seekSync(-TAIL_BYTES, Deno.SeekMode.End);
  const bytes = new Uint8Array(TAIL_BYTES);
  const text = new TextDecoder().decode(bytes.subarray(0, file.readSync(bytes) ?? 0));
  return text.slice(text.indexOf("\n") + 1);
}
