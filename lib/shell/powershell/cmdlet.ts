import type { Value } from "../inline/values.ts";
import type { Runtime } from "../inline/runtime.ts";
import type { Parameters } from "./parameters.ts";
import type { PowerShellSession } from "./interpret.ts";

/** One run of a cmdlet. */
export interface Use {
  parameters: Parameters;
  /** What comes down the pipeline. Undefined for the first stage. */
  input?: Value[];
  /** Records on this cmdlet's own action. */
  runtime: Runtime;
  session: PowerShellSession;
}

/** What gatekit knows of a cmdlet. */
export interface Cmdlet {
  /** Its name, then its aliases. */
  names: string;
  /** A table for `Parameters`. */
  parameters: string;
  /** Gives its output. */
  run(use: Use): Value[] | void | Promise<Value[] | void>;
}

/** Several cmdlets that gatekit need not tell apart. */
export function alike(cmdlets: string[], parameters: string, run: Cmdlet["run"]): Cmdlet[] {
  return cmdlets.map((names) => ({ names, parameters, run }));
}
