import { GatekitError } from "../base/errors.ts";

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
const LABEL = "(?:run|verify|verified by|check|proof|proved by|command|cmd|test)";
/** A code span is the proof after a label, or at the end after a colon, a dash or an arrow. Others are only names. */
const PROOF = new RegExp(
  `\\b${LABEL}[*_]*:[*_]* *(\`+)(.+?)\\1(?!\`)|(?:^|[:—–→]|\\s--?>?|\\(|\\b(?:proved|verified) by) *(\`+)((?:(?!\\3).)+)\\3[).]*$`,
  "i",
);

/** The criteria of a Markdown plan: the items under a heading such as "Acceptance criteria", or else its task list. */
export function readCriteria(markdown: string, file: string): Criterion[] {
  const items: { lines: string[]; block: string[]; indent: number; isTask: boolean; inSection: boolean }[] = [];
  let section: number | undefined, fence: string | undefined, open: typeof items[number] | undefined;
  const lines = markdown.replace(/<!--[^]*?(-->|$)/g, "").replaceAll("\u00a0", " ").split(/\r\n?|\n/);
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
    const proofs = lines.map((line) => PROOF.exec(line.trim().slice(0, 2000))).flatMap((match) =>
      match ? (match[2] ?? match[4]).trim() : []
    );
    const commands = [
      ...proofs,
      ...block.filter((line) => line && !line.startsWith("#")).map((line) => line.replace(/^\$ /, "")),
    ];
    const script = block.length ? ["set -e", ...commands].join("\n") : commands.map((one) => `(${one})`).join(" && ");
    return { number: at + 1, text: lines.join(" ").trim(), run: commands.length > 1 ? script : commands[0] };
  });
}
