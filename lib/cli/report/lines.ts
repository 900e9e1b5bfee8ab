import { explain, GatekitError } from "../../base/errors.ts";
import { asText, mark, print, printJson } from "../terminal.ts";

/** What a command found or did, as lines for a person or as JSON. */
export class Report {
  readonly #items: { level: keyof typeof mark; subject: string; text: string }[] = [];

  constructor(private readonly json: boolean) {}

  /** Adds a line about a host's id, or `policy`, `state` and the like. A `bad` one makes the command exit 1. */
  add(level: keyof typeof mark, subject: string, text: string): void {
    this.#items.push({ level, subject, text });
    if (!this.json) print(`${mark[level]} ${asText(text).replaceAll("\n", "\n  ")}`);
  }

  /** Runs one step. A failure that gatekit can explain becomes a line, so that the other steps still happen. */
  async attempt<T>(level: "bad" | "note", subject: string, step: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await step();
    } catch (error) {
      if (!(error instanceof GatekitError || error instanceof Deno.errors.PermissionDenied)) throw error;
      this.add(level, subject, explain(error));
    }
  }

  /** Whether no line so far is `bad`. */
  get ok(): boolean {
    return this.#items.every(({ level }) => level !== "bad");
  }

  /** Ends the report, and gives whether all was well. `details` join the JSON. */
  finish(details: Record<string, unknown> = {}): boolean {
    if (this.json) printJson({ ok: this.ok, ...details, items: this.#items });
    return this.ok;
  }
}
