import { checkLimit } from "../limits.ts";

const ESCAPES: Record<string, string> = {
  a: "\x07",
  b: "\b",
  e: "\x1b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
  "\\": "\\",
};

/** Decodes the backslash escapes of `echo -e` and `printf`. */
export function unescapeText(text: string): string {
  return text.replace(
    /\\(?:(0?[0-7]{1,3})|x([\da-fA-F]{1,2})|u([\da-fA-F]{1,4})|(.))/gs,
    (whole, octal, hex, unicode, char) => {
      if (char) return ESCAPES[char] ?? whole;
      return String.fromCharCode(octal ? parseInt(octal, 8) : parseInt(hex ?? unicode, 16));
    },
  );
}

/** What `printf` prints. Undefined for a conversion that is not followed. */
export function format(template: string, values: string[]): string | undefined {
  const pieces = template.split(/(%[-+ #0]{0,5}\d{0,6}(?:\.\d{1,6})?.)/s);
  let output = "", next = 0;
  do {
    for (const [at, piece] of pieces.entries()) {
      const text = at % 2 === 0 ? unescapeText(piece) : piece === "%%" ? "%" : convert(piece, values[next++] ?? "");
      if (text === undefined) return undefined;
      checkLimit("text", (output += text).length);
    }
  } while (next > 0 && next < values.length);
  return output;
}

function convert(specifier: string, value: string): string | undefined {
  const [, flags, width, precision, letter] = /^%([-+ #0]*)(\d*)(?:\.(\d+))?(.)$/s.exec(specifier)!;
  const number = /^-?\d*$/.test(value) && !/[+ #]/.test(flags) && !precision ? Number(value) : undefined;
  const conversions: Record<string, () => string | undefined> = {
    s: () => value.slice(0, precision ? Number(precision) : undefined),
    b: () => unescapeText(value),
    c: () => value.slice(0, 1),
    q: () => value.replace(/[^\w@%+=:./-]/g, "\\$&") || "''",
    d: () => number?.toString(),
    i: () => number?.toString(),
    x: () => number?.toString(16),
    o: () => number?.toString(8),
  };
  const text = conversions[letter]?.();
  if (flags.includes("-")) return text?.padEnd(Number(width));
  return text?.padStart(Number(width), flags.includes("0") && letter !== "s" ? "0" : " ");
}
