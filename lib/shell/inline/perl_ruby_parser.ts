import { Parser, precedence } from "./parser.ts";
import { type Lexicon, Scanner, type Token } from "./tokens.ts";
import { block, libraryCall, literal, member, nested, type Node, operation, perhaps, UNKNOWN_NODE } from "./tree.ts";

const OPERATORS = precedence("|| //", "&&", "== != eq ne", "< > <= >=", "..", "<<", "+ - .", "* / %", "=~ !~");
const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}", "<": ">" };
const KEYWORDS = "if unless while until for foreach and or do end then else eq ne".split(" ");
const TOPIC: Node = { type: "name", name: "$_" };

const closer = (open: string) => CLOSERS[open] ?? open;

function interpolated(scanner: Scanner, open: string, isPerl: boolean): Node {
  return scanner.string(closer(open), "all", () => {
    if (!isPerl) return scanner.take(/#\{/y) ? new PerlRubyParser(scanner.tokens(true), false).program() : undefined;
    const [, braced, plain, key] = scanner.take(/\$(?:\{(\w+)\}|(\w+)(?:[{[]['"]?(\w+)['"]?[}\]])?)/y) ?? [];
    if (!(braced ?? plain)) return undefined;
    const variable: Node = { type: "name", name: `$${braced ?? plain}` };
    return key ? member(variable, key) : variable;
  });
}

function quoted(scanner: Scanner, isPerl: boolean): Node | undefined {
  const special = isPerl ? /(qq|qw|qx|q|m|s|tr|y)([^\w\s,;=)])/y : /%([wqQx])([^\w\s])/y;
  const [, kind = "", open] = scanner.take(special) ??
    scanner.take(scanner.expectsOperand ? /()(["'`/])/y : /()(["'`])/y) ?? [];
  if (!open) return unquoted(scanner, isPerl);
  if (kind === "m" || (!kind && open === "/")) return scanner.regex(closer(open));
  if (kind === "s" || kind === "tr" || kind === "y") {
    scanner.string(closer(open), "none");
    const put = interpolated(scanner, open in CLOSERS ? scanner.take(/\s*(.)/y)?.[1] ?? open : open, true);
    scanner.take(/[a-z]*/y);
    return libraryCall("substitute", put);
  }
  if (kind.endsWith("x") || (!kind && open === "`")) {
    return libraryCall("readpipe", interpolated(scanner, open, isPerl));
  }
  if (kind === "qq" || kind === "Q" || (!kind && open === '"')) return interpolated(scanner, open, isPerl);
  const text = scanner.string(closer(open), "quotes");
  return kind.endsWith("w") ? { type: "call", callee: member(text, "split"), args: [] } : text;
}

/** Perl's `<HANDLE>`, `<*.log>` and file tests, and Ruby's symbols. */
function unquoted(scanner: Scanner, isPerl: boolean): Node | undefined {
  if (!isPerl) return scanner.take(/(?<![:\w]):\w+/y) ? UNKNOWN_NODE : undefined;
  const [, inner] = scanner.expectsOperand && scanner.take(/<([^<>\s]{0,200})>/y) || [];
  if (inner === undefined) return undefined;
  return /^\$?\w*$/.test(inner)
    ? libraryCall("readline", { type: "name", name: inner || "ARGF" })
    : libraryCall("glob", literal(inner));
}

/** Reads Perl or Ruby, which look alike in one-liners. Throws only a LimitError. */
export function parsePerlOrRuby(code: string, isPerl: boolean): Node {
  const lexicon: Lexicon = {
    comment: /#.*/y,
    word: isPerl ? /[$@%]?[A-Za-z_](?:\w|::)*|\$[^\s{]/y : /[$@]?[A-Za-z_]\w*(?:[?!](?!=))?|\$\S/y,
    quoted: (scanner) => quoted(scanner, isPerl),
  };
  return new PerlRubyParser(new Scanner(code, lexicon).tokens(), isPerl).program();
}

class PerlRubyParser extends Parser {
  protected readonly operators = OPERATORS;

  constructor(tokens: Token[], private readonly isPerl: boolean) {
    super(tokens);
  }

  protected statement(): Node {
    if (this.eat("use", "require")) {
      return block(...this.repeat(() => this.closes || this.startsLine, "", () => (this.next(), UNKNOWN_NODE)));
    }
    if (!this.isPerl && this.eat("include")) return { type: "importAll", name: this.next().text };
    if (this.eat("BEGIN", "END", "begin", "else")) return perhaps(this.body());
    if (this.eat("if", "unless", "elsif", "while", "until")) return block(this.logical(), perhaps(this.body()));
    if (this.isPerl && this.eat("for", "foreach")) {
      const target = this.sees("(") ? TOPIC : (this.eat("my"), this.atom());
      return { type: "each", target, source: libraryCall("list", this.primary()), body: this.body() };
    }
    const node = this.logical();
    if (this.startsLine && !this.isPerl) return node;
    if (this.eat("for", "foreach")) {
      return { type: "each", target: TOPIC, source: libraryCall("list", ...this.bareArguments()), body: node };
    }
    if (this.eat("if")) return { type: "if", test: this.logical(), then: node };
    return this.eat("unless", "while", "until") ? block(this.logical(), perhaps(node)) : node;
  }

  private body(): Node {
    const close = this.eat("{") ? "}" : (this.eat("do", "then"), "end");
    return this.statements(() => this.eat(close));
  }

  private logical(): Node {
    let node = this.expression();
    while (this.eat("and", "or")) node = operation(this.peek(-1).text, node, this.expression());
    return node;
  }

  protected override binary(above = 0): Node {
    const node = super.binary(above);
    // `$text =~ s/a/b/` changes the variable.
    const [target, change] = node.type === "operator" && node.operator === "=~" ? node.operands : [];
    if (change?.type === "call") {
      return { type: "assign", target, value: { ...change, args: [...change.args, target] } };
    }
    return node;
  }

  protected operand(): Node {
    this.eat("my", "our", "local", "\\", "&");
    if (this.eat("!", "not")) return operation("!", this.binary(Infinity));
    if (!this.isPerl && this.eat("*")) return { type: "spread", value: this.binary(Infinity) };
    if (this.isPerl && this.sees("-") && /^[a-zA-Z]$/.test(this.peek(1).text)) {
      this.at++;
      return libraryCall(`-${this.next().text}`, this.startsArgument ? this.binary(Infinity) : TOPIC);
    }
    let node = this.primary();
    for (;;) {
      if (this.eat("->", "::") || (!this.isPerl && this.eat("."))) {
        node = this.sees("{", "[") ? node : this.called(member(node, this.next().text), true);
      } else if (!this.peek().spaced && this.sees("[", "{") && (this.isPerl || this.sees("["))) {
        const isDir = node.type === "name" && node.name === "Dir", isHash = this.next().text === "{";
        const [key = UNKNOWN_NODE] = this.items(
          isHash ? "}" : "]",
          () => isHash && /^\w/.test(this.peek().text) ? literal(this.next().text) : this.expression(),
        );
        node = isDir ? libraryCall("Dir.glob", key) : { type: "member", object: node, key };
      } else return node;
    }
  }

  private primary(): Node {
    if (this.eat("(", "[")) {
      const isList = this.peek(-1).text === "[", items = this.items(isList ? "]" : ")", () => this.logical());
      return items.length === 1 && !isList ? items[0] : { type: "list", items };
    }
    if (this.sees("{")) return { type: "function", parameters: [], body: this.body() };
    const node = this.atom();
    if (node.type !== "name" || /^[$@%]/.test(node.name)) return node;
    // A Perl function alone works on `$_`; a Ruby name alone is a variable.
    return /^[A-Z]/.test(node.name) && !this.sees("(") ? node : this.called(node, this.isPerl);
  }

  private get startsArgument(): boolean {
    const { kind, spaced } = this.peek();
    if (this.sees(...KEYWORDS) || (this.startsLine && !this.isPerl)) return false;
    return kind === "word" || kind === "value" ||
      (this.isPerl ? this.sees("{", "(") : this.sees("[") && Boolean(spaced));
  }

  private argument(): Node {
    const node = this.expression();
    if (!this.eat(":", "=>")) return node;
    const key = node.type === "call" ? node.callee : node;
    return { type: "record", entries: [[key.type === "name" ? literal(key.name) : key, this.expression()]] };
  }

  private bareArguments(): Node[] {
    const args: Node[] = [];
    // Perl's `print HANDLE "text"` has no comma.
    do args.push(nested(() => this.argument())); while (
      this.eat(",") || (this.isPerl && args.length === 1 && this.startsArgument)
    );
    return args;
  }

  private called(callee: Node, evenAlone: boolean): Node {
    const args = this.eat("(")
      ? this.items(")", () => this.argument())
      : this.startsArgument
      ? this.bareArguments()
      : undefined;
    const blocks = !this.isPerl && this.sees("{", "do") ? [this.rubyBlock()] : [];
    if (!args && !blocks.length && !evenAlone && !(callee.type === "name" && callee.name === "print")) return callee;
    const given = [...args ?? [], ...blocks];
    return { type: "call", callee, args: given.length || callee.type === "member" ? given : [TOPIC] };
  }

  private rubyBlock(): Node {
    const close = this.next().text === "{" ? "}" : "end";
    const parameters = this.eat("|") ? this.items("|", () => this.atom()) : [];
    return { type: "function", parameters, body: this.statements(() => this.eat(close)) };
  }
}
