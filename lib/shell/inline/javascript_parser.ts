import { BraceParser } from "./brace_parser.ts";
import { precedence } from "./parser.ts";
import { type Lexicon, Scanner } from "./tokens.ts";
import { block, libraryCall, literal, member, type Node, operation, UNKNOWN_NODE } from "./tree.ts";

const CONSTANTS = new Map([["true", true], ["false", false], ["null", null], ["undefined", null]]);
const OPERATORS = precedence(
  "?? ||",
  "&&",
  "| ^ &",
  "== != === !==",
  "< > <= >= in instanceof",
  "<< >>",
  "+ -",
  "* / % **",
);
const MODIFIERS = ["async", "static", "get", "set", "*", "private", "public", "readonly"];

const LEXICON: Lexicon = {
  comment: /\/\/.*|#!.*|\/\*[^]*?(\*\/|$)/y,
  word: /[\p{L}_$#][\p{L}\d_$]*/uy,
  quoted(scanner) {
    const quote = scanner.take(scanner.expectsOperand ? /['"`/]/y : /['"`]/y)?.[0];
    if (!quote) return undefined;
    if (quote === "/") return scanner.regex("/");
    const hole = () => scanner.take(/\$\{/y) ? new JavaScriptParser(scanner.tokens(true)).program() : undefined;
    return scanner.string(quote, "all", quote === "`" ? hole : undefined);
  },
};

/** Reads JavaScript or TypeScript source. Throws only a LimitError. */
export function parseJavaScript(code: string): Node {
  return new JavaScriptParser(new Scanner(code, LEXICON).tokens()).program();
}

class JavaScriptParser extends BraceParser {
  protected readonly operators = OPERATORS;

  protected override statement(): Node {
    if (this.eat("export")) this.eat("default");
    if (this.sees("const", "let", "var", "using")) return this.declarations();
    if (this.sees("import") && !["(", "."].includes(this.peek(1).text)) return this.imports();
    return super.statement();
  }

  private declarations(): Node {
    const items: Node[] = [];
    do {
      this.at++;
      const target = this.primary();
      if (this.eat(":")) this.skipType();
      items.push({ type: "assign", target, value: this.eat("=") ? this.expression() : literal(null), declares: true });
    } while (this.sees(","));
    return items.length === 1 ? items[0] : { type: "block", items };
  }

  protected loop(): Node {
    this.eat("await");
    this.eat("(");
    const first = this.sees("const", "let", "var", ";") || this.peek(1).text === "="
      ? this.statement()
      : this.primary();
    if (this.eat("of", "in")) {
      const source = this.peek(-1).text === "of"
        ? this.parenthesized()
        : libraryCall("Object.keys", this.parenthesized());
      return { type: "each", target: first.type === "assign" ? first.target : first, source, body: this.body() };
    }
    return this.countingLoop(first);
  }

  private imports(): Node {
    this.at++;
    const targets = this.repeat(() => this.eat("from") || this.peek().kind === "value", ",", () => {
      if (this.eat("*")) this.eat("as");
      return this.primary();
    });
    const value = libraryCall("require", this.atom());
    return block(value, ...targets.map((target): Node => ({ type: "assign", target, value, declares: true })));
  }

  private skipType(): void {
    for (let open = 0, first = true; this.peek().kind !== "end"; this.at++, first = false) {
      const { text } = this.peek();
      if (open <= 0 && (this.closes || this.sees("=", "=>") || (!first && (this.startsLine || text === "{")))) return;
      if (/^[<([{]$/.test(text)) open++;
      else if (/^(>+|[)\]}])$/.test(text)) open -= text.length;
    }
  }

  private parameters(): Node[] {
    return this.items(")", () => {
      const target = this.eat("...") ? { type: "spread" as const, value: this.primary() } : this.expression();
      if (this.eat(":")) this.skipType();
      return this.assignment(target);
    });
  }

  private method(): Node {
    this.repeat(() => this.eat("("), "", () => this.next());
    const parameters = this.parameters();
    if (this.eat(":")) this.skipType();
    return { type: "function", parameters, body: block(this.body(), literal(null)) };
  }

  private arrow(parameters: Node[]): Node {
    return {
      type: "function",
      parameters,
      body: this.sees("{") ? block(this.body(), literal(null)) : this.expression(),
    };
  }

  protected operand(): Node {
    if (this.eat("await", "void", "new", "yield", "+")) return this.binary(Infinity);
    if (this.eat("!", "typeof", "delete", "~")) return operation(this.peek(-1).text, this.binary(Infinity));
    if (this.eat("-")) return operation("-", literal(0), this.binary(Infinity));
    if (this.eat("...")) return { type: "spread", value: this.expression() };
    if (this.eat("++", "--")) return this.counted(this.peek(-1).text, this.binary(Infinity));
    if (this.sees("async") && (this.peek(1).kind === "word" || this.peek(1).text === "(")) this.at++;
    let node = this.primary();
    for (;;) {
      if (this.eat(".", "?.")) node = this.sees("(", "[") ? node : member(node, this.next().text);
      else if (this.eat("=>")) return this.arrow([node]);
      else if (this.startsLine) return node;
      else if (this.eat("(")) node = { type: "call", callee: node, args: this.items(")", () => this.expression()) };
      else if (this.eat("[")) node = { type: "member", object: node, key: this.key() };
      else if (this.eat("++", "--")) node = this.counted(this.peek(-1).text, node);
      else if (this.eat("as", "satisfies")) this.skipType();
      else if (this.peek().node && !this.peek().spaced) node = { type: "call", callee: node, args: [this.atom()] };
      else if (!this.eat("!")) return node;
    }
  }

  /** After a `[`. */
  private key(): Node {
    return { type: "block", items: this.items("]", () => this.expression()) };
  }

  private primary(): Node {
    if (CONSTANTS.has(this.peek().text)) return literal(CONSTANTS.get(this.next().text) ?? null);
    if (this.eat("[")) return { type: "list", items: this.items("]", () => this.expression()) };
    if (this.eat("{")) return { type: "record", entries: this.items("}", () => this.property()) };
    if (this.eat("function")) {
      this.eat("*");
      if (this.sees("(")) return this.method();
      return { type: "assign", target: this.atom(), value: this.method(), declares: true };
    }
    if (this.eat("class")) {
      this.repeat(() => this.eat("{"), "", () => this.next());
      return BraceParser.calledOnce(this.repeat(() => this.eat("}"), ";", () => this.property()[1]));
    }
    if (!this.eat("(")) return this.atom();
    const items = this.parameters();
    if (this.sees(":") && this.peek(2).text === "=>") this.at += 2;
    return this.eat("=>") ? this.arrow(items) : { type: "block", items };
  }

  private property(): [Node, Node] {
    if (this.eat("...")) return [{ type: "spread", value: UNKNOWN_NODE }, this.expression()];
    while (this.sees(...MODIFIERS) && this.peek(1).kind === "word") this.at++;
    const token = this.next();
    const key = token.text === "[" ? this.key() : token.node ?? literal(token.text);
    if (this.sees("(")) return [key, this.method()];
    return [key, this.eat(":", "as") ? this.expression() : this.assignment({ type: "name", name: token.text })];
  }
}
