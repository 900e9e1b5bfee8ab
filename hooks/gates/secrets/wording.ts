import type { Secret } from "../../../lib/secrets/detect.ts";

/** The first few of some distinct items as a phrase: `a, b and 3 more`. */
export function listedWithAnd(items: readonly string[], most = 4): string {
  const all = [...new Set(items)];
  const parts = all.length > most ? [...all.slice(0, most), `${all.length - most} more`] : all;
  return parts.length > 1 ? `${parts.slice(0, -1).join(", ")} and ${parts.at(-1)}` : parts.join("");
}

/** What some secrets are, without their values. */
export function describe(secrets: readonly Secret[]): string {
  return listedWithAnd(secrets.map(({ what }) => what));
}

/** The first and last line, from 1, of each secret. They must be in order. */
export function lineSpans(text: string, secrets: readonly Secret[]): [first: number, last: number][] {
  let line = 1, next = text.indexOf("\n");
  const lineAt = (position: number) => {
    for (; next >= 0 && next < position; next = text.indexOf("\n", next + 1)) line++;
    return line;
  };
  return secrets.map(({ at, value }) => [lineAt(at), lineAt(at + value.length - 1)]);
}
