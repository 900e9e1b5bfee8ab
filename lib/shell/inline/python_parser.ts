import { Parser, precedence } from "./parser.ts";
import { type Lexicon, Scanner, type Token } from "./tokens.ts";
import { block, libraryCall, literal, member, nested, type Node, operation, perhaps, UNKNOWN_NODE } from "./tree.ts";

const CONSTANTS = new Map([["True", true], ["False", false], ["None", null]]);
const PAIRS = new Map([["not in", "!in"], ["is not", "!="]]);
const OPERATORS = precedence("or", "and", "== != < > <= >= in !in is", "| ^ &", "<< >>", "+ -", "* / // % @", "**");

const LEXICON: Lexicon = {
  comment: /#.*/y,
  word: /[\p{L}_][\p{L}\d_]*/uy,
  quoted(scanner) {
    const [, prefix, quote] = scanner.take(/([rbfu]{0,2})('''|"""|'|")/iy) ?? [];
    if (!quote) return undefined;
    return scanner.string(
      quote,
      /r/i.test(prefix) ? "none" : "known",
      /f/i.test(prefix) ? () => hole(scanner) : undefined,
    );
  },
};

function hole(scanner: Scanner): Node | undefined {
  const doubled = scanner.take(/\{\{|\}\}/y);
  if (doubled) return literal(doubled[0][0]);
  if (!scanner.take(/\{/y)) return undefined;
  const start = scanner.at;
  // A format such as `:#x` or `:'^9` is not code, so a plain field is cut out before it is tokenized.
  const plain = scanner.take(/([\w.]+)(?:![rsa])?(?::([^{}]*))?\}/y);
  const tokens = plain ? new Scanner(plain[1], LEXICON).tokens() : scanner.tokens(true);
  const value = new PythonParser(tokens).field();
  const format = plain?.[2] ??
    /:([\w.<>]*)\}$/.exec(scanner.text.slice(Math.max(start, scanner.at - 12), scanner.at))?.[1];
  return format ? libraryCall("format", value, literal(format)) : value;
}

/** Reads Python source. Throws only a LimitError. */
export function parsePython(code: string): Node {
  return new PythonParser(joinOperators(joinBrackets(new Scanner(code, LEXICON).tokens()))).program();
}

/** A line break inside brackets starts no new line. */
function joinBrackets(tokens: Token[]): Token[] {
  let open = 0;
  for (const token of tokens) {
    if (open > 0) token.indent = undefined;
    if (token.kind === "mark") open += Number("([{".includes(token.text)) - Number(")]}".includes(token.text));
  }
  return tokens;
}

/** `not in` and `is not` are one operator each. */
function joinOperators(tokens: Token[]): Token[] {
  const pairAt = (index: number) => PAIRS.get(`${tokens[index]?.text} ${tokens[index + 1]?.text}`);
  return tokens.flatMap((token, index) => pairAt(index - 1) ? [] : [{ ...token, text: pairAt(index) ?? token.text }]);
}

class PythonParser extends Parser {
  protected readonly operators = OPERATORS;
  private indent = 0;

  field(): Node {
    return this.expression();
  }

  protected override get continues(): boolean {
    return !this.startsLine;
  }

  protected statement(): Node {
    const indent = this.indent = this.peek().indent ?? this.indent;
    this.eat("async");
    if (this.eat("if")) return this.branches(indent);
    if (this.eat("while")) return { type: "while", test: this.expression(), body: this.suite(indent) };
    if (this.eat("for")) return { type: "each", target: this.target(), source: this.tuple(), body: this.suite(indent) };
    if (this.eat("try")) return this.attempt(indent);
    if (this.eat("with")) {
      return block(...this.repeat(() => this.sees(":"), ",", () => this.alias()), this.suite(indent));
    }
    if (this.eat("def")) return this.definition(indent);
    if (this.eat("class")) return this.classBody(indent);
    if (this.eat("else")) return perhaps(this.suite(indent));
    if (this.eat("global", "nonlocal")) return this.share();
    if (this.eat("import")) return this.imports();
    if (this.eat("from")) return this.imports(this.dotted());
    if (this.sees("case") && this.peek(1).text !== "=") return perhaps(this.suite(indent));
    if (this.sees("return", "break", "continue", "raise")) return this.jump(() => this.tuple());
    if (this.eat("del")) return operation("delete", this.expression());
    this.eat("assert");
    return this.assignments();
  }

  private assignments(): Node {
    const target = this.tuple();
    if (target.type === "name" && this.eat(":") && !this.startsLine) this.conditional();
    return this.assignment(target, () => nested(() => this.assignments()));
  }

  private tuple(read: () => Node = () => this.conditional()): Node {
    const items = [read()];
    if (!this.sees(",")) return items[0];
    while (this.eat(",") && !this.closes && !this.startsLine && !this.sees("=", "in")) items.push(read());
    return { type: "list", items };
  }

  private target(): Node {
    const target = this.tuple(() => this.binary(OPERATORS.get("in")));
    this.eat("in");
    return target;
  }

  private alias(): Node {
    const value = this.expression();
    return this.eat("as") ? { type: "assign", target: this.operand(), value } : value;
  }

  private suite(indent: number): Node {
    this.repeat(() => this.eat(":"), "", () => this.expression());
    if (!this.startsLine) return this.statements(() => this.startsLine);
    return this.statements(() => (this.peek().indent ?? Infinity) <= indent);
  }

  private clause(word: string, indent: number): boolean {
    return this.peek().indent === indent && this.eat(word);
  }

  private branches(indent: number): Node {
    const arms: [Node, Node][] = [];
    do arms.push([this.expression(), this.suite(indent)]); while (this.clause("elif", indent));
    const last = this.clause("else", indent) ? this.suite(indent) : block();
    return arms.reduceRight((otherwise, [test, then]) => ({ type: "if", test, then, otherwise }), last);
  }

  private attempt(indent: number): Node {
    const body = this.suite(indent);
    const handlers: Node[] = [];
    while (this.clause("except", indent)) handlers.push(this.suite(indent));
    const otherwise = this.clause("else", indent) ? this.suite(indent) : block();
    const cleanup = this.clause("finally", indent) ? this.suite(indent) : undefined;
    return { type: "try", body: block(body, otherwise), handlers, cleanup };
  }

  private definition(indent: number): Node {
    const target = this.atom();
    this.eat("(");
    const parameters = this.items(")", () => {
      const name = this.operand();
      if (this.eat(":")) this.conditional();
      return this.assignment(name);
    });
    return {
      type: "assign",
      target,
      value: { type: "function", parameters, body: block(this.suite(indent), literal(null)) },
    };
  }

  private classBody(indent: number): Node {
    const body = this.suite(indent);
    const members = "items" in body ? body.items : [];
    return Parser.calledOnce(members.map((node) => node.type === "assign" ? node.value : node));
  }

  private dotted(): string {
    let name = this.next().text;
    while (this.eat(".")) name += `.${this.next().text}`;
    return name;
  }

  private imports(from?: string): Node {
    this.eat("import");
    const items = this.repeat(() => this.startsLine || this.sees(";"), ",", (): Node => {
      if (this.eat("(", ")")) return UNKNOWN_NODE;
      const name = this.dotted();
      if (name === "*") return { type: "importAll", name: from ?? "" };
      const alias = this.eat("as") ? this.next().text : undefined;
      const bound = alias ?? name.split(".")[0];
      const module = from ? `${from}.${name}` : alias ? name : bound;
      return { type: "assign", target: { type: "name", name: bound }, value: { type: "module", name: module } };
    });
    return { type: "block", items };
  }

  protected override conditional(): Node {
    const then = this.binary();
    if (this.startsLine || !this.eat("if")) return then;
    const test = this.binary();
    return { type: "if", test, then, otherwise: this.eat("else") ? this.expression() : UNKNOWN_NODE };
  }

  protected operand(): Node {
    if (this.eat("not")) return operation("!", this.binary(OPERATORS.get("and")));
    if (this.eat("-")) return operation("-", literal(0), this.binary(Infinity));
    if (this.eat("*", "**")) return { type: "spread", value: this.binary(Infinity) };
    if (this.eat("await", "yield")) return this.binary(Infinity);
    if (this.eat("lambda")) {
      return { type: "function", parameters: this.items(":", () => this.expression()), body: this.expression() };
    }
    let node = this.primary();
    while (!this.startsLine) {
      if (this.eat(".")) node = member(node, this.next().text);
      else if (this.eat("(")) node = this.call(node);
      else if (this.eat("[")) node = this.subscript(node);
      else if (this.peek().node && this.peek(-1).node) node = operation("+", node, this.atom());
      else break;
    }
    return node;
  }

  private primary(): Node {
    if (CONSTANTS.has(this.peek().text)) return literal(CONSTANTS.get(this.next().text) ?? null);
    if (this.eat("{")) return this.braces();
    if (!this.eat("(", "[")) return this.atom();
    const close = this.peek(-1).text === "(" ? ")" : "]";
    const items = this.items(close, () => this.comprehension(this.alias()));
    const isOne = items.length === 1 && this.peek(-2).text !== ",";
    return isOne && (close === ")" || items[0].type === "each") ? items[0] : { type: "list", items };
  }

  private braces(): Node {
    const items = this.items("}", () => {
      const key = this.expression();
      return this.comprehension(this.eat(":") ? operation(":", key, this.expression()) : key);
    });
    const entries = items.flatMap((item): [Node, Node][] => {
      if (item.type === "spread") return [[item, item.value]];
      return item.type === "operator" && item.operator === ":" ? [[item.operands[0], item.operands[1]]] : [];
    });
    if (entries.length === items.length) return { type: "record", entries };
    return items[0].type === "each" ? items[0] : { type: "list", items };
  }

  private comprehension(element: Node): Node {
    const clauses = this.repeat(() => !this.sees("for", "if"), "", () => {
      const target = this.next().text === "for" ? this.target() : undefined;
      return { target, source: this.binary() };
    });
    return clauses.reduceRight((body, { target, source }): Node => {
      if (target) return { type: "each", target, source, body };
      return block({ type: "if", test: operation("!", source), then: { type: "jump", kind: "continue" } }, body);
    }, element);
  }

  private call(callee: Node): Node {
    const named: [string, Node][] = [];
    const args = this.items(")", () => {
      if (this.peek(1).text !== "=") return [this.comprehension(this.expression())];
      const name = this.next().text;
      this.at++;
      named.push([name, this.expression()]);
      return [];
    });
    return { type: "call", callee, args: args.flat(), named };
  }

  private subscript(object: Node): Node {
    const key = this.sees(":") ? literal(0) : this.tuple();
    const isSlice = this.eat(":");
    const rest = this.items("]", () => this.expression());
    if (!isSlice) return { type: "member", object, key };
    return { type: "call", callee: member(object, rest.length > 1 ? "stride" : "slice"), args: [key, ...rest] };
  }
}
