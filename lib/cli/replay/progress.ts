const REDRAW_MS = 100;
const BAR = 24;

/** A progress line on standard error, for a terminal only. It is wiped when disposed. */
export class ProgressBar {
  readonly #isShown = Deno.stderr.isTerminal() && Deno.env.get("TERM") !== "dumb";
  #drawnAt = -Infinity;

  /** `label` is asked for only when the line is drawn. */
  show(fraction: number, label: () => string): void {
    if (!this.#isShown || performance.now() - this.#drawnAt < REDRAW_MS) return;
    this.#drawnAt = performance.now();
    const done = Math.min(1, fraction || 0);
    this.#draw(`${"█".repeat(done * BAR).padEnd(BAR, "░")} ${Math.floor(done * 100)}% ${label()}`);
  }

  #draw(text: string): void {
    Deno.stderr.writeSync(new TextEncoder().encode(`\r\x1b[K${text}`));
  }

  [Symbol.dispose](): void {
    if (this.#drawnAt > -Infinity) this.#draw("");
  }
}
