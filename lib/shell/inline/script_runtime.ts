import type { Deadline } from "../../base/errors.ts";
import { isWithin } from "../../base/path.ts";
import type { Invocation } from "../program.ts";
import { type Launch, type Removable, Runtime, type WriteMode } from "./runtime.ts";
import type { Transfer } from "./transfer.ts";
import { bare, derived, itemsOf, spelling, UNKNOWN, type Value } from "./values.ts";

/** Records only what a script does for certain: code that is sure to run, acting on a target that is known. */
export class ScriptRuntime extends Runtime {
  override readonly guesses = false;
  /** Whether the code that is being followed is sure to run. */
  isSure = true;
  /** What may have been moved or removed, so that nothing later is sure to find it there. */
  private readonly maybeGone: string[] = [];

  constructor(call: Invocation, override readonly deadline: Deadline) {
    super(call);
  }

  override changeFolder(target: Value | undefined): void {
    super.changeFolder(this.isSure ? target : UNKNOWN);
  }

  override read(target: Value | undefined): Promise<Value> {
    if (this.isSure) return super.read(target);
    // Writing the file later may still be an edit.
    this.contents.set(this.call.path(this.locate(target)), undefined);
    return Promise.resolve(UNKNOWN);
  }

  override write(target: Value | undefined, content: Value, mode?: WriteMode, owner?: unknown): void {
    if (this.isCertain(target)) super.write(target, content, mode, owner);
    else if (owner && this.open?.owner === owner) this.open.parts.push(UNKNOWN);
  }

  override touch(target: Value | undefined, modeOnly?: boolean): void {
    if (this.isCertain(target)) super.touch(target, modeOnly);
  }

  override makeFolder(target: Value | undefined): void {
    if (this.isCertain(target)) super.makeFolder(target);
  }

  override remove(target: Value | undefined, takes: Removable): void {
    if (this.isCertain(target)) super.remove(target, takes);
    else this.mayTakeAway(target);
  }

  override transfer(from: Value | undefined, to: Value | undefined, how?: Transfer): void {
    if (this.isCertain(from) && this.isCertain(to)) super.transfer(from, to, how);
    else if (how?.moves) this.mayTakeAway(from);
  }

  override print(values: Value[], end?: string, descriptor?: number): void {
    super.print(this.isSure ? values : [UNKNOWN], end, descriptor);
  }

  /** A variable that the call does not set may still be inherited, so the script's default for it is not sure. */
  override variable(name: Value | undefined): Value {
    const value = super.variable(name);
    return derived(bare(value), value);
  }

  override run(command: Value | undefined, launch: Launch = {}): Promise<Value> {
    const isKnown = (itemsOf(command) ?? [command]).every((word) => spelling(word) !== undefined);
    const folder = launch.cwd === undefined || bare(launch.cwd) === null ? "." : launch.cwd;
    return isKnown && this.isCertain(folder) ? super.run(command, launch) : Promise.resolve(UNKNOWN);
  }

  /** The rest of the script is not followed, so neither is what it prints or puts in a file that is still open. */
  abandonOutput(): void {
    this.open?.parts.push(UNKNOWN);
    super.print([UNKNOWN]);
  }

  private isCertain(target: Value | undefined): boolean {
    const { text, known } = this.locate(target);
    return this.isSure && known && !this.maybeGone.some((path) => isWithin(path, text));
  }

  private mayTakeAway(target: Value | undefined): void {
    const { text, known } = this.locate(target);
    if (known) this.maybeGone.push(text);
  }
}
