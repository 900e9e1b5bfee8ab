// Adds and removes one entry of a JSON document and touches no other character, so that a removal undoes an addition
// exactly. The library's own `modify` reformats the neighbouring lines.
import { commaAfter, type JsonNode, type JsonPath, nodeAt } from "./jsonc.ts";

const endOf = (node: JsonNode) => node.offset + node.length;
const splice = (text: string, from: number, to: number, put = "") => text.slice(0, from) + put + text.slice(to);

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))![0];
}

/** Where the white space that ends at `offset` begins. */
function spaceBefore(text: string, offset: number): number {
  return text.slice(0, offset).trimEnd().length;
}

/** Writes a value out. `step` is one level of the document's indentation. */
export type Layout = (value: unknown, step: string) => string;

const spreadOut: Layout = (value, step) => JSON.stringify(value, null, step);

/** Adds `value` at the end of the list at `path`, or under `key` at the end of the object there. */
export function addEntry(text: string, path: JsonPath, value: unknown, key?: string, layout = spreadOut): string {
  const container = nodeAt(text, path)!;
  const last = container.children!.at(-1);
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const step = /^[ \t]+(?=["{[])/m.exec(text)?.[0] ?? "  ";
  const outer = indentAt(text, container.offset);
  const indent = last && text.slice(container.offset, last.offset).includes("\n")
    ? indentAt(text, last.offset)
    : outer + step;
  const label = key === undefined ? "" : `${JSON.stringify(key)}: `;
  const entry = `\n${label}${layout(value, step)}`.replaceAll("\n", newline + indent);

  const close = endOf(container) - 1;
  const at = spaceBefore(text, close);
  if (!last) return splice(text, at, at, text.slice(at, close).includes("\n") ? entry : entry + newline + outer);
  if (commaAfter(text, endOf(last)) !== undefined) return splice(text, at, at, `${entry},`);
  return splice(splice(text, at, at, entry), endOf(last), endOf(last), ",");
}

/** Removes the list item or the key at `path`, with its comma. */
export function removeEntry(text: string, path: JsonPath): string {
  const value = nodeAt(text, path)!;
  const entry = value.parent!.type === "property" ? value.parent! : value;
  const container = entry.parent!;
  const previous = container.children![container.children!.indexOf(entry) - 1];
  const own = commaAfter(text, endOf(entry));
  const start = spaceBefore(text, entry.offset);
  // The line break that ends a comment has to stay, unless another follows.
  const endsComment = /\/\/.*$/.test(text.slice(container.offset, start)) &&
    !/^,?[ \t]*\r?\n/.test(text.slice(endOf(entry)));
  let edited = splice(
    own === undefined ? text : splice(text, own, own + 1),
    endsComment ? entry.offset : start,
    endOf(entry),
  );
  const before = own === undefined && previous ? commaAfter(text, endOf(previous)) : undefined;
  if (before !== undefined) edited = splice(edited, before, before + 1);

  const close = endOf(container) - 1 - (text.length - edited.length);
  return edited.slice(container.offset + 1, close).trim() ? edited : splice(edited, container.offset + 1, close);
}
