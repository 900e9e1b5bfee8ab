import { libraryCall, literal, nested, type Node } from "../inline/tree.ts";

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", "0": "\0", e: "\x1b", a: "\x07", b: "\b" };
const VARIABLE = /\$(?:\{([^{}]*)\}|((?:\w+:(?=\w))?\w+|[?$^]))/y;
const CONSTANTS = new Map([["true", true], ["false", false], ["null", null]]);

/** Text that PowerShell would refuse. */
export class PowerShellSyntaxError extends Error {}

/** The lowest layer of the parser: blanks, variables and strings. */
export abstract class Reader {
  protected at = 0;
  protected readonly text: string;

  constructor(text: string) {
    // PowerShell takes typographic quotes and dashes for the plain ones.
    const plainQuotes = text.replace(/[‘’‚‛]/g, "'").replace(/[“”„]/g, '"');
    this.text = plainQuotes.replace(/(?<=\s)[–—―](?=\w)/g, "-").replaceAll("\r\n", "\n");
  }

  /** The statements up to `)`, as a value. */
  protected abstract subexpression(): Node;

  protected take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text);
    if (match) this.at += match[0].length;
    return match;
  }

  /** Passes over blanks and comments, and with `lines` over line ends too. */
  protected skip(lines = false): void {
    while (this.take(/[^\S\n]+|`\n|#.*/y) || (lines && this.take(/\n/y)) || this.blockComment());
  }

  private blockComment(): boolean {
    if (!this.take(/<#/y)) return false;
    return Boolean(this.take(/[^]*?#>/y) ?? this.fail("a comment is not closed"));
  }

  /** Consumes `pattern` if it comes next, after any blanks. */
  protected eat(pattern: RegExp, lines = false): RegExpExecArray | null {
    const start = this.at;
    this.skip(lines);
    const match = this.take(pattern);
    if (!match) this.at = start;
    return match;
  }

  protected sees(pattern: RegExp, lines = false): boolean {
    const start = this.at, found = this.eat(pattern, lines);
    this.at = start;
    return Boolean(found);
  }

  protected expect(pattern: RegExp, what: string): RegExpExecArray {
    return this.eat(pattern, true) ?? this.fail(`${what} is missing`);
  }

  protected fail(problem: string): never {
    throw new PowerShellSyntaxError(`${problem} on line ${this.text.slice(0, this.at).split("\n").length}`);
  }

  /** Passes over all up to the bracket that closes one which is already open. */
  protected skipBrackets(opening: string, closing: string): void {
    for (let open = 1; open > 0;) {
      const char = this.string() ? "" : this.text[this.at++] ?? this.fail(`"${closing}" is missing`);
      open += Number(char === opening) - Number(char === closing);
    }
  }

  protected variable(): Node | undefined {
    if (this.take(/\$\(/y)) return nested(() => this.subexpression());
    const match = this.take(VARIABLE);
    if (!match) return undefined;
    const written = (match[1] ?? match[2]).replace(/^(script|global|local|private|using):/i, "");
    const name = written.toLowerCase();
    if (name.startsWith("env:")) return libraryCall("env", literal(written.slice(4)));
    return CONSTANTS.has(name) ? literal(CONSTANTS.get(name) ?? null) : { type: "name", name: `$${name}` };
  }

  protected string(): Node | undefined {
    const [, here, quote] = this.take(/(@)(['"])[^\S\n]*(?=\n)/y) ?? this.take(/()(['"])/y) ?? [];
    if (!quote) return undefined;
    const close = here ? `\n${quote}@` : quote, parts: (Node | string)[] = [];
    if (here && !this.text.startsWith(close, this.at)) this.at++;
    for (;;) {
      if (this.at >= this.text.length) this.fail("a string is not closed");
      if (!here && this.text.startsWith(quote + quote, this.at)) parts.push(this.text[(this.at += 2) - 1]);
      else if (this.text.startsWith(close, this.at)) break;
      else parts.push(this.take(/[^'"`$\n]+/y)?.[0] ?? (quote === '"' ? this.expandable() : this.text[this.at++]));
    }
    this.at += close.length;
    return template(parts);
  }

  /** One piece of text in which escapes and variables count. */
  protected expandable(): Node | string {
    const escaped = this.take(/`([^]?)/y)?.[1];
    if (escaped !== undefined) return ESCAPES[escaped] ?? escaped;
    const variable = this.variable();
    return variable ? libraryCall("string", variable) : this.text[this.at++];
  }
}

/** Text and values, joined into one string. */
export function template(parts: (Node | string)[]): Node {
  if (parts.every((part) => typeof part === "string")) return literal(parts.join(""));
  return { type: "template", items: parts.map((part) => typeof part === "string" ? literal(part) : part) };
}
