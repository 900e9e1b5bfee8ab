// The one place that names the JSONC library. It is CommonJS and slow to load, so hook code reaches it by `import()`.
import * as jsonc from "jsonc-parser";

/** A place in a JSON document: keys and list positions from the top. */
export type JsonPath = (string | number)[];

/** A parsed document. With errors, `value` is a guess and must not be written back. */
export interface ParsedJsonc {
  value: unknown;
  errors: { message: string; line: number }[];
  /** Keys that occur twice in one object. The later value wins. */
  duplicates: { key: string; line: number }[];
  /** The line of the entry at `path`, or of the nearest entry above it that exists. */
  lineOf(path: JsonPath): number;
}

/** Parses JSON that may have comments and trailing commas. Empty text has the value undefined. */
export function parseJsonc(text: string): ParsedJsonc {
  const found: jsonc.ParseError[] = [];
  const tree = jsonc.parseTree(text, found, { allowTrailingComma: true, allowEmptyContent: true });
  const lineAt = (offset: number) => text.slice(0, offset).split(/\r\n?|\n/).length;
  const duplicates: ParsedJsonc["duplicates"] = [];

  function valueOf(node: jsonc.Node): unknown {
    if (node.type === "array") return node.children!.map(valueOf);
    if (node.type !== "object") return node.value;
    const entries = new Map<string, unknown>();
    for (const { children: [key, value] = [] } of node.children!) {
      if (entries.has(key.value)) duplicates.push({ key: key.value, line: lineAt(key.offset) });
      entries.set(key.value, value && valueOf(value));
    }
    return Object.fromEntries(entries);
  }

  return {
    value: tree && valueOf(tree),
    errors: found.map(({ error, offset }) => ({
      message: jsonc.printParseErrorCode(error).replace(/\B[A-Z]/g, " $&").toLowerCase(),
      line: lineAt(offset),
    })),
    duplicates,
    lineOf(path) {
      for (let depth = path.length; tree && depth >= 0; depth--) {
        const node = jsonc.findNodeAtLocation(tree, path.slice(0, depth));
        if (node) return lineAt((node.parent?.type === "property" ? node.parent : node).offset);
      }
      return 1;
    },
  };
}

/** A value of a document with its position in the text. */
export type JsonNode = jsonc.Node;

/** The value at `path`, with its position. */
export function nodeAt(text: string, path: JsonPath): JsonNode | undefined {
  const tree = jsonc.parseTree(text, [], { allowTrailingComma: true });
  return tree && jsonc.findNodeAtLocation(tree, [...path]);
}

/** The position of the comma that comes next after `offset`, past any space and comments. */
export function commaAfter(text: string, offset: number): number | undefined {
  const scanner = jsonc.createScanner(text, true);
  scanner.setPosition(offset);
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

/** What a document says, with its comments, apart from its spaces and commas. */
export function tokensOf(text: string): string[] {
  const scanner = jsonc.createScanner(text, false), tokens: string[] = [];
  while (scanner.getPosition() < text.length) {
    scanner.scan();
    const raw = text.slice(scanner.getTokenOffset(), scanner.getPosition());
    const token = raw.startsWith('"') ? raw : raw.replace(/\s/g, "");
    if (token && token !== ",") tokens.push(token);
  }
  return tokens;
}
