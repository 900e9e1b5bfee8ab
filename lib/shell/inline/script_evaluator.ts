import { Evaluator, type Of } from "./evaluator.ts";
import type { Language } from "./language.ts";
import type { ScriptRuntime } from "./script_runtime.ts";
import type { Jump, Node } from "./tree.ts";
import { bare, type Callable, Instance, Library, UNKNOWN, type Value } from "./values.ts";

/**
 * Follows a script file, and tells its runtime which code is sure to run. Other code is followed only for what it
 * may change: the variables, lists and dictionaries that it touches are not known afterwards, and what comes after a
 * jump that it may take is not sure to run either.
 */
export class ScriptEvaluator extends Evaluator {
  /** How many undecided branches are around the code, and how many there have been in all. */
  private branchDepth = 0;
  private branchCount = 0;
  /** The jumps that may have been taken, until the place that each leads to. */
  private readonly possibleJumps = new Set<Jump>();
  private readonly loopBodies = new WeakSet<Node>();
  /** Lists and dictionaries that may have changed in a way that was not followed. */
  private readonly stale = new WeakSet<object>();

  constructor(
    override readonly runtime: ScriptRuntime,
    language: Language,
    args: Value[],
    override readonly file: string,
  ) {
    super(runtime, language, args);
  }

  override async evaluate(node: Node): Promise<Value> {
    const value =
      await (this.loopBodies.has(node)
        ? this.until("continue", () => super.evaluate(node))
        : node.type === "each" || node.type === "while"
        ? this.loop(node)
        : super.evaluate(node));
    // A `try` goes on after an exit, in case it was an error that is caught.
    if (this.jump === "exit") this.mayJump("exit");
    if (!this.runtime.isSure) this.forget(value);
    const plain = bare(value);
    return typeof plain === "object" && plain && this.stale.has(plain) ? UNKNOWN : value;
  }

  override set(name: string, value: Value, isLocal: boolean): void {
    // A function, a module or an open file stays, so that what is done with it is still followed.
    const plain = bare(value),
      isData = typeof plain !== "function" && !(plain instanceof Library || plain instanceof Instance);
    super.set(name, this.runtime.isSure || !isData ? value : UNKNOWN, isLocal);
  }

  override memberOf(object: Value, key: Value, isCalled: boolean): Value {
    const member = super.memberOf(object, key, isCalled);
    if (!isCalled) return member;
    if (typeof member !== "function") {
      this.forget(object);
      return member;
    }
    return async (args) => {
      const result = await member(args);
      if (args.some((arg) => bare(arg) === undefined)) this.forget(object);
      return result;
    };
  }

  /** It may change what it is handed, and there is no telling what its result holds of that. */
  protected override async invokeUnknown(callee: Value, args: Value[]): Promise<Value> {
    await super.invokeUnknown(callee, args);
    args.forEach((arg) => this.forget(arg));
    return UNKNOWN;
  }

  protected override async perhaps(run: () => Promise<Value | void>): Promise<Value> {
    this.branchCount++;
    this.branchDepth++;
    this.update();
    await super.perhaps(async () => {
      await run();
      if (this.jump) this.mayJump(this.jump);
    });
    this.branchDepth--;
    this.update();
    return UNKNOWN;
  }

  protected override mayJump(kind: Jump): void {
    this.possibleJumps.add(kind);
    this.runtime.exact = false;
    this.update();
  }

  protected override closure(node: Of<"function">): Callable {
    const call = super.closure(node);
    return (args) => this.until("return", async () => await call(args));
  }

  /** What a comprehension makes is known only if each of its tests was decided. */
  private async loop(node: Of<"each" | "while">): Promise<Value> {
    const { branchCount } = this;
    this.loopBodies.add(node.body);
    const value = await this.until("break", () => super.evaluate(node));
    return this.branchCount === branchCount ? value : UNKNOWN;
  }

  /** Runs code at whose end a jump of this kind lands. If it may have taken one, its value is not known. */
  private async until<T>(kind: Jump, run: () => Promise<T>): Promise<T | Value> {
    const wasPossible = this.possibleJumps.has(kind), value = await run();
    if (wasPossible || !this.possibleJumps.delete(kind)) return value;
    this.update();
    return UNKNOWN;
  }

  private update(): void {
    this.runtime.isSure = this.branchDepth === 0 && this.possibleJumps.size === 0;
  }

  private forget(value: Value): void {
    const plain = bare(value);
    if (Array.isArray(plain) || plain instanceof Map) this.stale.add(plain);
  }
}
