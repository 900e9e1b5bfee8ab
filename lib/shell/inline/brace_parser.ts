import { Parser } from "./parser.ts";
import { block, literal, type Node, operation, perhaps, UNKNOWN_NODE } from "./tree.ts";

/** The statements that JavaScript and PHP both took from C. */
export abstract class BraceParser extends Parser {
  /** A loop, after its `for`. */
  protected abstract loop(): Node;

  protected statement(): Node {
    if (this.eat("{")) return this.statements(() => this.eat("}"));
    if (this.eat("if")) return this.branches();
    if (this.eat("for")) return this.loop();
    if (this.eat("while")) return { type: "while", test: this.condition(), body: this.body() };
    if (this.eat("switch")) return block(this.condition(), { type: "while", test: UNKNOWN_NODE, body: this.cases() });
    if (this.eat("try")) return this.attempt();
    if (this.eat("do")) return this.body();
    if (this.sees("return", "break", "continue", "throw")) return this.jump(() => this.expression());
    return this.expression();
  }

  /** Functions can be called above their declaration. */
  protected override statements(done: () => boolean): Node {
    const items = this.repeat(done, ";", () => this.statement());
    const isFunction = (node: Node) => node.type === "assign" && node.value.type === "function";
    return { type: "block", items: [...items.filter(isFunction), ...items] };
  }

  protected body(): Node {
    const start = this.at;
    const body = this.sees(";") ? block() : this.repeat(() => this.at > start, "", () => this.statement())[0];
    this.eat(";");
    return body ?? block();
  }

  protected condition(): Node {
    return this.eat("(") ? this.parenthesized() : UNKNOWN_NODE;
  }

  protected parenthesized(): Node {
    return { type: "block", items: this.items(")", () => this.expression()) };
  }

  /** The rest of `for (first; test; step)`. */
  protected countingLoop(first: Node): Node {
    this.eat(";");
    const test = this.expression();
    this.eat(";");
    return block(first, { type: "while", test, step: this.parenthesized(), body: this.body() });
  }

  /** `++` or `--`, before or after its target. */
  protected counted(operator: string, target: Node): Node {
    return { type: "assign", target, value: operation(operator[0], target, literal(1)) };
  }

  private branches(): Node {
    const arms: [Node, Node][] = [];
    do arms.push([this.condition(), this.body()]); while (this.eatElseIf());
    const last = this.eat("else") ? this.body() : literal(null);
    return arms.reduceRight((otherwise, [test, then]) => ({ type: "if", test, then, otherwise }), last);
  }

  private eatElseIf(): boolean {
    if (this.sees("else") && this.peek(1).text === "if") return this.eat("else") && this.eat("if");
    return this.eat("elseif");
  }

  private cases(): Node {
    this.eat("{");
    const arms = this.repeat(() => this.eat("}"), "", () => {
      this.items(":", () => this.next());
      return perhaps(this.statements(() => this.sees("case", "default", "}")));
    });
    return { type: "block", items: arms };
  }

  private attempt(): Node {
    const body = this.body(), handlers: Node[] = [];
    while (this.eat("catch")) {
      this.condition();
      handlers.push(this.body());
    }
    return { type: "try", body, handlers, cleanup: this.eat("finally") ? this.body() : undefined };
  }
}
