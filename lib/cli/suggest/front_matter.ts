import { load } from "js-yaml";
import { GatekitError, messageOf } from "../../base/errors.ts";
import { isRecord } from "../../base/json.ts";

const BLOCK = /^\s*---[ \t]*\n((?:[\w-]+ ?:|#)[^]*?\n)?---[ \t]*(?:\n|$)/;

/**
 * Splits off a file's YAML front matter. `body` keeps its line numbers. Hosts take the values of `rawKeys` as they
 * stand, so people write `globs: *.ts` and `pattern: "\s"`, which are not YAML.
 */
export function splitFrontMatter(text: string, rawKeys: string[]): { fields: Record<string, unknown>; body: string } {
  const [whole, yaml = ""] = BLOCK.exec(text) ?? [];
  if (!whole) return { fields: {}, body: text };
  const quoted = yaml.replace(/^([ \t-]*)([\w-]+):[ \t]+(\S.*)$/gm, (line, indent, key, written) => {
    const value = written.trimEnd(), isYaml = /^[|>][-+]?$/.test(value) || (key !== "pattern" && value[0] === "[");
    if (!rawKeys.includes(key) || isYaml) return line;
    return `${indent}${key}: ${JSON.stringify(value.replace(/^(["'])(.*)\1$/, "$2"))}`;
  });
  try {
    const fields = /^[^#\n]*\w/m.test(quoted) ? load(quoted) : {};
    return { fields: isRecord(fields) ? fields : {}, body: whole.replace(/[^\n]/g, "") + text.slice(whole.length) };
  } catch (error) {
    throw new GatekitError(`its front matter is not YAML (${messageOf(error).split("\n")[0]})`, "Correct it.");
  }
}
