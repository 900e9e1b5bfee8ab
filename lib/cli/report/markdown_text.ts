import widthOf from "fast-string-width";
import { asText } from "../../base/text.ts";

/** Text from outside with its control characters and direction marks spelled out, cut to `most` characters. */
export function visible(text: string, most = Infinity): string {
  const kept = text.length > most ? `${text.slice(0, most - 1)}…` : text;
  return asText(kept.toWellFormed());
}

/** Any text as a code span on one line, where it can be no link, mention, picture or markup. */
export function code(text: string, most?: number): string {
  const line = visible(text, most).replaceAll("\n", "⏎").replaceAll("\t", " ").trim() || " ";
  const fence = "`".repeat(1 + (line.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0));
  const pad = /^`|`$/.test(line) ? " " : "";
  return `${fence}${pad}${line}${pad}${fence}`;
}

/** A table with its columns lined up, as `deno fmt` writes one. Cells are Markdown. */
export function table(head: string[], body: string[][]): string[] {
  // Renderers differ on a backslash before an escaped bar, so the two are kept apart.
  const rows = [head, ...body].map((row) => row.map((cell) => cell.replaceAll("\\|", "\\ |").replaceAll("|", "\\|")));
  const widths = head.map((_, column) => Math.max(3, ...rows.map((row) => widthOf(row[column]))));
  const line = (row: string[]) =>
    `| ${row.map((cell, column) => cell + " ".repeat(widths[column] - widthOf(cell))).join(" | ")} |`;
  return [rows[0], widths.map((width) => "-".repeat(width)), ...rows.slice(1)].map(line);
}
