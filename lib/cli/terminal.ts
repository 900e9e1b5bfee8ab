import width from "fast-string-width";
import { writeAll } from "../base/files.ts";

export { asLine, asText } from "../base/text.ts";

const isColoured = Deno.stdout.isTerminal() && !Deno.noColor && Deno.env.get("TERM") !== "dumb";
const paint = (code: number) => (text: string) => isColoured ? `\x1b[${code}m${text}\x1b[0m` : text;

/** Colours, for a terminal only and never under `NO_COLOR`. */
export const style: Record<"bold" | "dim" | "red" | "green" | "yellow" | "cyan", (text: string) => string> = {
  bold: paint(1),
  dim: paint(2),
  red: paint(31),
  green: paint(32),
  yellow: paint(33),
  cyan: paint(36),
};

/** The marks that start a line of a report. */
export const mark: Record<"good" | "bad" | "note", string> = {
  good: style.green("✓"),
  bad: style.red("✗"),
  note: style.yellow("!"),
};

/** The colour of each way in which a finding or an event can end. */
export const VERDICT_STYLE: Record<"pass" | "observe" | "warn" | "ask" | "deny", (text: string) => string> = {
  pass: style.green,
  observe: style.dim,
  warn: style.cyan,
  ask: style.yellow,
  deny: style.red,
};

let endsWithReader = false;

/** For output that may never end. Any other command finishes its work and keeps its exit code when nobody reads on. */
export function exitWhenUnread(): void {
  endsWithReader = true;
}

function write(stream: typeof Deno.stdout, text: string): void {
  const bytes = new TextEncoder().encode(text);
  try {
    writeAll(stream, bytes);
  } catch (error) {
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
    // The reader, such as `head`, has seen enough.
    if (endsWithReader) Deno.exit(0);
  }
}

/** Prints lines. Text from outside goes through `asText` or `asLine` first. */
export function print(...lines: string[]): void {
  printAll(lines);
}

/** The same for more lines than a call can take as arguments. */
export function printAll(lines: string[]): void {
  if (lines.length) write(Deno.stdout, `${lines.join("\n")}\n`);
}

/** Prints lines on standard error. */
export function printError(...lines: string[]): void {
  if (lines.length) write(Deno.stderr, `${lines.join("\n")}\n`);
}

/** Prints the result of `--json`. */
export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

/** Lines under a title, after an empty line. Without any there is no title either. */
export function titled(title: string, lines: string[]): string[] {
  return lines.length ? ["", style.bold(title), ...lines] : [];
}

/** Lines up the cells of rows. */
export function columns(rows: string[][], indent = ""): string[] {
  const widths = rows[0]?.map((_, column) => Math.max(...rows.map((row) => width(row[column] ?? ""))));
  return rows.map((row) =>
    (indent + row.map((cell, column) => cell + " ".repeat(Math.max(0, widths[column] - width(cell)))).join("  "))
      .trimEnd()
  );
}

/** Whether a person can be asked. */
export function isInteractive(): boolean {
  return Deno.stdin.isTerminal() && Deno.stdout.isTerminal();
}

/** Asks a question at the terminal. An empty answer is `byDefault`; the end of input is no. */
export function confirm(question: string, byDefault = false): boolean {
  write(Deno.stdout, `${style.bold(question)} ${byDefault ? "[Y/n]" : "[y/N]"} `);
  const buffer = new Uint8Array(1024);
  const count = Deno.stdin.readSync(buffer);
  if (count === null) return false;
  const answer = new TextDecoder().decode(buffer.subarray(0, count)).trim().toLowerCase();
  return answer ? answer === "y" || answer === "yes" : byDefault;
}
