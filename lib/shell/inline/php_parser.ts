import { precedence } from "./parser.ts";
import { PhpStatements } from "./php_statements.ts";
import { type Lexicon, Scanner } from "./tokens.ts";
import { block, classOf, increment, libraryCall, literal, member, type Node, operation, UNKNOWN_NODE } from "./tree.ts";

const OPERATORS = precedence("or", "and", "?? ||", "&&", "| ^ &", "== != === !==", "< > <= >=", ".", "+ -", "* / % **");
const CAST = /^(string|int|float|bool|array|object)$/;

const LEXICON: Lexicon = {
  comment: /\/\/.*|#.*|\/\*[^]*?(\*\/|$)|<\?php|\?>/y,
  word: /[\p{L}_$\\][\p{L}\d_\\]*/uy,
  quoted(scanner) {
    const [, mark, label] = scanner.take(/<<< ?(['"]?)(\w+)\1\r?\n/y) ?? [];
    if (label) return heredoc(scanner, label, mark === "'");
    const quote = scanner.take(/['"`]/y)?.[0];
    if (!quote) return undefined;
    if (quote === "'") return scanner.string(quote, "quotes");
    const text = scanner.string(quote, "known", () => hole(scanner));
    return quote === "`" ? libraryCall("shell_exec", text) : text;
  },
};

function heredoc(scanner: Scanner, label: string, isLiteral: boolean): Node {
  const body = scanner.take(new RegExp(`([^]*?)(?:\\n[ \\t]*${label}\\b|$)`, "y"))![1];
  if (isLiteral) return literal(body);
  const inner = new Scanner(body, LEXICON);
  return inner.string("\0", "known", () => hole(inner));
}

function hole(scanner: Scanner): Node | undefined {
  if (scanner.take(/\\\$/y)) return literal("$");
  if (scanner.take(/\{(?=\$)/y)) return new PhpParser(scanner.tokens(true)).program();
  const [, name, key, property] = scanner.take(/(\$[A-Za-z_]\w*)(?:\[(\w+)\]|->(\w+))?/y) ?? [];
  if (!name) return undefined;
  return key ?? property ? member({ type: "name", name }, key ?? property) : { type: "name", name };
}

/** Reads PHP source. Throws only a LimitError. */
export function parsePhp(code: string): Node {
  return new PhpParser(new Scanner(code, LEXICON).tokens()).program();
}

class PhpParser extends PhpStatements {
  protected readonly operators = OPERATORS;

  /** `a ?: b` is `a` unless that is false. */
  protected override binary(above = 0): Node {
    const left = super.binary(above);
    if (above > 0 || !this.sees("?") || this.peek(1).text !== ":") return left;
    this.at += 2;
    return operation("||", left, this.expression());
  }

  protected operand(): Node {
    if (this.eat("&")) this.shared.add(this.peek().text);
    if (this.eat("@", "new", "static", "+")) return this.binary(Infinity);
    if (this.eat("!")) return operation("!", this.binary(Infinity));
    if (this.eat("-")) return operation("-", literal(0), this.binary(Infinity));
    if (this.eat("...")) return { type: "spread", value: this.expression() };
    if (this.eat("++", "--")) return increment(this.peek(-1).text, this.binary(Infinity));
    if (this.eat("print")) return libraryCall("echo", this.expression());
    if (this.eat("function", "fn")) return this.definition();
    let node = this.primary();
    for (;;) {
      if (this.sees("?") && this.peek(1).text === "->") this.at++;
      if (this.eat("->", "::")) node = member(node, this.next().text);
      else if (this.eat("(")) node = { type: "call", callee: node, args: this.items(")", () => this.argument()) };
      else if (this.eat("[")) node = this.subscript(node);
      else if (this.eat("++", "--")) node = increment(this.peek(-1).text, node);
      else return node;
    }
  }

  private primary(): Node {
    if (this.eat("[")) return this.array("]");
    if (this.eat("array", "list") && this.eat("(")) return this.array(")");
    if (this.sees("exit", "die") && this.peek(1).text !== "(") return libraryCall(this.next().text);
    if (this.eat("class")) {
      this.repeat(() => this.eat("{"), "", () => this.next());
      const members = this.repeat(() => this.eat("}"), ";", () => this.expression());
      return classOf(members);
    }
    if (!this.eat("(")) return this.atom();
    if (!CAST.test(this.peek().text) || this.peek(1).text !== ")") return this.parenthesized();
    this.at += 2;
    return this.binary(Infinity);
  }

  /** One that is given by name is taken to stand in its usual place. */
  private argument(): Node {
    if (this.peek().kind === "word" && this.peek(1).text === ":") this.at += 2;
    return this.expression();
  }

  private subscript(object: Node): Node {
    const [key] = this.items("]", () => this.expression());
    if (key) return { type: "member", object, key };
    return this.eat("=") ? { type: "call", callee: member(object, "push"), args: [this.expression()] } : UNKNOWN_NODE;
  }

  private array(close: string): Node {
    const items = this.items(close, (): [key: Node | undefined, value: Node] => {
      const first = this.expression();
      return this.eat("=>") ? [first, this.expression()] : [undefined, first];
    });
    if (items.every(([key]) => !key)) return { type: "list", items: items.map(([, value]) => value) };
    return { type: "record", entries: items.map(([key, value], index) => [key ?? literal(index), value]) };
  }

  /** A function, after its `function` or `fn`. */
  private definition(): Node {
    const target = this.sees("(") ? undefined : this.atom();
    this.eat("(");
    const parameters = this.items(")", () => {
      // Its type.
      while (!this.closes && !this.sees("&", "...") && this.peek().text[0] !== "$") this.at++;
      return this.expression();
    });
    // `use (...)` and the type of its result.
    this.repeat(() => this.sees("{", "=>", ";"), "", () => this.eat("use") ? this.condition() : this.next());
    const body = this.eat("=>") ? this.expression() : block(this.body(), literal(null));
    const value: Node = { type: "function", parameters, body };
    return target ? { type: "assign", target, value } : value;
  }
}
