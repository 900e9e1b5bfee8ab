// What is wrong with a policy file before its keys are looked at.
import { ifPresent } from "../base/files.ts";
import type { ParsedJsonc } from "../base/jsonc.ts";
import type { PolicyProblem } from "./problems.ts";

type TextFault = Omit<PolicyProblem, "file">;

/** What decoding leaves of a byte that is not UTF-8. */
const LOST = "\ufffd";
/** What word processors and web pages put in place of JSON's own characters. */
const LOOKALIKES: [RegExp, string][] = [
  [/[“”„]/, 'The line has curly quotes. Use straight ones (").'],
  [/[\u00a0\u202f\u3000]/, "The line has a no-break or wide space. Use a plain one."],
];

/** In a legacy encoding, a name with an accent would match nothing and nobody would know. A comment does no harm. */
export function encodingFault(path: string, text: string, { value }: ParsedJsonc): TextFault | undefined {
  if (!text.includes(LOST) || !JSON.stringify(value)?.includes(LOST)) return undefined;
  const asWritten = ifPresent(() => new TextDecoder("latin1").decode(Deno.readFileSync(path)));
  // These are that character's own bytes in UTF-8, so the writer meant it.
  if (asWritten?.includes("\xef\xbf\xbd")) return undefined;
  const line = text.split("\n").findIndex((line) => line.includes(LOST)) + 1;
  return { line, message: "This line is not UTF-8, so some of its letters cannot be read. Save the file as UTF-8." };
}

/** The first place at which the text is not JSON. Later errors mostly follow from it. */
export function syntaxFault(text: string, { errors: [error] }: ParsedJsonc): TextFault | undefined {
  if (!error) return undefined;
  const written = text.split("\n")[error.line - 1] ?? "";
  const hints = LOOKALIKES.filter(([pattern]) => pattern.test(written)).map(([, hint]) => hint);
  return { line: error.line, message: [`This is not JSON: ${error.message}.`, ...hints].join(" ") };
}
