// Configuration in any of its formats, as one flat list.
import { isRecord } from "../../base/json.ts";
import { basename } from "../../base/path.ts";
import { javascript } from "../languages/javascript.ts";
import { type Node, Source } from "../syntax.ts";

/** One value. A list gives an entry for each item, and positions in lists are left out of `keys`. */
export interface Entry {
  keys: string[];
  value: string;
}

/** The entries of a file. Undefined if it cannot be parsed, in which case its tool will not run either. */
export async function readSettings(path: string, text: string): Promise<Entry[] | undefined> {
  const name = basename(path);
  if (javascript.files.test(name)) return inCode(new Source(text, await javascript.load(path), javascript).root, []);
  if (name.endsWith("ignore")) {
    return text.split("\n").map((line) => line.trim()).filter((line) => /^[^#!]/.test(line))
      .map((value) => ({ keys: ["ignore"], value }));
  }
  if (/\.(ini|cfg)$|^\.?(flake8|coveragerc|pylintrc)$/.test(name)) return inIni(text);
  if (/\.jsonc?$/.test(name) || /^\s*[{/]/.test(text)) {
    const { value, errors } = (await import("../../base/jsonc.ts")).parseJsonc(text);
    return errors.length ? undefined : inData(value, []);
  }
  const parse = name.endsWith(".toml") ? (await import("smol-toml")).parse : (await import("js-yaml")).load;
  try {
    // The YAML parser refuses a file that has nothing but comments.
    return /^\s*[^#\s]/m.test(text) ? inData(parse(text), []) : [];
  } catch {
    return undefined;
  }
}

function inData(value: unknown, keys: string[]): Entry[] {
  if (Array.isArray(value)) return value.flatMap((item) => inData(item, keys));
  if (isRecord(value)) return Object.entries(value).flatMap(([key, item]) => inData(item, [...keys, key]));
  return value === undefined ? [] : [{ keys, value: String(value) }];
}

/** The values that are written out in a program's objects. */
function inCode(node: Node, keys: string[]): Entry[] {
  const unquoted = ({ text }: Node) => text.replace(/^["'`]|["'`]$/g, "");
  if (node.role === "literal" || node.role === "unary") return keys.length ? [{ keys, value: unquoted(node) }] : [];
  if (node.type === "Property" && node.children.length === 2 && node.children[0].type !== "Spread") {
    return inCode(node.children[1], [...keys, unquoted(node.children[0])]);
  }
  if (node.role === "call" && node.text.startsWith("globalIgnores(")) keys = ["ignores"];
  return node.children.flatMap((child) => inCode(child, keys));
}

/** Python's dialect, where a value goes on over indented lines and is a list by its commas and line ends. */
function inIni(text: string): Entry[] {
  const entries: Entry[] = [];
  let section: string[] = [], key = "";
  for (const line of text.split("\n").map((line) => line.replace(/(^|\s)[#;].*/, "").trimEnd())) {
    const header = /^\[(.*)\]$/.exec(line);
    const pair = /^([\w.-]+)\s*[=:](.*)/.exec(line);
    if (header) [section, key] = [header[1].split(":"), ""];
    else if (pair) key = pair[1].toLowerCase();
    if (header || !key) continue;
    for (const value of (pair?.[2] ?? line).split(",").map((item) => item.trim().replace(/^"(.*)"$/, "$1"))) {
      if (value) entries.push({ keys: [...section, key], value });
    }
  }
  return entries;
}
