import { block, libraryCall, literal, nested, type Node } from "../inline/tree.ts";
import { ExpressionReader } from "./expressions.ts";
import { template } from "./reader.ts";

const STARTS_EXPRESSION =
  /[$('"[{!,]|@[('"{]|-(not|join|split)\b|\+\+|--|-?\d+(\.\d+)?([kmg]b)?(?=\.\.|[^\w.\\/]|$)|-[$(]/iy;
const ENDS_COMMAND = /[\n;|)}&]|$/y;
const ENDS_WORD = /[\s;|(){}&,]|$/y;
const REDIRECT = /([1-6*]?)(>>?)(&[12])?/y;

/** The layer of the parser that reads commands, pipelines and assignments. */
export abstract class PipelineReader extends ExpressionReader {
  /** For each pipeline so far, whether its failure is masked. That is settled by what follows it. */
  private readonly masks: (Node & { type: "literal" })[] = [];
  protected inFunction = false;

  /** Something follows that runs whether or not the pipelines so far succeed. */
  protected maskEarlier(): void {
    for (const mask of this.masks.splice(0)) mask.value = true;
  }

  /** Pipelines joined by `&&` and `||`. With `emits` their output goes on its way; without, it is their value. */
  protected chain(emits: boolean): Node {
    const items = [this.pipeline(emits)];
    for (let match; (match = this.eat(/&&|\|\|/y));) {
      if (match[0] === "||") this.maskEarlier();
      items.push(this.pipeline(emits));
    }
    return items.length > 1 ? { type: "block", items } : items[0];
  }

  private pipeline(emits: boolean): Node {
    this.skip(true);
    const start = this.at, head = this.sees(STARTS_EXPRESSION) ? this.expression() : undefined;
    const operator = head && this.eat(/([-+*/%]|\?\?)?=/y);
    if (operator) {
      return this.assignment(head, operator[1], emits, /^\$(script|global):/i.test(this.text.slice(start, start + 8)));
    }
    if (head && !emits && !this.sees(REDIRECT) && !this.sees(/\|(?!\|)/y, true)) return head;
    const stages = [head ? this.stage("value", head) : this.command()];
    while (this.eat(/\|(?!\|)/y, true)) stages.push(this.command());
    const mask = { type: "literal" as const, value: false };
    this.masks.push(mask);
    return libraryCall("pipeline", literal(emits), mask, literal(Boolean(this.eat(/&(?!&)/y))), ...stages);
  }

  private assignment(target: Node, operator: string | undefined, emits: boolean, isShared: boolean): Node {
    const given = nested(() => this.statementValue());
    const value = operator ? libraryCall("operator", literal(operator), target, given) : given;
    const isEnvironment = target.type === "call" && target.callee.type === "module" && target.callee.name === "env";
    const node: Node = isEnvironment
      ? libraryCall("setenv", target.args[0], value)
      : { type: "assign", target, value, declares: this.inFunction && !isShared };
    return emits ? block(node, literal(null)) : node;
  }

  private command(): Node {
    this.skip(true);
    this.take(/&|\.(?=[\s$'"({])/y);
    this.skip();
    if (this.sees(ENDS_COMMAND)) this.fail("a command is missing");
    return this.stage("command", this.word());
  }

  /** A stage is a list of its kind, its head, its words and its redirects. */
  private stage(kind: "value" | "command", head: Node): Node {
    const words: Node[] = [], redirects: Node[] = [];
    for (this.skip(); !this.sees(ENDS_COMMAND); this.skip()) {
      const [redirect, stream, mode, merges] = this.take(REDIRECT) ?? [];
      if (merges) continue;
      if (redirect) redirects.push({ type: "list", items: [literal(stream || "1"), literal(mode!), this.word()] });
      else if (kind === "value" || this.sees(/</y)) this.fail(`"${this.text[this.at]}" is not expected`);
      else words.push(...this.arguments());
    }
    return {
      type: "list",
      items: [literal(kind), head, { type: "list", items: words }, { type: "list", items: redirects }],
    };
  }

  private arguments(): Node[] {
    const verbatim = this.take(/--%([^\n|]*)/y)?.[1];
    if (verbatim !== undefined) {
      return (verbatim.match(/"[^"]*"|\S+/g) ?? []).map((word) => literal(word.replaceAll('"', "")));
    }
    // A parameter's name is told from a string by being a library name.
    const parameter = this.take(/-[A-Za-z]\w*(:|(?=[\s;|(){}&]|$))/y)?.[0];
    if (parameter) return [{ type: "module", name: parameter }];
    const splatted = this.take(/@(\w+)(?=[\s;|)}]|$)/y)?.[1].toLowerCase();
    if (splatted) return [{ type: "spread", value: libraryCall("splat", { type: "name", name: `$${splatted}` }) }];
    return [this.list(() => this.word())];
  }

  /** One argument: a value, or bare text in which quotes, escapes and variables count. */
  protected word(): Node {
    this.skip(true);
    const start = this.at, isVariable = this.sees(/\$[^(]/y);
    const value = this.sees(/[$('"{]|@[('"{]/y) ? this.primary() : undefined;
    const whole = value && this.postfix(value);
    if (whole && (!isVariable || whole !== value || this.sees(/>/y) || this.endsWord())) return whole;
    const parts: (Node | string)[] = whole ? [libraryCall("string", whole)] : [];
    while (!this.endsWord()) {
      parts.push(this.take(/[\w./\\*:=-]+/y)?.[0] ?? (this.sees(/['"]/y) ? this.string()! : this.expandable()));
    }
    return this.at > start ? template(parts) : this.fail("an argument is missing");
  }

  private endsWord(): boolean {
    ENDS_WORD.lastIndex = this.at;
    return ENDS_WORD.test(this.text) || this.text.startsWith("`\n", this.at);
  }
}
