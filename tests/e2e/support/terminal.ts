import type { RunOptions, Sandbox } from "../../support/sandbox.ts";

/** A program in a real terminal: a tmux server of its own, which ends with this object. */
export class Terminal {
  private constructor(readonly sandbox: Sandbox, readonly socket: string) {}

  /** Starts `words`. When they end, the screen shows `exit: N` and stays. */
  static async open(sandbox: Sandbox, words: string[], options: RunOptions = {}) {
    const terminal = new Terminal(sandbox, `${sandbox.home}/tmux-${crypto.randomUUID().slice(0, 8)}`);
    const script = ["sh", "-c", '"$@"; echo "exit: $?"; sleep 600', "sh", ...words];
    await terminal.#tmux(["new-session", "-d", "-x", "160", "-y", "100", ...script], options);
    return terminal;
  }

  async #tmux(args: string[], options?: RunOptions) {
    const { code, stdout, stderr } = await this.sandbox.run(["tmux", "-u", "-S", this.socket, ...args], options);
    if (code !== 0) throw new Error(`tmux ${args[0]}: ${stderr}`);
    return stdout;
  }

  /** Presses keys, by tmux's names. A word that is no key's name is typed. */
  async press(...keys: string[]) {
    await this.#tmux(["send-keys", ...keys]);
  }

  /** Waits until the screen shows something, and gives the screen. */
  async shows(pattern: RegExp) {
    for (let attempt = 0;; attempt++) {
      const screen = await this.#tmux(["capture-pane", "-p", "-J", "-S", "-200"]);
      if (pattern.test(screen)) return screen;
      if (attempt > 600) throw new Error(`The terminal never showed ${pattern}:\n${screen.trimEnd()}`);
      await new Promise((resume) => setTimeout(resume, 100));
    }
  }

  async [Symbol.asyncDispose]() {
    await this.#tmux(["kill-server"]);
  }
}
