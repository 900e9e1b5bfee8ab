import { infoOf } from "../../../lib/base/files.ts";
import { basename } from "../../../lib/base/path.ts";
import type { Call } from "./call.ts";
import type { Message } from "../../../lib/rules/command_message.ts";
import { placePaths } from "./paths.ts";
import { firstMatch, type Match } from "../../../lib/rules/pattern.ts";
import { HEADER_LINES } from "./plainly_met.ts";
import type { Conditions, Demands, PathSet, Pattern, Rule } from "../../../lib/rules/rule.ts";
import { contentOf } from "./content.ts";
import { type Hit, select } from "./select.ts";

/** A demand that a selected call does not meet. */
export interface Shortfall {
  demand: keyof Demands | "limit" | "repeats";
  /** What is missing. */
  missing: string[];
  /** How many calls or failures there were. */
  count?: number;
  /** What is wrong with the checks, and how to run them. */
  advice?: { cause: string; next: string };
}

/** The first demand that the hit does not meet. `hasSucceeded` is whether an earlier call has met `after`. */
export async function shortfallOf(
  rule: Rule,
  hit: Hit,
  call: Call,
  hasSucceeded: boolean,
): Promise<Shortfall | undefined> {
  const { file, after, name, text, header, sections, subject, checks } = rule.require ?? {};
  if (file && !await willExist(file, hit, call)) {
    return { demand: "file", missing: [...file.patterns, ...file.outside ?? []] };
  }
  if (after && !hasSucceeded && !await comesFirst(after, hit, call)) return { demand: "after", missing: [] };
  const fileName = hit.file && (!hit.file.change || hit.file.change.after) && !hit.file.touch?.unnamed &&
    basename(hit.file.path);
  if (name && fileName && !firstMatch(name, fileName, call.context.deadline)) {
    return { demand: "name", missing: name.map(describe) };
  }
  const inText = text || header || sections || subject ? await shortfallInText(rule, hit, call) : undefined;
  if (inText || !checks) return inText;
  const advice = await (await import("../../../lib/contract/demand.ts")).unmetDemand(call.context, checks);
  return advice && { demand: "checks", missing: checks, advice };
}

async function shortfallInText(rule: Rule, { file, action, text, message }: Hit, call: Call) {
  if (!file && rule.runs) {
    const given = message ?? await (await import("./commands.ts")).messageIn(action!, call);
    return given && lackingInMessage(rule.require!, given, call);
  }
  if (!file) return text === undefined ? undefined : lacking(rule.require!, text, call);
  const { touch } = file;
  if (touch && (!touch.write || (touch.isFolder && !file.source))) return undefined;
  if (touch?.action.git && (await import("../../../lib/simulate/git/history.ts")).bringsBack(touch.action.git)) {
    return undefined;
  }
  if (file.change?.after?.symlink) return undefined;
  const content = await contentOf(rule, file, call);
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

function absent(patterns: Pattern[] = [], searched: string, call: Call): string[] {
  return patterns.filter((pattern) => !firstMatch([pattern], searched, call.context.deadline)).map(describe);
}

/** A part of a message that is not known lacks nothing. */
function lackingInMessage(demands: Demands, { text, subject, whole }: Message, call: Call): Shortfall | undefined {
  const missing = subject === undefined ? [] : absent(demands.subject, subject, call);
  return missing.length ? { demand: "subject", missing } : whole ? lacking(demands, text, call) : undefined;
}

function lacking({ text, header, sections }: Demands, content: string, call: Call): Shortfall | undefined {
  const shortfalls: Shortfall[] = [
    { demand: "header", missing: absent(header, content.split("\n", HEADER_LINES).join("\n"), call) },
    { demand: "text", missing: absent(text, content, call) },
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
