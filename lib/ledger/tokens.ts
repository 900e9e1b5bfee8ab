// Finds the tokens of `token_formats.ts`. One pattern for them all would take milliseconds to compile in every hook, so
// a format's pattern is compiled only once its mark has been seen.
import { TOKEN_FORMATS, type TokenFormat } from "./token_formats.ts";

/** Text in the shape of a well-known token. */
export interface Token {
  what: string;
  value: string;
  at: number;
  /** The value less its mark: the part that the issuer generates. */
  body: string;
}

type Marked = [mark: string, format: TokenFormat];

/** The start of a word that is long enough. `\n` in a string and a shell's `:-` also end the word before. */
const START = /(?<=^|[^\w-]|\\[nrt]|:-)\w(?=[\w.~+/=-]{15})/g;
const LONGEST_BEFORE = 60;

let index: Map<string, Marked[]> | undefined;
const compiled = new Map<RegExp, RegExp>();

/** The formats by the first two characters of their marks. Those with a mark in the middle are under "". */
function formatsAt(start: string): Marked[] {
  index ??= Map.groupBy(
    TOKEN_FORMATS.flatMap((format) => format[1].split(" ").map((mark): Marked => [mark, format])),
    ([mark, [, , , before]]) => before ? "" : mark.slice(0, 2),
  );
  return index.get(start) ?? [];
}

function tokenAt(text: string, at: number, [mark, [what, , rest, before]]: Marked): Token | undefined {
  if (!text.startsWith(mark, at)) return undefined;
  const pattern = compiled.getOrInsertComputed(rest, () => new RegExp(`(?:${rest.source})(?![A-Za-z\\d])`, "y"));
  pattern.lastIndex = at + mark.length;
  const end = pattern.exec(text)?.[0];
  if (end === undefined) return undefined;
  const start = !before ? "" : compiled.getOrInsertComputed(before, () => new RegExp(`(?:${before.source})$`))
    .exec(text.slice(Math.max(0, at - LONGEST_BEFORE), at))?.[0];
  return start === undefined
    ? undefined
    : { what, value: start + mark + end, at: at - start.length, body: start + end };
}

/** All that has the shape of a well-known token, real or not, in no order. */
export function* tokensIn(text: string): Generator<Token> {
  let done = 0;
  for (const { index: at } of text.matchAll(START)) {
    if (at < done) continue;
    for (const format of formatsAt(text.slice(at, at + 2))) {
      const token = tokenAt(text, at, format);
      if (!token) continue;
      yield token;
      done = at + token.value.length;
      break;
    }
  }
  if (!/[\w~.-]{29}/.test(text)) return;
  for (const format of formatsAt("")) {
    for (let at = text.indexOf(format[0]); at >= 0; at = text.indexOf(format[0], at + 1)) {
      const token = tokenAt(text, at, format);
      if (token) yield token;
    }
  }
}
