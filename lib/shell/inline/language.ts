import type { Deadline } from "../../base/errors.ts";
import type { Node } from "./tree.ts";
import type { Value } from "./values.ts";
import type { Runtime } from "./runtime.ts";

/** The running script, as library functions see it. */
export interface Interpreter {
  readonly runtime: Runtime;
  /** The absolute path of the script, when it is a file. */
  readonly file?: string;
  /** The words after the code on the command line. */
  readonly args: Value[];
  /** Calls a function of the script or of a library. */
  invoke(callee: Value, args: Value[]): Promise<Value>;
  /** Visits the items of a list. When they are not known, it visits one unknown item. */
  each(source: Value, visit: (item: Value, index: Value) => Promise<void>): Promise<void>;
  truth(value: Value | undefined): boolean | undefined;
  /** Runs more code of the same language, as `eval` does. */
  evaluateText(code: Value | undefined): Promise<Value>;
  /** Ends the script. */
  exit(): void;
}

/** A function of a language's library. Giving nothing means that its result is not known. */
export type Builtin = (args: Value[], interpreter: Interpreter) => Value | void | Promise<Value | void>;

/** What sets one language apart. */
export interface Language {
  /** Throws a LimitError for code that is nested too deeply. Any other text gives a tree. */
  parse(code: string, deadline: Deadline): Node;
  /** By dotted name. */
  functions: Record<string, Builtin>;
  /** Names that stand for a value, such as `sys.argv`. */
  constants: Record<string, (interpreter: Interpreter) => Value | undefined>;
  /** The name under which the tables list a library's member. */
  canonical?(name: string): string;
  /** A member that the shared tables of text and lists lack, or have in another sense. */
  member?(object: Value, name: string, interpreter: Interpreter): Value | undefined;
  /** An empty list or dictionary is false. */
  emptyIsFalse?: boolean;
  /** Assignment in a function makes a variable of its own. */
  assignsLocally?: boolean;
  /** A loop over a dictionary gives its keys. */
  loopsOverKeys?: boolean;
}
