import { resolvePath } from "../../base/path.ts";
import { POLICY_FILE, type Project } from "../../ledger/project.ts";
import { starterPolicy } from "../commands/first_policy.ts";
import { projectPolicy } from "../policy.ts";
import { inlineJson } from "../report/formatted_json.ts";
import { JsonFile } from "../wiring/json_file.ts";
import { applyChange } from "../wiring/user_file.ts";
import type { WrittenRule } from "./statement.ts";

const INLINE_WIDTH = 90;

/** A rule with a line for each key, and more lines only for a value that is too long for one. */
export function ruleText(value: unknown, step = "  ", depth = 0): string {
  const inline = inlineJson(value);
  if (typeof value !== "object" || value === null || (depth && inline.length < INLINE_WIDTH)) return inline;
  const isList = Array.isArray(value);
  const lines = Object.entries(value).filter(([, item]) => item !== undefined).map(([key, item]) =>
    step + (isList ? "" : `${JSON.stringify(key)}: `) + ruleText(item, step, depth + 1).replaceAll("\n", `\n${step}`)
  );
  return isList ? `[\n${lines.join(",\n")}\n]` : `{\n${lines.join(",\n")}\n}`;
}

/** Adds rules to the policy file, which is made if need be, and changes no other character of it. */
export async function writeRules(project: Project, rules: WrittenRule[]): Promise<void> {
  // The hook adopts the first policy that it finds. That must be the one from before this edit.
  const { save } = await projectPolicy(project);
  if (save) await project.store.locked(save);
  const starter = starterPolicy(project.root, { checks: {}, require: {} }, false).after;
  const file = new JsonFile(resolvePath(project.root, POLICY_FILE), starter);
  for (const rule of rules) file.append(["rules"], rule, ruleText);
  file.change().forEach(applyChange);
}
