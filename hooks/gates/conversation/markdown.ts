import type { Item } from "./work.ts";
import { clip } from "./wording.ts";

/** No line of a note or message is looked at beyond this. */
const MAX_LINE = 2000;
// deno-lint-ignore no-control-regex
const INVISIBLE = /\x1b\[[\d;]*m|[\0\u200b\ufeff]/g;
const BOX = /^(?:(?:[-*+•]|\d+[.)]|#+) )*(?:\[([ xX~/>✓✔-]?)\](?![(:[])|([☐☑☒⬜✅])\uFE0F?) ?(\S.*)/;

/** The lines of a text, however they end, with odd spaces made plain and without colour codes. */
export function plainLines(text: string): string[] {
  return text.split(/\r\n?|\n/).map((line) =>
    line.slice(0, MAX_LINE).normalize().replace(INVISIBLE, "").replace(/[^\S ]/g, " ")
  );
}

/** The lines that a Markdown text itself says: no front matter, code block, comment or block quotation. */
export function proseLines(text: string): string[] {
  const lines = plainLines(text).map((line) => line.replace(/ +/g, " ").trim());
  const prose: string[] = [];
  let closer = "";
  for (const line of lines.slice(frontMatter(lines).length)) {
    if (closer) {
      if (closer === "-->" ? line.includes(closer) : line.startsWith(closer)) closer = "";
      continue;
    }
    const shown = line.replace(/<!--.*?-->/g, "").trim();
    closer = /^(?:`{3,}(?!.*`)|~{3,})/.exec(shown)?.[0] ?? (shown.startsWith("<!--") ? "-->" : "");
    if (!closer && shown && !shown.startsWith(">")) prose.push(shown);
  }
  return prose;
}

/** The lines of a leading YAML block, with both of its rules. Empty when there is none. */
export function frontMatter(lines: string[]): string[] {
  const start = lines.findIndex((line) => line.trim());
  if (lines[start]?.trim() !== "---" || !/^([\w-]+ ?:|#)/.test(lines.slice(start + 1).find(Boolean) ?? "")) return [];
  return lines.slice(0, lines.findIndex((line, at) => at > start && line.trim() === "---") + 1);
}

/** The check boxes among prose lines. `[~]`, `[/]` and `[>]` are under way; `[-]` and struck-out items were dropped. */
export function checkBoxes(lines: string[]): Item[] {
  return lines.flatMap((line) => {
    const [, mark, symbol, text] = BOX.exec(line) ?? [];
    if (!text || mark === "-" || text.startsWith("~~")) return [];
    const status = /[xX✓✔☑☒✅]/.test(mark ?? symbol) ? "done" : /[~/>]/.test(mark ?? "") ? "active" : "open";
    return { text: clip(text), status };
  });
}
