import type { Token } from "./tokens.ts";
import { nested, type Node, operation, UNKNOWN_NODE } from "./tree.ts";

const END: Token = { kind: "end", text: "", startsLine: true };
const CLOSERS = new Set([")", "]", "}"]);
const ASSIGNMENT = /^(\*\*|\/\/|<<|>>|&&|\|\||\?\?|[-+*/%&|^.])?=$/;

/** Binary operators from the loosest to the tightest, a level a string. */
export function precedence(...levels: string[]): Map<string, number> {
  return new Map(levels.flatMap((level, index) => level.split(" ").map((operator) => [operator, index + 1])));
}

/**
 * What the parsers of Perl, Ruby and PHP share. They pass over syntax that they do not know instead of failing, so the calls
 * around it are still found.
 */
export abstract class Parser {
  protected at = 0;
  protected abstract readonly operators: Map<string, number>;

  constructor(protected readonly tokens: Token[]) {}

  protected abstract statement(): Node;
  protected abstract operand(): Node;

  /** All of the code. */
  program(): Node {
    return this.statements(() => false);
  }

  protected peek(ahead = 0): Token {
    return this.tokens[this.at + ahead] ?? END;
  }

  protected next(): Token {
    return this.tokens[this.at++] ?? END;
  }

  protected sees(...texts: string[]): boolean {
    return texts.includes(this.peek().text);
  }

  protected eat(...texts: string[]): boolean {
    const found = this.sees(...texts);
    if (found) this.at++;
    return found;
  }

  protected get startsLine(): boolean {
    return this.peek().startsLine ?? false;
  }

  /** Whether no operand can start here. */
  protected get closes(): boolean {
    return this.peek() === END || CLOSERS.has(this.peek().text) || this.sees(";", ",");
  }

  /** Reads items until `done`, passing over any token that `read` cannot use. */
  protected repeat<T>(done: () => boolean, separator: string, read: () => T): T[] {
    const items: T[] = [];
    while (this.peek() !== END && !done()) {
      const start = this.at;
      if (this.eat(separator)) continue;
      const item = nested(read);
      if (this.at === start) this.at++;
      else items.push(item);
    }
    return items;
  }

  protected statements(done: () => boolean): Node {
    return { type: "block", items: this.repeat(done, ";", () => this.statement()) };
  }

  /** Comma-separated items, up to and including `close`. */
  protected items<T>(close: string, read: () => T): T[] {
    return this.repeat(() => this.eat(close), ",", read);
  }

  protected expression(): Node {
    return nested(() => this.assignment(this.conditional()));
  }

  protected assignment(target: Node): Node {
    const match = ASSIGNMENT.exec(this.peek().text);
    if (!match) return target;
    this.at++;
    const given = this.expression(), value = match[1] ? operation(match[1], target, given) : given;
    return { type: "assign", target, value };
  }

  protected conditional(): Node {
    const test = this.binary();
    if (!this.eat("?")) return test;
    const then = this.expression();
    return { type: "if", test, then, otherwise: this.eat(":") ? this.expression() : UNKNOWN_NODE };
  }

  protected binary(above = 0): Node {
    let left = nested(() => this.operand());
    for (let level; (level = this.operators.get(this.peek().text) ?? 0) > above;) {
      left = operation(this.next().text, left, this.binary(level));
    }
    return left;
  }

  /** A literal, a name, or nothing. */
  protected atom(): Node {
    if (this.closes) return UNKNOWN_NODE;
    const { kind, text, node } = this.next();
    return node ?? (kind === "word" ? { type: "name", name: text } : UNKNOWN_NODE);
  }
}
