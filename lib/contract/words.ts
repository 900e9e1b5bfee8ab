import { listed } from "../base/words.ts";

/** The first few names in quotes, and how many more there are. */
export function quoted(names: readonly string[], most = 5): string {
  return listed(names.map((name) => `"${name.slice(0, 160)}"`), most);
}
