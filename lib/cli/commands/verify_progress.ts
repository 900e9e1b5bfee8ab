import { ago, formatDuration } from "../../base/duration.ts";
import { plainOutput } from "../../contract/output/plain.ts";
import type { Verified } from "../../contract/verify.ts";
import { redact } from "../../ledger/redact.ts";
import { markOf, stateWord } from "../check_status.ts";
import { asLine, asText, print, style } from "../terminal.ts";

const REDRAW_MS = 120;
/** Without a terminal, a long run shows this often that it is alive. */
const HEARTBEAT_MS = 30_000;

/** Shows a run as it goes: at a terminal a live line for each running check, elsewhere a line when one starts. */
export class Progress {
  readonly #running = new Map<string, { since: number; last: string }>();
  readonly #isLive = Deno.stdout.isTerminal() && Deno.env.get("TERM") !== "dumb";
  readonly #timer = setInterval(
    () => this.#show(...this.#isLive ? [] : this.#lines()),
    this.#isLive ? REDRAW_MS : HEARTBEAT_MS,
  );
  #drawn = 0;

  step(check: string, step: "start" | "wait" | "output", text = ""): void {
    if (step === "output") {
      const last = plainOutput(text.slice(-2000)).trim().split("\n").at(-1), entry = this.#running.get(check);
      if (last && entry) entry.last = last;
      return;
    }
    const last = step === "start" ? "running" : "waiting for the run in progress";
    this.#running.set(check, { since: performance.now(), last });
    this.#show(...this.#isLive ? [] : [`… ${asLine(check)}: ${last}`]);
  }

  result(result: Verified): void {
    const { check, state, reason, receipt, ran } = result;
    this.#running.delete(check);
    const when = receipt && (ran ? formatDuration(receipt.ms) : `ran ${ago(receipt.at)}, on the same inputs`);
    const showsTail = state === "failed" || (state === "unverified" && !result.approval);
    const tail = showsTail && receipt?.tail
      ? asText(receipt.tail).split("\n").map((line) => `    ${line}`.trimEnd())
      : [];
    this.#show(
      `${markOf(result)} ${style.bold(asLine(check))} ${stateWord(result)}: ${asLine(reason)}${
        when ? style.dim(` (${when})`) : ""
      }`,
      ...tail,
    );
  }

  [Symbol.dispose](): void {
    clearInterval(this.#timer);
    this.#running.clear();
    this.#show();
  }

  #lines(width = 120): string[] {
    return [...this.#running].map(([check, { since, last }]) =>
      asLine(
        `… ${check} ${Math.floor((performance.now() - since) / 1000)}s  ${redact(last)}`.replace(/[^ -\u2e7f]/g, " "),
        width,
      )
    );
  }

  #show(...lasting: string[]): void {
    const live = this.#isLive ? this.#lines(Math.max(20, (Deno.consoleSize().columns || 80) - 1)).map(style.dim) : [];
    const erase = this.#drawn ? `\x1b[${this.#drawn}A\x1b[J` : "";
    const [first, ...rest] = [...lasting, ...live];
    if (first !== undefined) print(erase + first, ...rest);
    else if (erase) print(`${erase}\x1b[A`);
    this.#drawn = live.length;
  }
}
