import { GatekitError } from "../base/errors.ts";
import { plainOutput } from "./output/report.ts";

/** One acceptance criterion of a plan. */
export interface Criterion {
  /** Its place in the list, from 1. */
  number: number;
  text: string;
  /** The command that proves it. Without one, a person signs it off. */
  run?: string;
}

const HEADING = /^(#{1,6})\s+(.*)|^\*\*([^*]+)\*\*:?$|^([\w ]{1,40}):$/;
const CRITERIA = /acceptance|criteria|done when|definition of done/i;
const ITEM = /^(\s*)(?:[-*+]|\d+[.)])\s+(\[[ xX]\]\s*)?(.*)/;
const LABELLED = /\b((run|verify|check|proof|command|cmd|test)[*_]*:[*_]*|(proved|proven|verified) by:?) *$/i;
const SET_OFF = /(^|[:—–→(]|\s--?>?) *$/;
/** A single word in backticks is more often the name of a file or a function. */
const LIKE_COMMAND = /\s|^\.\/|^(true|false|make|just|pytest|tox|jest|vitest|mypy|tsc)$/;

/** The criteria of a Markdown plan: the items under a heading such as "Acceptance criteria", or else its task list. */
export function readCriteria(markdown: string, file: string): Criterion[] {
  const items: { lines: string[]; block: string[]; indent: number; isTask: boolean; inSection: boolean }[] = [];
  let section: number | undefined, fence: string | undefined, open: typeof items[number] | undefined;
  const lines = plainOutput(markdown).replace(/<!--[^]*?(-->|$)/g, "").replaceAll("\u00a0", " ").split("\n");
  for (const [at, line] of lines.entries()) {
    const text = line.trim(), [marks] = /^(`{3,}(?!.*`)|~{3,})/.exec(text) ?? [];
    if (marks && (!fence || text.startsWith(fence))) fence = fence ? undefined : marks;
    else if (fence) open?.block.push(text);
    if (marks || fence || !text) continue;
    const isUnderlined = /^(=+|-{2,})\s*$/.test(lines[at + 1] ?? "") && !ITEM.test(line);
    const [, hashes, ...titles] = isUnderlined
      ? [line, "##", text]
      : HEADING.exec(open && line !== line.trimStart() ? "" : text) ?? [];
    const title = titles.find(Boolean), level = hashes?.length ?? 7;
    const [, indent, box, rest] = ITEM.exec(line) ?? [];
    if (title !== undefined) {
      if (section === undefined || level <= section) section = CRITERIA.test(title) ? level : undefined;
      open = undefined;
    } else if (rest !== undefined && (!open || box || indent.length <= open.indent + 1)) {
      items.push(
        open = { lines: [rest], block: [], indent: indent.length, isTask: !!box, inSection: section !== undefined },
      );
    } else if (/^\s/.test(line) || lines[at - 1]?.trim()) open?.lines.push(rest ?? text);
    else open = undefined;
  }
  const chosen = items.some(({ inSection }) => inSection)
    ? items.filter(({ inSection }) => inSection)
    : items.filter(({ isTask }) => isTask);
  if (!chosen.length) {
    throw new GatekitError(
      `${file} lists no acceptance criteria.`,
      'List them under a heading "Acceptance criteria", as in "- Totals are rounded. Run: `deno test`".',
    );
  }
  return chosen.map(({ lines, block }, at) => {
    const proofs = lines.flatMap(proofsIn);
    const commands = [
      ...proofs,
      ...block.filter((line) => line && !line.startsWith("#")).map((line) => line.replace(/^\$ /, "")),
    ];
    const script = block.length ? ["set -e", ...commands].join("\n") : commands.map((one) => `(${one})`).join(" && ");
    return { number: at + 1, text: lines.join(" ").trim(), run: commands.length > 1 ? script : commands[0] };
  });
}

/** A code span is a proof after a label, or at the end after a colon, a dash or a bracket. Others are only names. */
function proofsIn(written: string): string[] {
  const line = written.trim();
  return [...line.matchAll(/(?<!`)(`{1,3})(?!`)(.{1,2000}?)(?<!`)\1(?!`)/g)].flatMap(({ 0: span, 2: code, index }) => {
    const before = line.slice(Math.max(0, index - 40), index), isLast = /^[).]*$/.test(line.slice(index + span.length));
    return LABELLED.test(before) || (isLast && SET_OFF.test(before) && LIKE_COMMAND.test(code)) ? code.trim() : [];
  });
}
