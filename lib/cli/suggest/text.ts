import { asLine, mark, style } from "../terminal.ts";
import type { Statement } from "./statement.ts";

/** A statement's place and words, as one line. */
export function statementLine({ file, line, text }: Statement): string {
  return `${style.dim(asLine(`${file}:${line}`))}  ${asLine(text, 160)}`;
}

/** A line for each file that could not be read. */
export function skippedLines(skipped: { file: string; why: string }[]): string[] {
  return skipped.map(({ file, why }) => `${mark.note} ${asLine(`Skipped ${file}: ${why}.`)}`);
}

/** What `--json` tells of a statement. */
export function statementJson({ file, line, text }: Statement): { file: string; line: number; text: string } {
  return { file, line, text };
}

/** What is said of a project without rule files. */
export const NO_RULE_FILES = "No rule files were found, such as CLAUDE.md, AGENTS.md or .claude/settings.json.";
