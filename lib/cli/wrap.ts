// Apart from `terminal.ts`, which every command loads, since the package takes 25 ms to load.
import { wrapAnsi } from "fast-wrap-ansi";

/** Breaks text between words to fit the terminal, with `indent` before each line but the first. */
export function wrap(text: string, indent = ""): string[] {
  const most = Math.min(100, Deno.stdout.isTerminal() && Deno.consoleSize().columns || 100);
  return text.split("\n").flatMap((paragraph, index) => {
    const lead = (index ? indent : "") + /^ */.exec(paragraph)![0];
    return wrapAnsi(paragraph, most - Math.max(lead.length, indent.length)).split("\n")
      .map((line, row) => (row ? indent : lead) + line);
  });
}
