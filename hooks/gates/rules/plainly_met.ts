// A demand for a file, a header or a name bears on most edits, and is nearly always met. Seeing that here spares the matcher.
import type { FileChange } from "../../../lib/base/change.ts";
import { ifVisible, infoOf, readText, visibleIn } from "../../../lib/base/files.ts";
import { basename, dirname, relativeTo } from "../../../lib/base/path.ts";
import type { Call, Touch } from "./call.ts";
import { flagsOf, mayMatch } from "../../../lib/rules/needles.ts";
import type { PathSet, Pattern, Rule } from "../../../lib/rules/rule.ts";

/** How many lines at the start of a file may hold its header. */
export const HEADER_LINES = 20;
const MAX_BYTES = 2 ** 18;
const MAX_SEARCHED = 2048;

const written = new WeakMap<Call, string>();

/** The rules that are left once those are put aside whose demand is met, or whose text the call cannot add. */
export async function notPlainlyMet(rules: Rule[], call: Call): Promise<Rule[]> {
  const text = rules.some(({ adds }) => adds) ? await textWritten(call) : undefined;
  const left: Rule[] = [];
  for (const rule of rules) {
    const isSettled = rule.require
      ? await isPlainlyMet(rule, call)
      : text !== undefined && !rule.repeats && rule.adds?.every((pattern) => !mayMatch(pattern, text));
    if (!isSettled || rule.after) left.push(rule);
  }
  return left;
}

/** The rules that are left once those are put aside whose paths or text some real changes do not have. */
export async function notPlainlyKept(rules: Rule[], changes: FileChange[], call: Call): Promise<Rule[]> {
  const left = new Set<Rule>();
  for (const { path, before, after, movedFrom } of changes) {
    call.context.deadline();
    const root = call.rootAround(dirname(path)), key = relativeTo(root, path).normalize().toLowerCase();
    for (const rule of rules.filter((rule) => !left.has(rule))) {
      const sets = [rule.writes, (!before || movedFrom) && rule.creates, !after && rule.deletes];
      if (!sets.some((set) => set && call.mayHold(set, { key, path, root, isFolder: false }))) continue;
      const text = rule.adds && (await after?.text() ?? "");
      if (rule.adds?.some((pattern) => mayMatch(pattern, text!)) ?? true) left.add(rule);
    }
  }
  return rules.filter((rule) => left.has(rule));
}

/** All the text that the call leaves in files, as far as it is known. Undefined when it brings in a whole folder. */
async function textWritten(call: Call): Promise<string | undefined> {
  if (written.has(call)) return written.get(call);
  const touches = call.touches("writes").filter(({ write }) => write);
  if (touches.some(({ isFolder }) => isFolder)) return undefined;
  const texts = touches.map(({ write }) => write!.text ?? write!.draft);
  // A file's last write takes in those before it.
  const last = new Map(touches.filter(({ write }) => write!.content).map(({ path, write }) => [path, write!]));
  for (const write of last.values()) texts.push(await write.content!());
  written.set(call, texts.join("\n"));
  return written.get(call);
}

/** True only when the rule has nothing to say or to count, whatever it selects of the call. */
async function isPlainlyMet({ require, limit, log, reads }: Rule, call: Call): Promise<boolean> {
  const { file, header, name, ...others } = require ?? {};
  if (!require || limit !== undefined || log || Object.keys(others).length) return false;
  const isWellNamed = ({ path, isFolder }: Touch) => !isFolder && name!.some((one) => plainlyHas(one, basename(path)));
  if (name && (reads || !call.touches("writes").every(isWellNamed))) return false;
  return (!file || plainlyExists(file, call.root)) && (!header || await keepsHeaders(header, call));
}

/** Knows a plain path, and `folder/*.ext`. */
function plainlyExists({ patterns }: PathSet, root: string): boolean {
  return !patterns.some((pattern) => pattern.startsWith("!")) && patterns.some((pattern) => {
    const [path, ending, ...more] = pattern.split("/*");
    if (more.length || /[*?[{\\]/.test(path + ending) || ending?.includes("/")) return false;
    if (ending === undefined) return infoOf(`${root}/${path}`)?.isFile;
    return visibleIn(`${root}/${path}`).some(({ name, isFile }) => isFile && name.endsWith(ending));
  });
}

/** A short text has a match of a pattern that has no further parts. */
function plainlyHas(pattern: Pattern, text: string): boolean {
  return !pattern.within && !pattern.except && text.length <= MAX_SEARCHED &&
    new RegExp(pattern.pattern, flagsOf(pattern)).test(text);
}

/** One write, to a file that has the header afterwards, or to an old one that never had it. */
async function keepsHeaders(header: Pattern[], call: Call): Promise<boolean> {
  const [touch, ...others] = call.touches("writes");
  if (!touch?.write || others.length || touch.isFolder || (touch.info?.size ?? 0) > MAX_BYTES) return false;
  const { path, info, write } = touch;
  const start = (text = "") => text.split("\n", HEADER_LINES).join("\n");
  const after = start(write.content ? await write.content() : write.text);
  if (header.every((pattern) => plainlyHas(pattern, after))) return true;
  const before = start(info?.isFile ? ifVisible(() => readText(path)) : "");
  return before.trim() !== "" && !header.some((pattern) => mayMatch(pattern, before));
}
