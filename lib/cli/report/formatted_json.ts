const LINE_WIDTH = 120;

/** JSON laid out as `deno fmt` leaves it: an object has a line for each key, and a short list of values has one line. */
export function formattedJson(value: unknown, indent = "", taken = 0): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const inner = `${indent}  `;
  if (!Array.isArray(value)) {
    const lines = Object.entries(value).filter(([, item]) => item !== undefined).map(([key, item]) => {
      const label = `${inner}${JSON.stringify(key)}: `;
      return label + formattedJson(item, inner, label.length);
    });
    return lines.length ? `{\n${lines.join(",\n")}\n${indent}}` : "{}";
  }
  const items = value.map((item) => formattedJson(item, inner, inner.length));
  const oneLine = `[${items.join(", ")}]`;
  if (!oneLine.includes("\n") && taken + oneLine.length < LINE_WIDTH) return oneLine;
  return `[\n${items.map((item) => inner + item).join(",\n")}\n${indent}]`;
}

/** JSON on one line, spaced as formatters do. */
export function inlineJson(value: unknown): string {
  return JSON.stringify(value, null, 1).replace(/(?<=\[)\n *|\n *(?=\])/g, "").replace(/\n */g, " ");
}
