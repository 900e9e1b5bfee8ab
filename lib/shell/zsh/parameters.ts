// In zsh a value is neither split nor globbed, an array stands for all its items, and the first of them is number 1.
import type { ParameterExpansionPart, SimpleExpansionPart, WordPart } from "unbash";
import type { Expander, Piece } from "../bash/fields.ts";
import { expandParameter } from "../bash/parameters.ts";
import { lookUp } from "../bash/variables.ts";
import type { Arg } from "../program.ts";
import { joinArgs } from "../stream.ts";

const FORM = /^\$\{?(?:\(([^)]*)\))?([=~]*)([A-Za-z_]\w*|"?\$\(.*\)"?)(?:\[(-?\d+|[@*])\])?((?::[htrelu])*)\}?$/s;
const MODIFIERS: Record<string, (path: string) => string> = {
  h: (path) => path.replace(/\/*[^/]*\/*$/, "") || (path[0] === "/" ? "/" : "."),
  t: (path) => path.split("/").findLast(Boolean) ?? "",
  r: (path) => path.replace(/\.[^./]*$/, ""),
  e: (path) => /\.([^./]*)$/.exec(path)?.[1] ?? "",
  l: (path) => path.toLowerCase(),
  u: (path) => path.toUpperCase(),
};

/** `$file:h` and `$list[1]` need no braces, so what bash takes for text after a name belongs to it. */
export function withSuffixes(parts: readonly WordPart[]): WordPart[] {
  const joined = [...parts];
  for (const [at, part] of joined.entries()) {
    const next = joined[at + 1];
    if (part.type !== "SimpleExpansion" || (next?.type !== "Literal" && next?.type !== "Glob")) continue;
    const [suffix] = /^(?:\[-?\d+\])?(?::[htrelu])*/.exec(next.text)!;
    if (!suffix || !FORM.test(part.text + suffix)) continue;
    const text = next.text.slice(suffix.length), value = next.value.slice(suffix.length);
    joined[at] = { ...part, text: part.text + suffix };
    joined[at + 1] = { type: "Literal", text, value, pos: next.pos, end: next.end };
  }
  return joined;
}

/** Expands `$name` or `${...}` as zsh does. */
export async function expandZshParameter(
  part: SimpleExpansionPart | ParameterExpansionPart,
  quoted: boolean,
  expander: Expander,
): Promise<Piece[]> {
  const [, flags = "", marks = "", name, index, modifiers = ""] = FORM.exec(part.text) ?? [];
  const splits = !quoted && (marks.includes("=") || expander.shell.flags.has("shwordsplit"));
  const formOf = ({ text }: Arg) => splits || (!quoted && !text) ? "loose" : marks.includes("~") ? "bare" : "quoted";
  const unknown: Piece[] = [{ text: part.text, known: false, form: "quoted" }];
  const isOwn = Boolean(flags || marks || modifiers);
  const variable = name && !name.includes("$") ? await lookUp(name, expander.shell) : undefined;
  let values = name?.includes("$") ? [await expander.source(name)] : variable?.items.values();
  if (!values || variable?.open || variable?.associative) {
    if (isOwn || /^\$\{[(=~^]/.test(part.text)) return unknown;
    const plain = part.type === "SimpleExpansion" && name ? { ...part, text: `$${name}` } : part;
    const pieces = await expandParameter(plain, quoted, expander);
    return pieces.map((piece) => piece.form === "loose" ? { ...piece, form: formOf(piece) } : piece);
  }
  if (/[^f@]/.test(flags) || (isOwn && values.some(({ known }) => !known))) return unknown;
  if (index && !/[@*]/.test(index)) {
    // The subscript of a scalar picks a letter.
    if (values.length === 1) {
      return values[0].known && /^-?1$/.test(index) ? [{ ...values[0], form: "quoted" }] : unknown;
    }
    values = +index ? values.slice(+index > 0 ? +index - 1 : +index).slice(0, 1) : [];
  }
  if (flags.includes("f")) {
    values = values.flatMap((value) => value.text.split("\n").map((text) => ({ ...value, text })));
  }
  for (const letter of modifiers.replaceAll(":", "")) {
    values = values.map((value) => ({ ...value, text: MODIFIERS[letter](value.text) }));
  }
  if (quoted && index !== "@" && !flags) values = [joinArgs(values)];
  return values.map((value, at) => ({ ...value, form: formOf(value), starts: at > 0 }));
}
