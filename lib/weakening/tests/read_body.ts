// Follows a test's statements in order, and notes each assertion with what could keep it from failing the test.
import { calleeOf, chainOf, type Link } from "../chain.ts";
import type { Language } from "../languages/language.ts";
import type { Node } from "../syntax.ts";
import { canonical } from "../text.ts";
import { type Claim, condition, isConstant, STRENGTH, textOf } from "./claims.ts";
import { marksOfCall, NO_ROWS, rowsOf, type Tables } from "./declarations.ts";
import { claimsOf } from "./matchers.ts";
import type { Assertion, Mark, Obstacles, Unit } from "./outline.ts";

type Body = Pick<Unit, "assertions" | "skips" | "cases">;

/** Go's way to let a test panic and pass. */
const SILENT_RECOVER = /^deferfunc\(\)\{(_=)?recover\(\)\}/;
const FAILS_HERE: Claim = { strength: STRENGTH.truthy, subject: "", expected: "" };

export function readBody(body: Node, language: Language, tables: Tables): Body {
  const reader = new BodyReader(body, language, new Map(tables));
  reader.visit(body, { guards: [] });
  return reader;
}

class BodyReader {
  assertions: Assertion[] = [];
  skips: Mark[] = [];
  cases: string[] = [];
  /** The names assigned since the last statement that could have changed anything. */
  #fresh = new Map<string, Node>();
  /** Calls of `fail` that the condition around them accounts for. */
  #explained = new Set<Node>();
  /** How many functions are open. What a nested one throws is mostly a fake's behaviour, and no assertion. */
  #depth = 0;

  constructor(private body: Node, private language: Language, private values: Tables) {}

  /** Sees through `want = 5` and `want = got`, but not through a variable that the code under test may change. */
  #resolve = (node: Node): Node => {
    const name = node.bare.role === "name" ? node.bare.text : "";
    const value = /^(want|exp)/i.test(name) && isWrittenOut(this.values.get(name))
      ? this.values.get(name)
      : this.#fresh.get(name);
    if (!value) return node;
    const isUsedOnce = () => this.body.text.split(new RegExp(`\\b${name.replaceAll("$", "\\$")}\\b`)).length <= 3;
    if (isConstant(value) && !/^(want|exp)/i.test(name) && !isUsedOnce()) return node;
    return value.bare.role === "name" ? this.#fresh.get(value.bare.text) ?? value : value;
  };

  #add(claims: Claim[], node: Node, at: Obstacles, more: Partial<Assertion> = {}) {
    for (const claim of claims) this.assertions.push({ ...claim, ...at, code: node.text, line: node.line, ...more });
  }

  /** Returns the obstacles for the statements that follow. */
  visit(node: Node, at: Obstacles): Obstacles {
    if (node.type === "DeferStatement" && SILENT_RECOVER.test(canonical(node.text))) {
      this.skips.push({ code: node.text, line: node.line, isConditional: true });
    }
    switch (node.role) {
      case "block":
        return node.children.reduce((before, child) => this.visit(child, before), at);
      case "statement":
        return this.#statement(node, at);
      case "exit":
        this.#visitAll(node.children, at);
        return { ...at, exit: at.exit ?? node.text };
      case "if":
        return this.#if(node, at);
      case "assert":
        if (node.children[1]) this.#add(condition(node.children[1], true, this.#resolve), node, at);
        break;
      case "throw":
        if (node.children[1] && this.language.skipCall?.test(calleeOf(chainOf(node.children[1])))) this.#skip(node, at);
        break;
      case "try":
        this.#try(node, at);
        break;
      case "with": {
        const callees = node.children.map((child) => calleeOf(chainOf(child)));
        const swallower = node.children.find((_, index) => this.language.swallowCall?.test(callees[index]));
        this.#visitAll(node.children.slice(0, -1), at);
        this.#fresh.clear();
        return {
          ...this.visit(node.children.at(-1)!, { ...at, swallowedBy: swallower?.text ?? at.swallowedBy }),
          swallowedBy: at.swallowedBy,
        };
      }
      case "call":
      case "member":
        this.#chain(node, chainOf(node), at);
        break;
      case "assignment":
        this.#assignment(node, at);
        break;
      case "function":
        this.#depth++;
        this.#visitAll(node.children, at);
        this.#depth--;
        break;
      case "loop":
        if (node.children.at(-1)!.children.some(({ text }) => /^break;?$/.test(text))) this.cases.push(NO_ROWS);
        this.cases.push(...rowsOf(node.children.at(-2), this.values));
        this.#fresh.clear();
        this.#visitAll(node.children, at);
        break;
      default:
        this.#visitAll(node.children, at);
    }
    return at;
  }

  #visitAll(nodes: Node[], at: Obstacles) {
    for (const node of nodes) this.visit(node, at);
  }

  #skip(node: Node, at: Obstacles) {
    const isConditional = at.guards.some((guard) => !/^\(?true\)?$/i.test(guard)) || /importorskip/.test(node.text);
    this.skips.push({ code: node.text, line: node.line, isConditional });
  }

  #statement(node: Node, at: Obstacles): Obstacles {
    const [expression] = node.children;
    if (!expression) return at;
    const count = this.assertions.length;
    const isDropped = expression.role === "call" && /^expect\(.*\)\s*\.(rejects|resolves)\b/s.test(node.text);
    const guards = expression.role === "binary" && /^(&&|\|\|)$/.test(expression.children[1]?.text)
      ? [...at.guards, expression.children[0].text]
      : at.guards;
    const after = this.visit(expression, {
      ...at,
      guards,
      swallowedBy: isDropped ? "a missing await" : at.swallowedBy,
    });
    if (this.assertions.slice(count).every(({ isTentative }) => isTentative)) this.#fresh.clear();
    return expression.role === "exit" || expression.role === "if" ? after : at;
  }

  #assignment(node: Node, at: Obstacles) {
    const [name, value] = [node.children.find(({ role }) => role === "name"), node.children.at(-1)!];
    this.#visitAll(node.children, at);
    if (!name || name === value) return;
    const isRepeated = [...this.#fresh.values()].some((other) => textOf(other) === textOf(value));
    if (!/^(want|exp)/i.test(name.text) && !isConstant(value) && !isRepeated) this.#fresh.clear();
    this.values.set(name.text, value);
    if (/^((const|let|var|mut)\s+)*[\w$]+\s*(:[^=]*)?=[^=]/.test(node.text)) this.#fresh.set(name.text, value);
  }

  #chain(node: Node, links: Link[], at: Obstacles) {
    const { language } = this;
    // testify's assertions may be kept under any name.
    if (/^(assert|require|testify|is)\.New\(/.test(this.values.get(links[0].name)?.text ?? "")) {
      links = links.with(0, { name: "assert" });
    }
    const [callee, last] = [calleeOf(links), links.at(-1)!];
    const args = links.flatMap(({ args = [] }) => args).filter((arg) => arg !== node.bare);
    const hasCallback = last.args?.some(({ role }) => role === "function");
    if (last.args && !hasCallback && language.skipCall?.test(callee)) return this.#skip(node, at);
    if (last.args && language.failCall.test(callee)) {
      if (!this.#explained.has(node)) this.#add([FAILS_HERE], node, at);
      return;
    }
    if (hasCallback && (language.testCall?.test(callee) || callee === "t.step")) {
      this.skips.push(...marksOfCall(node, links, language, this.values).skips);
    }
    if (last.name === "forEach") this.cases.push(...rowsOf(node.children[0].children[0], this.values));
    const catcher = links.find(({ name, args }) => name === "catch" && args?.[0] && !this.#fails(args[0], true));
    const swallower = catcher ? ".catch()" : language.swallowCall?.test(callee) ? callee : undefined;
    const inner = swallower ? { ...at, swallowedBy: swallower } : at;
    const claims = claimsOf(links, language, this.#resolve) ??
      (catcher && links.indexOf(catcher) > 0
        ? claimsOf(links.slice(0, links.indexOf(catcher)), language, this.#resolve)
        : undefined);
    const helper = last.args && (links.length === 1 || links.length === 2 && !links[0].args) ? last.name : undefined;
    if (claims) this.#add(claims, node, inner, { helper });
    else if (helper && !hasCallback) {
      const hasHandle = last.args!.some(({ text }) => language.handle?.test(text));
      const claim = { strength: STRENGTH.exact, subject: helper, expected: last.args!.map(textOf).join() };
      this.#add([{ ...claim, isSetup: hasHandle }], node, at, { helper, isTentative: true });
    }
    for (const { name } of links.filter(({ name, args }) => args && language.unwrap?.test(name))) {
      const isSetup = !name.endsWith("_err");
      this.#add([{ strength: STRENGTH.exists, subject: callee, expected: "", isSetup }], node, at);
    }
    if (hasCallback) this.#fresh.clear();
    for (const arg of args) this.visit(arg, catcher?.args?.includes(arg) ? at : inner);
  }

  /** The statement of a block that fails the test, if one does. */
  #failure(block: Node): Node | undefined {
    const statements = (block.role === "block" ? block.children : [block])
      .map((child) => (child.role === "statement" ? child.children[0] ?? child : child));
    return statements.find((child) =>
      child.role === "throw" && (/Assertion/.test(child.text) || this.#depth <= 1 && /^throw/.test(child.text)) ||
      child.role === "call" && this.language.failCall.test(calleeOf(chainOf(child)))
    );
  }

  /** Whether a handler passes a failure on. */
  #fails(handler: Node, orCallsBack = false): boolean {
    if (handler.role === "name") return orCallsBack;
    return handler.find("throw").length > 0 || /\b(fail|reject|done)\(\s*[^\s)]/.test(handler.text);
  }

  #try(node: Node, at: Obstacles) {
    const [body, ...others] = node.children.slice(1);
    if (!body) return;
    let swallowedBy = at.swallowedBy;
    let from = body.to;
    for (const part of others.filter((child) => child.find("block").length)) {
      const clause = node.source.code.slice(from, part.to).trim();
      if (this.language.catchesFailure?.test(clause) && !this.#fails(part)) swallowedBy = /^\w+/.exec(clause)![0];
      from = part.to;
    }
    this.visit(body, { ...at, swallowedBy });
    this.#visitAll(others, at);
  }

  #if(node: Node, at: Obstacles): Obstacles {
    const isBranch = (child: Node, index: number) =>
      child.role === "block" || node.children[index - 1]?.type === "else" ||
      index === 2 && node.children[1].role === "wrapper" && node.children[3]?.role !== "block" && child.type !== "{";
    let after = at;
    let test: Node | undefined;
    const reached: [Assertion[], string][] = [];
    for (const [index, child] of node.children.entries()) {
      if (!isBranch(child, index)) {
        if (!/^(if|else|elif)$/.test(child.type)) this.visit(test = child, at);
        continue;
      }
      if (!test) continue;
      const isElse = node.children[index - 1].type === "else";
      const failure = child.role === "if" ? undefined : this.#failure(child);
      if (failure) {
        this.#explained.add(failure);
        const code = `${node.source.code.slice(node.from, test.to)} { ${calleeOf(chainOf(failure)) || "throw"} }`;
        this.#add(condition(test, isElse, this.#resolve), test, at, { code });
      }
      const count = this.assertions.length;
      const guard = isElse ? `not ${test.text}` : test.text;
      const left = this.visit(child, { ...at, guards: [...at.guards, guard] });
      const made = this.assertions.slice(count).filter((one) => !one.isTentative && one.strength > STRENGTH.trivial);
      reached.push([failure ? [this.assertions[count - 1], ...made] : made, guard]);
      if (left.exit && !at.exit && !failure && !made.length) {
        after = { ...after, guards: [...after.guards, isElse ? test.text : `not ${test.text}`] };
      }
      // A branch that asserts and leaves is the other half of the statements after it.
      if (left.exit && !at.exit && made.length) reached.push([made, guard]);
    }
    // Where every branch asserts, the condition only chooses between assertions.
    if (reached.length > 1 && reached.every(([made]) => made.length)) {
      for (const [made, guard] of reached) {
        for (const one of made) one.guards = one.guards.filter((other) => other !== guard);
      }
    }
    return after;
  }
}

function isWrittenOut(node?: Node): boolean {
  return node !== undefined && node.find("call").length === 0 && node.bare.role !== "name";
}
