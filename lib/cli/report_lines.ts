import { asText, mark, print, printJson } from "./terminal.ts";

/** What a command found or did, as lines for a person or as JSON. */
export class Report {
  readonly #json: boolean;
  readonly #items: { level: keyof typeof mark; subject: string; text: string }[] = [];

  constructor(json: boolean) {
    this.#json = json;
  }

  /** Adds a line about a host's id, or `policy`, `state` and the like. A `bad` one makes the command exit 1. */
  add(level: keyof typeof mark, subject: string, text: string): void {
    this.#items.push({ level, subject, text });
    if (!this.#json) print(`${mark[level]} ${asText(text).replaceAll("\n", "\n  ")}`);
  }

  /** Ends the report, and gives whether all was well. `details` join the JSON. */
  finish(details: Record<string, unknown> = {}): boolean {
    const ok = this.#items.every(({ level }) => level !== "bad");
    if (this.#json) printJson({ ok, ...details, items: this.#items });
    return ok;
  }
}
