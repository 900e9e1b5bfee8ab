/** Makes control characters, which could move the cursor or hide text, and direction marks visible. Keeps lines. */
export function asText(text: string): string {
  return text.replace(
    // deno-lint-ignore no-control-regex
    /[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff]/g,
    (char) => `\\u{${char.charCodeAt(0).toString(16)}}`,
  );
}

/** `text` as one line of at most `width` characters. */
export function asLine(text: string, width = Infinity): string {
  const line = asText(text).replaceAll("\n", "⏎").replaceAll("\t", " ");
  return line.length > width ? `${line.slice(0, width - 1).toWellFormed()}…` : line;
}
