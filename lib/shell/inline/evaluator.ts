import { bind, type Binder, bindParameters } from "./binding.ts";
import type { Interpreter, Language } from "./language.ts";
import { libraryValue, memberOf } from "./members.ts";
import { operate } from "./operators.ts";
import { either, Scope } from "./scope.ts";
import { linesWithEnds } from "./text_methods.ts";
import { type Jump, LimitError, type Node } from "./tree.ts";
import {
  bare,
  type Callable,
  concatenate,
  derived,
  Instance,
  itemsOf,
  Keywords,
  Library,
  MAX_ITEMS,
  orDefault,
  own,
  partOf,
  Pattern,
  Sequence,
  spelling,
  truthOf,
  UNKNOWN,
  type Value,
} from "./values.ts";
import type { Runtime } from "./runtime.ts";

/** Past this many steps a loop's body is followed once more, for all the rounds that are left. */
const EXACT_STEPS = 60_000;
const MAX_STEPS = 600_000;
const MAX_CALL_DEPTH = 40;

/** The node of one type. */
export type Of<Type extends Node["type"]> = Node & { type: Type };

/** Follows a script with the values that can be known, and takes both ways where a test cannot be decided. */
export class Evaluator implements Interpreter, Binder {
  readonly file?: string;
  private scope = new Scope();
  protected jump?: Jump;
  private returned?: Value;
  private steps = 0;
  private readonly running: Node[] = [];
  private readonly evaluating = new Set<string>();
  private readonly starred: string[] = [];

  /** With `hasGaps`, the shell left parts of the code unexpanded, so a string that holds one is not known. */
  constructor(readonly runtime: Runtime, private language: Language, readonly args: Value[], private hasGaps = false) {}

  truth(value: Value | undefined): boolean | undefined {
    return truthOf(value, this.language.emptyIsFalse ?? false);
  }

  memberOf(object: Value, key: Value, isCalled: boolean): Value {
    return memberOf(object, key, isCalled, this.language, this);
  }

  set(name: string, value: Value, isLocal: boolean): void {
    this.scope.set(name, value, isLocal);
  }

  exit(): void {
    this.jump = "exit";
  }

  /** Calls a function whose `exit` ends only itself. */
  async contained(callee: Value, args: Value[]): Promise<void> {
    await this.invoke(callee, args);
    this.jump = undefined;
  }

  async evaluateText(code: Value | undefined): Promise<Value> {
    const text = spelling(code), { call } = this.runtime;
    if (text !== undefined) {
      if (this.evaluating.has(text)) return UNKNOWN;
      this.evaluating.add(text);
      return await this.evaluate(this.language.parse(text, this.runtime.deadline)).finally(() =>
        this.evaluating.delete(text)
      );
    }
    this.mayJump("exit");
    call.unknown("run", `${call.name} evaluates code that is not known.`);
    return derived(undefined, code);
  }

  async evaluate(node: Node): Promise<Value> {
    // Yielding first keeps a long chain of operators or calls off the stack.
    await undefined;
    if (++this.steps > MAX_STEPS) throw new LimitError(`it takes more than ${MAX_STEPS} steps`);
    if (this.steps % 64 === 0) this.runtime.deadline();
    switch (node.type) {
      case "literal":
        return this.hasGaps && /[$`]/.test(String(node.value)) ? UNKNOWN : node.value;
      case "regex":
        return new Pattern(node.source, node.flags);
      case "name":
        return this.lookUp(node.name);
      case "module":
        return libraryValue(node.name, this.language, this);
      case "importAll":
        this.starred.push(node.name);
        return null;
      case "template":
        return concatenate(await this.all(node.items));
      case "list":
        return this.all(node.items);
      case "block": {
        let last: Value = null;
        for (const item of node.items) if (!this.jump) last = await this.evaluate(item);
        return last;
      }
      case "record":
        return this.record(node);
      case "spread":
        return this.evaluate(node.value);
      case "member":
        return this.member(node, false);
      case "call": {
        const callee = node.callee.type === "member"
          ? await this.member(node.callee, true)
          : await this.evaluate(node.callee);
        const args = await this.all(node.args), named = new Keywords();
        for (const [name, value] of node.named ?? []) named.set(name, await this.evaluate(value));
        return this.invoke(callee, named.size ? [...args, named] : args);
      }
      case "operator":
        return this.operator(node);
      case "assign": {
        const value = await this.evaluate(node.value);
        await bind(this, node.target, value, node.declares ?? this.language.assignsLocally ?? false);
        return value;
      }
      case "function":
        return this.closure(node);
      case "if":
        return this.branch(node);
      case "each":
        return this.eachLoop(node);
      case "while":
        return this.whileLoop(node);
      case "try":
        return this.tryStatement(node);
      case "jump": {
        const value = node.value ? await this.evaluate(node.value) : null;
        if (node.kind === "return") this.returned = either(this.returned, value);
        this.jump = node.kind;
        return null;
      }
      case "mayJump":
        if (!node.unless || !this.truth(await this.evaluate(node.unless))) this.mayJump(node.kind);
        return null;
      default:
        return UNKNOWN;
    }
  }

  async invoke(callee: Value, args: Value[]): Promise<Value> {
    const plain = bare(callee);
    const builtin = plain instanceof Library ? own(this.language.functions, plain.name) : undefined;
    if (builtin || typeof plain === "function") {
      const result = await (builtin ? builtin(args, this) : (plain as Callable)(args));
      return result === undefined ? UNKNOWN : result;
    }
    return this.invokeUnknown(callee, args);
  }

  /** A function that is not known may call what it is handed, and may give back any of it. */
  protected async invokeUnknown(callee: Value, args: Value[]): Promise<Value> {
    const inputs = await Array.fromAsync(args, (arg) => arg instanceof Instance ? arg.content() : [arg]);
    const made = derived(undefined, callee, inputs), results: Value[] = [];
    for (const callback of args.flatMap((arg) => arg instanceof Keywords ? [...arg.values()] : [arg])) {
      const isCallable = typeof callback === "function" ||
        (callback instanceof Library && own(this.language.functions, callback.name));
      if (isCallable) results.push(await this.perhaps(() => this.invoke(callback, [made, made])));
    }
    return derived(undefined, made, results);
  }

  async each(source: Value, visit: (item: Value, index: Value) => Promise<void>): Promise<void> {
    const plain = bare(source);
    if (plain instanceof Instance) {
      const content = await plain.content();
      return this.each(itemsOf(content) ? content : linesWithEnds(content), visit);
    }
    const keys = plain instanceof Map && this.language.loopsOverKeys ? [...plain.keys()] : undefined;
    const items = plain instanceof Sequence ? plain.items : keys ?? itemsOf(source);
    const visitRest = () => this.perhaps(() => visit(derived(undefined, source), UNKNOWN));
    if (!items) return void await visitRest();
    let index = 0;
    for (const item of items) {
      if (this.jump) return;
      if (this.steps >= EXACT_STEPS) return void await visitRest();
      await visit(item, index++);
    }
  }

  /** All that may run counts here, so a jump that may not be taken changes nothing. */
  protected mayJump(_kind: Jump): void {}

  protected async perhaps(run: () => Promise<Value | void>): Promise<Value> {
    this.runtime.exact = false;
    const jump = this.jump;
    return await this.scope.tentatively(run).finally(() => this.jump = jump) ?? null;
  }

  private lookUp(name: string): Value {
    const value = this.scope.get(name);
    if (value !== undefined) return value;
    const { functions, constants } = this.language;
    const imported = this.starred.map((module) => `${module}.${name}`).find((full) =>
      own(functions, full) ?? own(constants, full)
    );
    return libraryValue(imported ?? name, this.language, this);
  }

  private async all(nodes: Node[]): Promise<Value[]> {
    const values: Value[][] = [];
    for (const node of nodes) {
      const value = await this.evaluate(node);
      values.push(node.type === "spread" ? itemsOf(value) ?? [derived(undefined, value)] : [value]);
    }
    const all = values.flat();
    return all.length > MAX_ITEMS ? [derived(undefined, all)] : all;
  }

  private async record({ entries }: Of<"record">): Promise<Value> {
    const record = new Map<string, Value>(), spread: Value[] = [];
    for (const [key, node] of entries) {
      const value = await this.evaluate(node), plain = bare(value);
      if (key.type !== "spread") record.set(spelling(await this.evaluate(key)) ?? "", value);
      else if (plain instanceof Map) plain.forEach((inner, name) => record.set(name, partOf(value, inner)));
      if (key.type === "spread") spread.push(value);
    }
    return derived(record, spread);
  }

  private async member({ object, key }: Of<"member">, isCalled: boolean): Promise<Value> {
    return this.memberOf(await this.evaluate(object), await this.evaluate(key), isCalled);
  }

  private async operator({ operator, operands: [first, second] }: Of<"operator">): Promise<Value> {
    if (operator === "delete" && first.type === "member") {
      const object = await this.evaluate(first.object);
      return this.invoke(this.memberOf(object, "pop", true), [await this.evaluate(first.key)]);
    }
    const left = await this.evaluate(first), truth = this.truth(left);
    if (!second) return operator === "!" && truth !== undefined ? !truth : UNKNOWN;
    if (!/^(and|or|&&|\|\||\?\?)$/.test(operator)) return operate(operator, left, await this.evaluate(second));
    const isAnd = operator === "and" || operator === "&&";
    if (truth !== undefined) {
      return (operator === "??" ? bare(left) === null : truth === isAnd) ? this.evaluate(second) : left;
    }
    const right = await this.perhaps(() => this.evaluate(second));
    if (isAnd && this.truth(right) === false) return right;
    return isAnd ? derived(undefined, right) : orDefault(left, right) ?? derived(undefined, left, right);
  }

  protected closure(node: Of<"function">): Callable {
    const home = this.scope;
    return async (args) => {
      const isSpent = this.running.length >= MAX_CALL_DEPTH ||
        (this.steps >= EXACT_STEPS && this.running.includes(node));
      if (isSpent || this.jump) return derived(undefined, args);
      const { scope, returned } = this;
      [this.scope, this.returned] = [new Scope(home), undefined];
      this.running.push(node);
      await bindParameters(this, node.parameters, args);
      const last = await this.evaluate(node.body);
      const result = this.returned === undefined ? last : this.returned;
      if (this.jump !== "exit") this.jump = undefined;
      this.running.pop();
      [this.scope, this.returned] = [scope, returned];
      return result;
    };
  }

  private async branch({ test, then, otherwise }: Of<"if">): Promise<Value> {
    const truth = this.truth(await this.evaluate(test));
    if (truth !== undefined) return truth ? this.evaluate(then) : otherwise ? this.evaluate(otherwise) : null;
    const first = await this.perhaps(() => this.evaluate(then));
    return otherwise ? either(first, await this.perhaps(() => this.evaluate(otherwise))) : derived(undefined, first);
  }

  private async tryStatement({ body, handlers, cleanup }: Of<"try">): Promise<Value> {
    await this.evaluate(body);
    const jump = this.jump === "exit" ? undefined : this.jump;
    this.jump = undefined;
    for (const handler of jump ? [] : handlers) await this.perhaps(() => this.evaluate(handler));
    if (cleanup) await this.evaluate(cleanup);
    this.jump ??= jump;
    return null;
  }

  /** Gives the values of its rounds, which is what a comprehension makes. */
  private async eachLoop({ target, source, body }: Of<"each">): Promise<Value> {
    const results: Value[][] = [];
    let isWhole = true;
    await this.each(await this.evaluate(source), async (item, index) => {
      isWhole &&= index !== UNKNOWN;
      await bind(this, target, item, true);
      const value = await this.evaluate(body);
      const isNested = (body.type === "block" ? body.items.at(-1) : body)?.type === "each";
      if (!this.jump) results.push(isNested && itemsOf(value) || [value]);
      if (this.jump === "continue") this.jump = undefined;
    });
    if (this.jump === "break") this.jump = undefined;
    return isWhole ? results.flat() : derived(undefined, results);
  }

  private async whileLoop({ test, body, step }: Of<"while">): Promise<Value> {
    const round = async () => {
      await this.evaluate(body);
      if (this.jump === "continue") this.jump = undefined;
      if (step && !this.jump) await this.evaluate(step);
    };
    let truth: boolean | undefined;
    // A loop that only an undecided `break` can end would otherwise repeat its effects until the steps ran out.
    const goesOn = (rounds: number) =>
      this.steps < EXACT_STEPS && (test.type !== "literal" || rounds < 1) && rounds < 1000;
    for (let rounds = 0; !this.jump && (truth = this.truth(await this.evaluate(test))) && goesOn(rounds); rounds++) {
      await round();
    }
    if (!this.jump && truth !== false) {
      await this.perhaps(round);
      if (truth) await this.perhaps(round);
    }
    if (this.jump === "break") this.jump = undefined;
    return null;
  }
}
