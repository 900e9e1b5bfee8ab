import { Parser } from "./parser.ts";
import { block, hoisted, ifChain, libraryCall, literal, type Node, switchOf, UNKNOWN_NODE } from "./tree.ts";

const ENDS_BODY = "endif endfor endforeach endwhile".split(" ");

/** PHP's statements. `php_parser.ts` adds the expressions. */
export abstract class PhpStatements extends Parser {
  /** Variables that a function shares with the code around it, where it would otherwise have its own. */
  protected readonly shared = new Set<string>();

  protected statement(): Node {
    if (this.eat("{")) return this.statements(() => this.eat("}"));
    if (this.eat("if")) return this.branches();
    if (this.eat("for")) return this.countingLoop();
    if (this.eat("foreach")) return this.eachLoop();
    if (this.eat("while")) return { type: "while", test: this.condition(), body: this.body() };
    if (this.eat("switch")) return switchOf(this.condition(), this.cases());
    if (this.eat("try")) return this.tryStatement();
    if (this.eat("do")) return this.body();
    if (this.sees("return", "break", "continue", "throw")) return this.jump();
    if (this.eat("echo")) {
      const items = this.repeat(() => this.sees(";", "}"), ",", () => this.expression());
      return libraryCall("echo", { type: "template", items });
    }
    if (!this.eat("global")) return this.expression();
    do this.shared.add(this.next().text); while (this.eat(","));
    return block();
  }

  protected override assignment(target: Node): Node {
    const node = super.assignment(target), isShared = target.type === "name" && this.shared.has(target.name);
    return node.type === "assign" && isShared ? { ...node, declares: false } : node;
  }

  protected override statements(done: () => boolean): Node {
    return hoisted(this.repeat(done, ";", () => this.statement()));
  }

  protected body(): Node {
    if (this.eat(":")) return this.statements(() => this.sees("else", "elseif") || this.eat(...ENDS_BODY));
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

  /** `throw` ends the script, unless the error is caught. */
  private jump(): Node {
    const word = this.next().text, kind = word === "return" || word === "break" || word === "continue" ? word : "exit";
    return { type: "jump", kind, value: this.startsLine ? undefined : this.expression() };
  }

  private countingLoop(): Node {
    this.eat("(");
    const first = this.items(";", () => this.expression()), test = this.expression();
    this.eat(";");
    return block(...first, { type: "while", test, step: this.parenthesized(), body: this.body() });
  }

  private eachLoop(): Node {
    this.eat("(");
    const source = libraryCall("entries", this.expression());
    this.eat("as");
    const first = this.operand(), items = this.eat("=>") ? [first, this.operand()] : [UNKNOWN_NODE, first];
    this.eat(")");
    return { type: "each", target: { type: "list", items }, source, body: this.body() };
  }

  private branches(): Node {
    const arms: [Node, Node][] = [];
    do arms.push([this.condition(), this.body()]); while (this.eatElseIf());
    return ifChain(arms, this.eat("else") ? this.body() : literal(null));
  }

  private eatElseIf(): boolean {
    if (this.sees("else") && this.peek(1).text === "if") return this.eat("else") && this.eat("if");
    return this.eat("elseif");
  }

  private cases(): Node[] {
    this.eat("{");
    return this.repeat(() => this.eat("}"), "", () => {
      this.items(":", () => this.next());
      return this.statements(() => this.sees("case", "default", "}"));
    });
  }

  private tryStatement(): Node {
    const body = this.body(), handlers: Node[] = [];
    while (this.eat("catch")) {
      this.condition();
      handlers.push(this.body());
    }
    return { type: "try", body, handlers, cleanup: this.eat("finally") ? this.body() : undefined };
  }
}
