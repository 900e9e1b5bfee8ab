import { basename } from "../../../lib/base/path.ts";
import type { Call } from "./call.ts";
import { infoOf } from "../../../lib/rules/disk.ts";
import { placePaths } from "./paths.ts";
import { firstMatch, type Match } from "../../../lib/rules/pattern.ts";
import { HEADER_LINES } from "./plainly_met.ts";
import type { Conditions, Demands, PathSet, Pattern, Rule } from "../../../lib/rules/rule.ts";
import { contentOfHit, type Hit, select } from "./select.ts";

/** A demand that a selected call does not meet. */
export interface Shortfall {
  demand: "file" | "after" | "name" | "text" | "header" | "sections" | "limit" | "repeats" | "change";
  /** What is missing. */
  missing: string[];
  /** How many calls or failures there were. */
  count?: number;
}

/** The first demand that the hit does not meet. `hasSucceeded` is whether an earlier call has met `after`. */
export async function shortfallOf(
  rule: Rule,
  hit: Hit,
  call: Call,
  hasSucceeded: boolean,
): Promise<Shortfall | undefined> {
  const { file, after, name, text, header, sections } = rule.require ?? {};
  if (file && !await willExist(file, hit, call)) {
    return { demand: "file", missing: [...file.patterns, ...file.outside ?? []] };
  }
  if (after && !hasSucceeded && !await comesFirst(after, hit, call)) return { demand: "after", missing: [] };
  const fileName = hit.file && !hit.file.touch.unnamed && basename(hit.file.path);
  if (name && fileName && !firstMatch(name, fileName, call.context.deadline)) {
    return { demand: "name", missing: name.map(describe) };
  }
  if (!text && !header && !sections) return undefined;
  if (!hit.file) return hit.text === undefined ? undefined : lacking(rule.require!, hit.text, call);
  if (!hit.file.touch.write || (hit.file.touch.isFolder && !hit.file.source)) return undefined;
  if (hit.action?.git && (await import("./history.ts")).restores(hit.file.touch)) return undefined;
  const content = await contentOfHit(hit.file, rule[hit.file.kind]!, call);
  const shortfall = content.whole && content.after.trim() ? lacking(rule.require!, content.after, call) : undefined;
  // A file that never had it can still be edited and moved.
  const before = shortfall && (content.before.trim() || content.moved);
  const hadFault = before ? lacking(rule.require!, before, call) : undefined;
  return shortfall?.missing.every((part) => hadFault?.missing.includes(part)) ? undefined : shortfall;
}

/** What met the first demand for text, for the ledger. */
export function declaredIn({ require }: Rule, { text }: Hit, call: Call): Match | undefined {
  return firstMatch(require?.text ?? [], text ?? "", call.context.deadline);
}

function describe({ pattern, reason }: Pattern): string {
  return reason ?? `/${pattern}/`;
}

function lacking({ text, header, sections }: Demands, content: string, call: Call): Shortfall | undefined {
  const absent = (patterns: Pattern[] = [], searched: string) =>
    patterns.filter((pattern) => !firstMatch([pattern], searched, call.context.deadline)).map(describe);
  const shortfalls: Shortfall[] = [
    { demand: "header", missing: absent(header, content.split("\n", HEADER_LINES).join("\n")) },
    { demand: "text", missing: absent(text, content) },
    { demand: "sections", missing: sections?.filter((name) => !hasSection(content, name)) ?? [] },
  ];
  return shortfalls.find(({ missing }) => missing.length);
}

/** A section starts with a heading, a bold or plain `Name:` label, or a `<name>` tag. */
function hasSection(text: string, name: string): boolean {
  const title = name.replace(/^#+\s*|:$/g, "").trim().toLowerCase();
  const lower = text.toLowerCase();
  if (["_", "-"].some((joint) => lower.includes(`<${title.replaceAll(" ", joint)}>`))) return true;
  return lower.split("\n").some((line) => {
    const start = line.indexOf(title);
    const lead = line.slice(0, start), rest = line.slice(start + title.length);
    if (start < 0 || /\p{L}/u.test(lead)) return false;
    return /#|\*\*/.test(lead)
      ? !/^[\p{L}\d]/u.test(rest.replace(/^s/, ""))
      : /^s?[*_\]]{0,2} ?([:：]|\r?$)/.test(rest);
  });
}

/** Writing the file is the remedy, so it passes, and so does what follows it in the same call. */
async function willExist(set: PathSet, hit: Hit, call: Call): Promise<boolean> {
  const placed = placePaths(set, call);
  const sofar = call.actions.slice(0, hit.action ? call.actions.indexOf(hit.action) + 1 : undefined);
  if (sofar.some(({ writes }) => writes.some(({ path }) => placed.has(path)))) return true;
  if (placed.bases.some((base) => placed.has(base) && infoOf(base)?.isFile)) return true;
  return !(await import("./folders.ts")).filesOf(placed, call.context.deadline).next().done;
}

/** In `A && B`, B runs only if A has succeeded. */
async function comesFirst(after: Conditions[], hit: Hit, call: Call): Promise<boolean> {
  for (const conditions of after) {
    for await (const { action } of select(conditions, call)) {
      if (!action || action === hit.action) return true;
      const isEarlier = hit.action && call.actions.indexOf(action) < call.actions.indexOf(hit.action);
      if (isEarlier && !action.masked && !action.background) return true;
    }
  }
  return false;
}
