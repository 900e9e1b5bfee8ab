import { GatekitError } from "../base/errors.ts";
import { plainOutput } from "./output/plain.ts";

/** One acceptance criterion of a plan. */
export interface Criterion {
  /** Its place in the list, from 1. */
  number: number;
  text: string;
  /** The command that proves it. Without one, a person signs it off. */
  run?: string;
}

/** An item of a Markdown list. */
interface Item {
  lines: string[];
  /** The lines of the shell code blocks beneath it. */
  block: string[];
  indent: number;
  isTask: boolean;
  /** It stands under a heading such as "Acceptance criteria". */
  inSection: boolean;
}

const HEADING = /^(#{1,6})\s+(.*)|^\*\*([^*]+)\*\*:?$|^([\w ]{1,40}):$/;
/** A bold line or a label ranks below every real heading. */
const LABEL_LEVEL = 7;
const CRITERIA = /acceptance|criteria|done when|definition of done/i;
const ITEM = /^(\s*)(?:[-*+•]|\d+[.)])\s+(\[[ xX]\]\s*)?(.*)/;
const RULE = /^([-*_])( *\1){2,}$/;
const FENCE = /^(`{3,}(?!.*`)|~{3,}) *(\w*)/;
const SHELL_LANGUAGE = /^(|(ba|z)?sh|shell|console|terminal|cmd|bat|powershell|pwsh)$/i;
const LABELLED = /\b((run|verify|check|proof|command|cmd|test)[*_]* ?[:：][*_]*|(proved|proven|verified) by:?) *$/i;
const SET_OFF = /(^|[:：—–→(]|\s--?>?) *$/;
/** A single word in backticks is more often the name of a file or a function. */
const LIKE_COMMAND = /\s|^\.\/|^(true|false|make|just|pytest|tox|jest|vitest|mypy|tsc)$/;

/** The criteria of a Markdown plan: the items under a heading such as "Acceptance criteria", or else its task list. */
export function readCriteria(markdown: string, file: string): Criterion[] {
  const items = itemsOf(plainOutput(markdown).replace(/<!--[^]*?(-->|$)/g, "").replaceAll("\u00a0", " ").split("\n"));
  const inSection = items.filter((item) => item.inSection);
  const chosen = inSection.length ? inSection : items.filter(({ isTask }) => isTask);
  if (!chosen.length) {
    throw new GatekitError(
      `${file} lists no acceptance criteria.`,
      'List them under a heading "Acceptance criteria", as in "- Totals are rounded. Run: `deno test`".',
    );
  }
  return chosen.map((item, at) => {
    const run = commandOf(item);
    if (run?.includes("\ufffd")) {
      throw new GatekitError(`The command of criterion ${at + 1} is not valid UTF-8.`, `Save ${file} as UTF-8.`);
    }
    return { number: at + 1, text: item.lines.join(" ").trim(), run };
  });
}

function itemsOf(lines: string[]): Item[] {
  const items: Item[] = [];
  let sectionLevel: number | undefined, fence: { marks: string; isShell: boolean } | undefined, open: Item | undefined;
  for (const [at, line] of lines.entries()) {
    const text = line.trim(), [, marks, language] = FENCE.exec(text) ?? [];
    if (fence) {
      if (marks?.startsWith(fence.marks)) fence = undefined;
      else if (fence.isShell) open?.block.push(text);
      continue;
    }
    if (marks) fence = { marks, isShell: SHELL_LANGUAGE.test(language) };
    if (marks || !text) continue;

    const heading = headingAt(lines, at, open !== undefined);
    const [, indent, box, rest] = ITEM.exec(line) ?? [];
    if (heading && (sectionLevel === undefined || heading.level <= sectionLevel)) {
      sectionLevel = CRITERIA.test(heading.title) ? heading.level : undefined;
    }
    if (heading || RULE.test(text)) open = undefined;
    else if (rest !== undefined && (!open || box || indent.length <= open.indent + 1)) {
      open = { lines: [rest], block: [], indent: indent.length, isTask: !!box, inSection: sectionLevel !== undefined };
      items.push(open);
    } else if (/^\s/.test(line) || lines[at - 1]?.trim()) open?.lines.push(rest ?? text);
    else open = undefined;
  }
  return items;
}

function headingAt(lines: string[], at: number, isInItem: boolean): { title: string; level: number } | undefined {
  const line = lines[at], text = line.trim();
  if (isInItem && /^\s/.test(line)) return undefined;
  const underline = ITEM.test(line) ? undefined : /^(=+|-{2,})\s*$/.exec(lines[at + 1] ?? "")?.[1];
  const [, hashes, ...titles] = HEADING.exec(text) ?? [];
  if (underline && !hashes) return { title: text, level: underline[0] === "=" ? 1 : 2 };
  const title = titles.find(Boolean);
  return title ? { title, level: hashes?.length ?? LABEL_LEVEL } : undefined;
}

/** All that proves an item, as one command. */
function commandOf({ lines, block }: Item): string | undefined {
  const commands = [...lines.flatMap(proofsIn), ...commandsIn(block)];
  if (commands.length < 2) return commands[0];
  return block.length ? ["set -e", ...commands].join("\n") : commands.map((one) => `(${one})`).join(" && ");
}

/** In a block that starts with a prompt, the lines without one are what the commands print. */
function commandsIn(block: string[]): string[] {
  const lines = block.filter((line) => line && !line.startsWith("#"));
  const isTyped = (line: string, at: number) => line.startsWith("$ ") || /(\\|&&|\|)$/.test(lines[at - 1]);
  return (lines[0]?.startsWith("$ ") ? lines.filter(isTyped) : lines).map((line) => line.replace(/^\$ /, ""));
}

/** A code span is a proof after a label, or at the end after a colon, a dash or a bracket. Others are only names. */
function proofsIn(written: string): string[] {
  const line = written.trim();
  return [...line.matchAll(/(?<!`)(`{1,3})(?!`)(.{1,2000}?)(?<!`)\1(?!`)/g)].flatMap(({ 0: span, 2: code, index }) => {
    const before = line.slice(Math.max(0, index - 40), index), isLast = /^[).]*$/.test(line.slice(index + span.length));
    return LABELLED.test(before) || (isLast && SET_OFF.test(before) && LIKE_COMMAND.test(code)) ? code.trim() : [];
  });
}
