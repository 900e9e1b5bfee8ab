import { bare, derived, type Value } from "./values.ts";

/** The values that variables had before a stretch of code that may not run. */
type EarlierValues = Map<Scope, Map<string, Value | undefined>>;

/** A value that is one or the other. */
export function either(first: Value | undefined, second: Value): Value {
  if (first === undefined || first === null || first === second) return second;
  return bare(first) !== undefined && bare(first) === bare(second) ? second : derived(undefined, first, second);
}

/** The variables of a function or a script. */
export class Scope {
  private readonly variables = new Map<string, Value>();
  private readonly branches: EarlierValues[];

  constructor(private readonly outer?: Scope) {
    this.branches = outer?.branches ?? [];
  }

  get(name: string): Value | undefined {
    return this.holder(name)?.variables.get(name);
  }

  set(name: string, value: Value, isLocal: boolean): void {
    const scope = isLocal ? this : this.holder(name) ?? this;
    this.branches.at(-1)?.getOrInsert(scope, new Map()).getOrInsert(name, scope.variables.get(name));
    scope.variables.set(name, value);
  }

  /** Runs code that may or may not run. Afterwards, a variable that it changed holds either value. */
  async tentatively<T>(run: () => Promise<T>): Promise<T> {
    this.branches.push(new Map());
    const result = await run();
    for (const [scope, earlier] of this.branches.pop()!) {
      for (const [name, old] of earlier) {
        const now = scope.variables.get(name)!;
        if (old !== undefined) scope.variables.set(name, old);
        scope.set(name, either(old, now), true);
      }
    }
    return result;
  }

  private holder(name: string): Scope | undefined {
    return this.variables.has(name) ? this : this.outer?.holder(name);
  }
}
