import {
  block,
  firstRound,
  ifChain,
  libraryCall,
  literal,
  nested,
  type Node,
  operation,
  perhaps,
  UNKNOWN_NODE,
} from "../inline/tree.ts";
import { PipelineReader } from "./pipelines.ts";

const KEYWORD =
  /(if|foreach|for|while|switch)(?=\s*[(]|\s+-)|(do|try|trap|begin|process|end)(?=\s*\{)|(function|filter|class|enum|using)(?=\s)|(return|break|continue|exit|throw)(?![\w.-])/iy;

/**
 * Reads a script into the tree that the evaluator runs, as a function of the script's parameters. Throws a
 * PowerShellSyntaxError or a LimitError.
 */
export function parsePowerShell(text: string): Node {
  return new Parser(text).script();
}

const deferred = (body: Node): Node => ({ type: "function", parameters: [], body });

class Parser extends PipelineReader {
  script(): Node {
    return { type: "function", parameters: this.paramBlock(), body: this.statements(/$/y) };
  }

  private statements(close: RegExp): Node {
    const items: Node[] = [];
    for (;;) {
      while (this.eat(/;/y, true));
      if (this.eat(close, true)) return { type: "block", items };
      if (this.sees(/$|[)}]/y, true)) this.fail("the brackets do not match");
      this.maskEarlier();
      items.push(nested(() => this.statement()));
    }
  }

  protected subexpression(): Node {
    return libraryCall("collect", deferred(this.statements(/\)/y)));
  }

  protected statementValue(): Node {
    return this.sees(KEYWORD, true) ? libraryCall("collect", deferred(this.statement())) : this.chain(false);
  }

  protected scriptBlock(): Node {
    return { type: "function", parameters: this.paramBlock(), body: this.statements(/\}/y) };
  }

  private body(): Node {
    this.expect(/\{/y, '"{"');
    return this.statements(/\}/y);
  }

  private condition(): Node {
    this.expect(/\(/y, '"("');
    const test = this.chain(false);
    this.expect(/\)/y, '")"');
    return test;
  }

  private statement(): Node {
    this.eat(/:\w+/y, true);
    const keyword = this.eat(KEYWORD, true)?.[0].toLowerCase();
    switch (keyword) {
      case undefined:
        return this.chain(true);
      case "if":
        return this.branches();
      case "foreach": {
        this.expect(/\(\s*/y, '"("');
        const target = this.variable() ?? this.fail("a variable is missing");
        this.expect(/in\b/iy, '"in"');
        const source = libraryCall("array", this.chain(false));
        this.expect(/\)/y, '")"');
        return { type: "each", target, source, body: this.body() };
      }
      case "for":
        return this.counting();
      case "while":
        return { type: "while", test: libraryCall("truth", this.condition()), body: this.body() };
      case "do": {
        const body = this.body(), until = this.expect(/while|until/iy, '"while"')[0].toLowerCase() === "until";
        const test = libraryCall("truth", this.condition());
        return block(firstRound(body), { type: "while", test: until ? operation("!", test) : test, body });
      }
      case "switch":
        return this.cases();
      case "try":
        return this.attempt();
      case "trap":
        return perhaps(this.body());
      case "begin":
      case "end":
        return this.body();
      case "process":
        return libraryCall("process", { type: "name", name: "$input" }, deferred(this.body()));
      case "function":
      case "filter":
        return this.definition();
      case "class":
      case "enum":
      case "using":
        return this.declaration(keyword === "using");
      case "break":
      case "continue":
        this.eat(/\w+/y);
        return { type: "jump", kind: keyword };
      default: {
        const value = this.sees(/[\n;})]|$/y) ? block() : this.chain(keyword === "return");
        return block(value, { type: "jump", kind: keyword === "return" ? "return" : "exit" });
      }
    }
  }

  private branches(): Node {
    const arms: [Node, Node][] = [];
    do arms.push([libraryCall("truth", this.condition()), this.body()]); while (this.eat(/elseif\b/iy, true));
    return ifChain(arms, this.eat(/else\b/iy, true) ? this.body() : block());
  }

  private counting(): Node {
    this.expect(/\(/y, '"("');
    const [first, test, step] = [/;/y, /;/y, /\)/y].map((close) => {
      const part = this.sees(close, true) ? literal(true) : this.chain(false);
      this.expect(close, "a part of the loop");
      return part;
    });
    return block(first, { type: "while", test: libraryCall("truth", test), step, body: this.body() });
  }

  private cases(): Node {
    let operator = "-eq", isFile = false;
    for (let flag; (flag = this.eat(/-(\w)\w*/y)?.[1].toLowerCase());) {
      operator = { w: "-like", r: "-match" }[flag] ?? operator;
      isFile ||= flag === "f";
    }
    const values = isFile ? block(this.word(), UNKNOWN_NODE) : this.condition();
    const topic: Node = { type: "name", name: "$_" }, arms: Node[] = [];
    let matched = literal(false), fallback = block();
    this.expect(/\{/y, '"{"');
    while (!this.eat(/\}/y, true)) {
      if (this.eat(/;/y, true)) continue;
      if (this.eat(/default(?=\s*\{)/iy, true)) fallback = this.body();
      else {
        const label = this.word();
        const test = label.type === "function"
          ? UNKNOWN_NODE
          : libraryCall("operator", literal(operator), topic, label);
        matched = operation("or", matched, test);
        arms.push({ type: "if", test, then: this.body() });
      }
    }
    return libraryCall(
      "process",
      values,
      deferred(block(...arms, ifChain([[operation("!", matched), fallback]], block()))),
    );
  }

  private attempt(): Node {
    const body = this.body(), handlers: Node[] = [];
    while (this.eat(/catch\b[^{]*/iy, true)) handlers.push(this.body());
    return { type: "try", body, handlers, cleanup: this.eat(/finally\b/iy, true) ? this.body() : undefined };
  }

  private definition(): Node {
    const name = this.expect(/[^\s({]+/y, "a name")[0], outer = this.inFunction;
    const listed = this.eat(/\(/y, true) ? this.parameters() : [];
    this.expect(/\{/y, '"{"');
    this.inFunction = true;
    const parameters = [...listed, ...this.paramBlock()], body = this.statements(/\}/y);
    this.inFunction = outer;
    return libraryCall("define", literal(name), { type: "function", parameters, body });
  }

  /** Types are passed over. */
  private declaration(isLine: boolean): Node {
    this.take(isLine ? /[^\n;]*/y : /[^{]*\{/y);
    if (!isLine) this.skipBrackets("{", "}");
    return block();
  }

  private paramBlock(): Node[] {
    const start = this.at;
    this.skipTypes();
    if (this.take(/param\s*\(/iy)) return this.parameters();
    this.at = start;
    return [];
  }

  private skipTypes(): void {
    do this.skip(true); while (this.type() !== undefined);
  }

  private parameters(): Node[] {
    const parameters: Node[] = [];
    while (!this.eat(/\)/y, true)) {
      this.eat(/,/y, true);
      this.skipTypes();
      const target = this.variable() ?? this.fail("a parameter is missing");
      parameters.push({ type: "assign", target, value: this.eat(/=/y) ? this.expression(false) : literal(null) });
    }
    return parameters;
  }
}
