import { literal, nested, type Node } from "./tree.ts";

/** A word, a mark, or a literal that has been read into its `node`. */
export interface Token {
  kind: "word" | "mark" | "value" | "end";
  text: string;
  node?: Node;
  /** It is the first of its line. */
  startsLine?: boolean;
  /** White space comes before it. */
  spaced?: boolean;
}

/** What a language's tokenizer knows. */
export interface Lexicon {
  /** Sticky patterns. */
  comment: RegExp;
  word: RegExp;
  /** Reads a string or pattern at the scanner's position, if one starts there. */
  quoted(scanner: Scanner): Node | undefined;
}

const NUMBER = /0[xob][\da-f_]+|\d[\d_]*(\.\d+)?(e[+-]?\d+)?/iy;
const MARK = /\.\.\.?|[=!]==?|[=!]~|=>|->|::|\+\+|--|(\*\*|\/\/|<<|>>|&&|\|\||\?\?|[-+*/%&|^<>.])=?|[^]/y;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", "0": "\0", "\n": "" };
const BEFORE_OPERAND =
  /^(return|case|in|of|if|unless|while|until|and|or|not|when|split|grep|print|unlink|for|foreach)$/;

/** Splits code into tokens. It accepts any text. */
export class Scanner {
  at = 0;
  private previous?: Token;

  constructor(readonly text: string, private readonly lexicon: Lexicon) {}

  /** Whether a `/` here would start a pattern, not divide. */
  get expectsOperand(): boolean {
    const { kind, text = "" } = this.previous ?? {};
    return !kind || (kind === "mark" ? !")]}".includes(text) : kind === "word" && BEFORE_OPERAND.test(text));
  }

  /** Consumes what the sticky `pattern` matches here. */
  take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text);
    if (match) this.at += match[0].length;
    return match;
  }

  /** The tokens up to the end, or up to the unmatched `}` that closes an interpolation. */
  tokens(interpolated = false): Token[] {
    const tokens: Token[] = [];
    this.previous = undefined;
    for (let braces = 0, startsLine = this.at === 0;; startsLine = false) {
      const start = this.at;
      while (this.take(/[^\S\n]+|\\\r?\n|\n/y) || this.take(this.lexicon.comment)) {
        if (this.text[this.at - 1] === "\n" && !/\\\r?\n$/.test(this.text.slice(Math.max(0, this.at - 3), this.at))) {
          startsLine = true;
        }
      }
      if (this.at >= this.text.length) return tokens;
      const place = { startsLine, spaced: this.at > start };
      const token = this.previous = { ...this.token(), ...place };
      if (token.text === "{") braces++;
      if (token.text === "}" && braces-- === 0 && interpolated) return tokens;
      tokens.push(token);
    }
  }

  private token(): Token {
    const node = nested(() => this.lexicon.quoted(this));
    if (node) return { kind: "value", text: "", node };
    const number = this.take(NUMBER);
    if (number) return { kind: "value", text: "", node: literal(Number(number[0].replaceAll("_", ""))) };
    const word = this.take(this.lexicon.word);
    return word ? { kind: "word", text: word[0] } : { kind: "mark", text: this.take(MARK)![0] };
  }

  /** Reads a string's body up to `close`. `hole` reads an interpolation, if one starts at the position. */
  string(close: string, escapes: "all" | "known" | "quotes" | "none", hole?: () => Node | undefined): Node {
    const items: Node[] = [];
    let text = "";
    while (this.at < this.text.length && !this.text.startsWith(close, this.at)) {
      const node = hole?.();
      if (node) items.push(literal(text), node);
      if (node) text = "";
      else text += this.text[this.at] === "\\" ? this.escape(close, escapes) : this.text[this.at++];
    }
    this.at += close.length;
    return items.length ? { type: "template", items: [...items, literal(text)] } : literal(text);
  }

  private escape(close: string, escapes: string): string {
    const decodes = escapes === "all" || escapes === "known";
    const code = decodes && this.take(/\\(?:x([\da-f]{2})|u([\da-f]{4}))/iy);
    if (code) return String.fromCharCode(parseInt(code[1] ?? code[2], 16));
    const char = this.text[this.at + 1] ?? "";
    this.at += 2;
    if (decodes && char in ESCAPES) return ESCAPES[char];
    const quotes = escapes === "known" ? `\\'"` : escapes === "quotes" ? `\\${close}` : "";
    return escapes === "all" || quotes.includes(char) ? char : `\\${char}`;
  }

  /** Reads a pattern's body and flags, after its opening mark. */
  regex(close: string): Node {
    const start = this.at;
    for (let inClass = false; this.at < this.text.length; this.at++) {
      const char = this.text[this.at];
      if (char === "\n" || (char === close && !inClass)) break;
      if (char === "\\") this.at++;
      else if (char === "[" || char === "]") inClass = char === "[";
    }
    return { type: "regex", source: this.text.slice(start, this.at++), flags: this.take(/[a-z]*/y)?.[0] ?? "" };
  }
}
