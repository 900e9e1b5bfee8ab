// A demand for a file or a header bears on every edit, and is nearly always met. Seeing that here spares the matcher.
import { readText } from "../base/files.ts";
import type { Call } from "./call.ts";
import { entriesOf, ifVisible, infoOf } from "./disk.ts";
import { mayMatch } from "./needles.ts";
import type { PathSet, Pattern, Rule } from "./rule.ts";

/** How many lines at the start of a file may hold its header. */
export const HEADER_LINES = 20;
const MAX_BYTES = 2 ** 18;

/** True only when the rule has nothing to say or to count, whatever it selects of the call. */
export async function isPlainlyMet({ require, limit, log }: Rule, call: Call): Promise<boolean> {
  const { file, header, ...others } = require ?? {};
  if (!require || limit !== undefined || log || Object.keys(others).length) return false;
  return (!file || plainlyExists(file, call.root)) && (!header || await keepsHeaders(header, call));
}

/** Knows a plain path, and `folder/*.ext`. */
function plainlyExists({ patterns }: PathSet, root: string): boolean {
  return !patterns.some((pattern) => pattern.startsWith("!")) && patterns.some((pattern) => {
    const [path, ending, ...more] = pattern.split("/*");
    if (more.length || /[*?[{\\]/.test(path + ending) || ending?.includes("/")) return false;
    if (ending === undefined) return infoOf(`${root}/${path}`)?.isFile;
    return entriesOf(`${root}/${path}`).some(({ name, isFile }) => isFile && name.endsWith(ending));
  });
}

/** One edit of an old file that never had the header, or that leaves its first lines alone. */
async function keepsHeaders(header: Pattern[], call: Call): Promise<boolean> {
  const [touch, ...others] = call.touches("writes"), { path, info, write } = touch ?? {};
  if (others.length || !write || !info?.isFile || info.size > MAX_BYTES) return false;
  const before = ifVisible(() => readText(path)), after = write.content ? await write.content() : write.text;
  if (!before?.trim() || after === undefined) return false;
  const start = (text: string) => text.split("\n", HEADER_LINES).join("\n");
  return start(before) === start(after) || !header.some((pattern) => mayMatch(pattern, start(before)));
}
