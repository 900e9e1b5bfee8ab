import { type Definitions, oneLine } from "./definitions.ts";

/** Attributes that only change how a recipe is listed. */
const LABELS = /\[(private|(group|doc)(: *|\()("[^"]*"|'[^']*')\)?)\]/g;

/** A recipe of a justfile. Defaults, arguments and variables are kept as expressions. */
export interface Recipe {
  parameters: { name: string; fallback?: string; variadic: boolean; exported: boolean }[];
  /** Each is a recipe's name followed by its arguments. */
  before: string[][];
  after: string[][];
  attributes: string;
  body: string[];
}

/** What a justfile declares. */
export interface Justfile {
  recipes: Map<string, Recipe>;
  aliases: Map<string, string>;
  variables: Map<string, { expression: string; exported: boolean }>;
  settings: Map<string, string>;
  definitions: Definitions;
}

/** The strings, names and marks of a line, up to its comment. */
export function justTokens(text: string): string[] {
  const tokens = text.match(/"(?:[^"\\]|\\.)*"?|'[^']*'?|`[^`]*`?|[\w-]+|:=|&&|[=!]=|#.*|\S/g) ?? [];
  return tokens.filter((token) => token[0] !== "#");
}

/** Adds what `text` declares to `file`, and gives the files that it imports. */
export function readJustfile(text: string, file: Justfile): string[] {
  const imports: string[] = [];
  let recipe: Recipe | undefined, attributes = "", source: string[] = [];
  for (const line of text.replaceAll("\r\n", "\n").split(/(?<!\\)\n/)) {
    if (/^\s/.test(line)) recipe?.body.push(line);
    if (recipe && /^\s+([^\s#]|#!)/.test(line)) source.push(`  ${oneLine(line)}`);
    if (!/^[^\s#]/.test(line)) continue;
    recipe = undefined;
    const tokens = justTokens(line.replaceAll("\\\n", " ").replace(/^@/, ""));
    const assigns = tokens.indexOf(":="), value = tokens.slice(assigns + 1).join(" ");
    const isKeyword = /^(set|export|alias)$/.test(tokens[0]) && (assigns > 1 || !tokens.includes(":"));
    if (line[0] !== "[") {
      const lines = [attributes.replace(LABELS, ""), oneLine(line)].filter(Boolean);
      source = file.definitions.add([tokens[isKeyword ? 1 : 0]], lines, isKeyword && tokens[0] !== "alias");
    }
    if (line[0] === "[") attributes += line;
    else if (tokens[0] === "set" && !tokens.includes(":")) file.settings.set(tokens[1], assigns < 0 ? "true" : value);
    else if (tokens[0] === "alias" && assigns > 1) file.aliases.set(tokens[1], value);
    else if (assigns > 0) file.variables.set(tokens[assigns - 1], { expression: value, exported: assigns > 1 });
    else if (tokens[0] === "import" && !tokens.includes(":")) imports.push(tokens.at(-1)!.slice(1, -1));
    else if (tokens.includes(":")) {
      const [before, after = ""] = tokens.slice(tokens.indexOf(":") + 1).join("\0").split("&&");
      const parameters = readParameters(tokens.slice(1, tokens.indexOf(":")));
      recipe = {
        parameters,
        before: readCalls(before.split("\0")),
        after: readCalls(after.split("\0")),
        attributes,
        body: [],
      };
      if (!/\[windows\]/.test(attributes) || !file.recipes.has(tokens[0])) file.recipes.set(tokens[0], recipe);
      attributes = "";
    }
  }
  return imports;
}

function readParameters(tokens: string[]): Recipe["parameters"] {
  return tokens.flatMap((name, at) => {
    if (!/^\w/.test(name) || tokens[at - 1] === "=") return [];
    const exported = tokens[at - 1] === "$", variadic = /^[*+]$/.test(tokens[at - (exported ? 2 : 1)]);
    return [{ name, fallback: tokens[at + 1] === "=" ? tokens[at + 2] : undefined, variadic, exported }];
  });
}

function readCalls(tokens: string[]): string[][] {
  const calls: string[][] = [];
  let grouped = false;
  for (const token of tokens.filter(Boolean)) {
    if (token === "(") calls.push([]);
    if (token === "(" || token === ")") grouped = token === "(";
    else if (grouped) calls.at(-1)!.push(token);
    else calls.push([token]);
  }
  return calls;
}
