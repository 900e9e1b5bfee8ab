import type { ArithmeticExpression, Word } from "unbash";
import type { Arg } from "../program.ts";
import { joinArgs } from "../stream.ts";
import { escapePattern } from "./patterns.ts";
import type { Shell } from "./shell.ts";

/** Part of an expanded word. */
export interface Piece extends Arg {
  /** `quoted` text stands as it is, `bare` text may be a glob, and a `loose` value is split into fields first. */
  form: "quoted" | "bare" | "loose";
  /** It starts a new field, as each item of `"$@"` after the first does. */
  starts?: boolean;
}

/** What parameters and arithmetic need in order to expand the words within them. */
export interface Expander {
  shell: Shell;
  pieces(word: Word, quoted: boolean): Promise<Piece[]>;
  /** Expands source text that the parser left whole. */
  source(text: string): Promise<Arg>;
  calculate(expression: ArithmeticExpression | string | undefined): Promise<number | undefined>;
}

/** The characters that split fields. */
export function separators(shell: Shell): string {
  return shell.get("IFS")?.text ?? " \t\n";
}

/** Pieces as one word, unsplit. */
export function wordOf(pieces: Piece[]): Arg {
  return joinArgs(pieces.map((piece) => piece.starts ? { ...piece, text: ` ${piece.text}` } : piece), "");
}

/** Pieces as one pattern, in which quoted text matches only itself. */
export function patternOf(pieces: Piece[], escape: (text: string) => string = escapePattern): Arg {
  return wordOf(pieces.map((piece) => piece.form === "quoted" ? { ...piece, text: escape(piece.text) } : piece));
}

/** Word splitting: the pieces of each field. */
export function splitFields(pieces: Piece[], ifs: string): Piece[][] {
  const fields: Piece[][] = [];
  let field: Piece[] = [], afterBlank = false;
  const end = (evenEmpty: boolean) => {
    if (field.length || evenEmpty) fields.push(field);
    field = [];
  };
  for (const piece of pieces) {
    if (piece.starts) end(false);
    if (piece.form !== "loose" || !piece.known) {
      if (piece.text || piece.form === "quoted") field.push(piece);
      afterBlank = false;
      continue;
    }
    const { text } = piece;
    for (let at = 0, from = 0; at <= text.length; at++) {
      if (at < text.length && !ifs.includes(text[at])) continue;
      if (at > from) field.push({ ...piece, text: text.slice(from, at), starts: false });
      if (at === text.length) break;
      const isBlank = " \t\n".includes(text[at]), wasOpen = field.length > 0;
      end(!isBlank && !afterBlank);
      afterBlank = isBlank && (wasOpen || afterBlank);
      from = at + 1;
    }
  }
  end(false);
  return fields;
}
