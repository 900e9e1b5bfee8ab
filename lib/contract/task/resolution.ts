import { resolvePath } from "../../base/path.ts";
import type { Content } from "../content.ts";

/** A task while it is being worked out. Folders and paths are relative to the root, which is "". */
export interface Resolution {
  content: Content;
  /** Adds a part to the task. False when it was there already. */
  add(name: string, text: string): boolean;
  /** Follows the commands of a script that runs in `dir`. */
  follow(script: string, dir: string): Promise<void>;
}

/** `path` as seen from `dir`. */
export function joined(dir: string, path: string): string {
  return resolvePath(`/${dir}`, path).slice(1);
}
