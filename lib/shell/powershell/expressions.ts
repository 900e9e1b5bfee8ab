import { block, libraryCall, literal, nested, type Node, operation } from "../inline/tree.ts";
import { Reader } from "./reader.ts";

/** Binary operators, from the loosest to the tightest. */
const LEVELS = [
  /-(and|or|xor)\b|\?\?(?!=)/iy,
  /-([ci]?(eq|ne|[gl][te]|(not)?(like|match|contains|in)|replace|split)|join|is|isnot|as|band|bor|bxor|shl|shr)\b/iy,
  /[+-](?![=a-z])/iy,
  /[*/%](?![=>])/y,
  /-f\b/iy,
  /\.\./y,
];

/** The middle layer of the parser: expressions. Operators become calls of library functions with their names. */
export abstract class ExpressionReader extends Reader {
  /** A statement whose output is its value. */
  protected abstract statementValue(): Node;
  /** A script block, after its `{`. */
  protected abstract scriptBlock(): Node;

  /** Among a method's arguments a comma parts them, and makes no list. */
  protected expression(makesLists = true): Node {
    const test = this.binary(0, makesLists);
    if (!this.eat(/\?(?=\s)/y)) return test;
    const then = nested(() => this.expression(makesLists));
    this.expect(/:/y, '":"');
    return { type: "if", test: libraryCall("truth", test), then, otherwise: nested(() => this.expression(makesLists)) };
  }

  private binary(level: number, makesLists: boolean): Node {
    if (level === LEVELS.length) return makesLists ? this.list(() => this.unary()) : this.unary();
    let left = this.binary(level + 1, makesLists);
    for (let match; (match = this.eat(LEVELS[level]));) {
      const operator = match[0].toLowerCase(), right = this.binary(level + 1, makesLists);
      if (operator === "??") left = operation("??", left, right);
      else if (level === 0) {
        left = operation(operator === "-and" ? "and" : "or", libraryCall("truth", left), libraryCall("truth", right));
      } else left = libraryCall("operator", literal(operator), left, right);
    }
    return left;
  }

  protected list(read: () => Node): Node {
    const items = [read()];
    while (this.eat(/,/y)) items.push(read());
    return items.length > 1 ? { type: "list", items } : items[0];
  }

  private unary(): Node {
    return nested(() => {
      this.skip(true);
      if (this.take(/-not\b|!/iy)) return operation("!", libraryCall("truth", this.unary()));
      if (this.take(/,/y)) return { type: "list", items: [this.unary()] };
      if (this.take(/-join\b/iy)) return libraryCall("operator", literal("-join"), this.unary(), literal(""));
      if (this.take(/-(split|bnot)\b|\+\+|--/iy)) return libraryCall("opaque", this.unary());
      if (this.take(/-/y)) return operation("-", literal(0), this.unary());
      const type = this.type();
      if (type === undefined) {
        return this.counted(this.postfix(this.primary() ?? this.fail("an expression is missing")));
      }
      if (!this.sees(/[$('"@[\d{]/y)) return this.postfix({ type: "module", name: type });
      const value = this.unary();
      if (type === "void") return block(value, literal(null));
      return /^io\.\w+info$/.test(type) ? libraryCall("item", value) : value;
    });
  }

  private counted(target: Node): Node {
    const step = this.eat(/(\+\+|--)(?![\w$])/y)?.[0][0];
    return step ? block({ type: "assign", target, value: operation(step, target, literal(1)) }, literal(null)) : target;
  }

  /** A type or an attribute in brackets, by its lower-case name. */
  protected type(): string | undefined {
    if (!this.take(/\[/y)) return undefined;
    const start = this.at;
    this.skipBrackets("[", "]");
    return this.text.slice(start, this.at - 1).trim().toLowerCase().replace(/^system\./, "");
  }

  protected primary(): Node | undefined {
    if (this.take(/@\(/y)) return libraryCall("array", nested(() => this.subexpression()));
    if (this.take(/@\{/y)) return nested(() => this.table());
    if (this.take(/\{/y)) return nested(() => this.scriptBlock());
    if (this.take(/\(/y)) {
      const value = nested(() => this.statementValue());
      this.expect(/\)/y, '")"');
      return value;
    }
    const [, digits, unit] = this.take(/(0x[\da-f]+|\d+(?:\.\d+)?)([kmg]b)?/iy) ?? [];
    if (digits) return literal(Number(digits) * 1024 ** (unit ? "kmg".indexOf(unit[0].toLowerCase()) + 1 : 0));
    return this.string() ?? this.variable();
  }

  protected postfix(start: Node): Node {
    for (let node = start;;) {
      if (this.take(/\[/y)) {
        node = { type: "member", object: node, key: nested(() => this.expression()) };
        this.expect(/\]/y, '"]"');
      } else if (this.take(/(\??\.|::)(\n\s*)?(?=[\w$'"])/y)) {
        const name = this.take(/\w+/y)?.[0].toLowerCase();
        node = {
          type: "member",
          object: node,
          key: name ? literal(name) : this.primary() ?? this.fail("a name is missing"),
        };
        if (this.take(/\(/y)) node = { type: "call", callee: node, args: this.methodArguments() };
        else if (this.take(/\{/y)) node = { type: "call", callee: node, args: [nested(() => this.scriptBlock())] };
      } else return node;
    }
  }

  private methodArguments(): Node[] {
    const args: Node[] = [];
    while (!this.eat(/\)/y, true)) {
      if (args.length) this.expect(/,/y, '")"');
      args.push(nested(() => this.expression(false)));
    }
    return args;
  }

  private table(): Node {
    const entries: [Node, Node][] = [];
    while (!this.eat(/\}/y, true)) {
      if (this.eat(/;/y, true)) continue;
      const name = this.eat(/[\w-]+/y, true)?.[0].toLowerCase();
      const key = name ? literal(name) : this.unary();
      this.expect(/=/y, '"="');
      entries.push([key, this.statementValue()]);
    }
    return { type: "record", entries };
  }
}
