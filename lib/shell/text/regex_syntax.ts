import { compileGlob } from "../../base/glob.ts";

/** POSIX's two dialects with GNU's additions, and the part of Perl's that ripgrep shares. */
export type RegexSyntax = "basic" | "extended" | "perl";

export type RegexNode =
  | { type: "char" | "assert"; test(text: string, at: number): boolean; literal?: string }
  | { type: "sequence"; items: RegexNode[] }
  | { type: "either"; left: RegexNode; right: RegexNode }
  | { type: "group"; index: number; body: RegexNode }
  | { type: "repeat"; body: RegexNode; min: number; max: number; lazy: boolean };

const isWord = (char = "") => /\w/.test(char);

const ASSERTIONS: Record<string, (text: string, at: number) => boolean> = {
  "^": (_, at) => at === 0,
  "$": (text, at) => at === text.length,
  "\\b": (text, at) => isWord(text[at - 1]) !== isWord(text[at]),
  "\\B": (text, at) => isWord(text[at - 1]) === isWord(text[at]),
  "\\<": (text, at) => !isWord(text[at - 1]) && isWord(text[at]),
  "\\>": (text, at) => isWord(text[at - 1]) && !isWord(text[at]),
};

const CLASSES: Record<string, string> = { w: "[:alnum:]_", s: "[:space:]", d: "0-9", n: "\n", t: "\t", r: "\r" };
const REPEATS: Record<string, [min: number, max: number]> = { "*": [0, Infinity], "+": [1, Infinity], "?": [0, 1] };
const TOKEN = /\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\?[^]/g;
const PERL_TOKEN = /\[\^?\]?(?:\[:\w+:\]|\\[^]|[^\]\\])*\]|\(\?:|\\?[^]/g;

/** The tree of a pattern. Undefined when it is invalid or uses what the matcher lacks. */
export function parseRegex(pattern: string, syntax: RegexSyntax, ignoreCase: boolean): RegexNode | undefined {
  if (syntax === "perl" && pattern.startsWith("(?i)")) return parseRegex(pattern.slice(4), syntax, true);
  // Many unclosed classes would make the token pattern backtrack.
  if (pattern.split("[:").length > 12) return undefined;
  // The basic dialect is the extended one with the backslashes of its operators the other way round.
  const tokens = [...pattern.match(syntax === "perl" ? PERL_TOKEN : TOKEN) ?? []].map((token) =>
    syntax === "basic" && /^\\?[(){}|+?]$/.test(token) ? token[1] ?? `\\${token}` : token
  );
  let at = 0, groups = 0, valid = true;

  const oneOf = (glob: string, literal?: string): RegexNode => {
    const matches = compileGlob(glob, { ignoreCase });
    return { type: "char", test: (text, at) => at < text.length && matches(text[at]), literal };
  };
  const atom = (token: string): RegexNode => {
    if (token[0] === "(") {
      const index = token === "(" ? ++groups : 0;
      if (tokens[at] === "?") valid = false;
      const body = choice();
      if (tokens[at++] !== ")") valid = false;
      return index ? { type: "group", index, body } : body;
    }
    const isText = syntax === "basic" && (token === "^" && !["(", "|", undefined].includes(tokens[at - 2]) ||
      token === "$" && ![")", "|", undefined].includes(tokens[at]));
    if (Object.hasOwn(ASSERTIONS, token) && !isText) return { type: "assert", test: ASSERTIONS[token] };
    if (token === ".") return oneOf("?");
    if (token[0] === "[" && token.length > 1) {
      const escapes = (_: string, char: string) => CLASSES[char] ?? (valid &&= !/\w/.test(char), `\\${char}`);
      const set = syntax === "perl" ? token.replace(/\\([^])/g, escapes) : token.replaceAll("\\", "\\\\");
      return oneOf(set.replace(/^\[!/, "[\\!"));
    }
    const letter = token[0] === "\\" ? token[1] ?? "" : "";
    const named = /^[wsWSntr]$/.test(letter) || (syntax === "perl" && /^d$/i.test(letter));
    if (named) return oneOf(`[${letter < "a" ? "^" : ""}${CLASSES[letter.toLowerCase()]}]`);
    if (/\w/.test(letter) || token === "[") valid = false;
    return oneOf(`\\${token.at(-1)}`, token.at(-1));
  };
  const bounds = (): [number, number] | undefined => {
    if (tokens[at] !== "{") return REPEATS[tokens[at]];
    const range = /^\{(\d*)(,?)(\d*)\}/.exec(tokens.slice(at, at + 12).join(""));
    if (!range) return undefined;
    at += range[0].length - 1;
    return [Number(range[1]), range[2] ? Number(range[3] || Infinity) : Number(range[1])];
  };
  const choice = (): RegexNode => {
    const items: RegexNode[] = [];
    while (at < tokens.length && tokens[at] !== "|" && tokens[at] !== ")") {
      let body = atom(tokens[at++]);
      for (let range; body.type !== "assert" && (range = bounds());) {
        const lazy = tokens[++at] === "?" && syntax === "perl";
        if (lazy) at++;
        body = { type: "repeat", body, min: range[0], max: range[1], lazy };
      }
      items.push(body);
    }
    const left: RegexNode = { type: "sequence", items };
    if (tokens[at] !== "|") return left;
    at++;
    return { type: "either", left, right: choice() };
  };
  const tree = choice();
  return valid && at === tokens.length ? tree : undefined;
}
