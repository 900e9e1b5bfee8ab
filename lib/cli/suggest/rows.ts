// What a table's header makes of a row.
import type { Sentence } from "./statement.ts";
import { SPANS, whole } from "./words.ts";

const WRONG = /^\W*(?:don['’]?t|do not|avoid|never|instead of|forbidden|banned|deprecated)(?: use)?\W*$/i;
const RIGHT = /^\W*(?:do|use|prefer(?:red)?|use instead|instead|replacement|alternative)(?: this)?\W*$/i;
const VALUE = /^(?:value|setting|convention|style|case|rule)$/i;

/** A row as a sentence, if its header says how to read it. */
export function rowAsSentence({ text, columns = [] }: Sentence): string | undefined {
  const cells = text.split(" | "),
    cellUnder = (title: RegExp) => cells[columns.findIndex((column) => title.test(column))];
  if (cells.length !== columns.length) return undefined;
  const wrong = cellUnder(WRONG), right = cellUnder(RIGHT);
  // A first column of another kind says when the row holds.
  if (wrong && whole(SPANS).test(wrong) && [wrong, right].includes(cells[0])) {
    const verb = /avoid/i.test(columns[cells.indexOf(wrong)]) ? "Avoid" : "Never use";
    return `${verb} ${wrong}${right ? ` - use ${right}` : ""}`;
  }
  return VALUE.test(columns[1] ?? "") && /^[\w ,/]+$/.test(cells[0])
    ? `${cells[0].replaceAll(",", "/")}: ${cells[1]}`
    : undefined;
}
