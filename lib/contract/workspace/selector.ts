// A check's `packages`: which folders it selects, and the shortest one that selects some.
import { compilePathPatterns } from "../../base/path_patterns.ts";
import type { Check } from "../policy.ts";

/** Whether `packages` selects a folder. A list that starts by taking some out starts from all. "." is the root alone. */
export function selector(packages: Check["packages"]): (dir: string) => boolean {
  const patterns = Array.isArray(packages) ? packages : [];
  const takesAll = !patterns.length || patterns[0].startsWith("!");
  const matches = compilePathPatterns([...takesAll ? ["**"] : [], ...patterns.filter((one) => !/^!?\.$/.test(one))]);
  return (dir) => dir ? matches(dir) : patterns.includes(".") || (takesAll && !patterns.includes("!."));
}

/** A `packages` that selects `wanted` and none of `unwanted`. Where `isOpen`, it had better take in new packages too. */
export function selecting(wanted: string[], unwanted: string[], isOpen: boolean): NonNullable<Check["packages"]> {
  const dirs = [...wanted, ...unwanted].sort();
  const startsFromAll = isOpen && unwanted.length <= wanted.length + 1;
  const patterns: string[] = [];
  // A folder stands for those beneath it, which come later and are put right in their turn.
  for (const dir of dirs) {
    const isSelected = patterns.length ? selector(patterns)(dir) : startsFromAll;
    if (isSelected !== wanted.includes(dir)) patterns.push((isSelected ? "!" : "") + (dir || "."));
  }
  return patterns.length ? patterns : true;
}
