import { isList } from "../bash/variables.ts";
import type { Arg } from "../program.ts";
import type { Builtin, Builtins } from "../registry.ts";

const LETTERS: Record<string, string> = { a: "allexport", e: "errexit", f: "noglob", n: "noexec", x: "xtrace" };

/** Applies the options of `set` or of a shell's command line to `flags`. Gives the other letters and what follows. */
export function readFlags(args: Arg[], flags: Set<string>): { letters: string; rest?: Arg[] } {
  let letters = "", at = 0;
  for (; at < args.length; at++) {
    const { text } = args[at];
    if (text === "--" || text === "-") return { letters, rest: args.slice(at + 1) };
    if (!/^[-+]/.test(text)) return { letters, rest: args.slice(at) };
    if (/^--(rcfile|init-file)$/.test(text)) at++;
    if (/^--(version|help)$/.test(text)) flags.add("noexec");
    for (const letter of text[1] === "-" ? "" : text.slice(1)) {
      const flag = letter === "o" || letter === "O" ? args[++at]?.text : LETTERS[letter];
      if (!flag) letters += letter;
      else if (text[0] === "-") flags.add(flag);
      else flags.delete(flag);
    }
  }
  return { letters };
}

/** zsh's options, whose names ignore case and underscores. bash has no such command. */
const setopt: Builtin = ({ name, args, state: { flags } }) => {
  for (const { text } of flags.has("zsh") ? args : []) {
    const flag = text.toLowerCase().replaceAll("_", "").replace("globdots", "dotglob");
    name === "setopt" ? flags.add(flag) : flags.delete(flag);
  }
};

export const builtins: Builtins = {
  async set(call) {
    if (!call.args.length) (await import("../programs/environment.ts")).printVariables(call, []);
    call.state.args = readFlags(call.args, call.state.flags).rest ?? call.state.args;
    return 0;
  },
  shopt({ args, state }) {
    const [mode, ...names] = args.map(({ text }) => text);
    if (!/^-\w*[su]/.test(mode ?? "")) return undefined;
    for (const name of names) mode.includes("s") ? state.flags.add(name) : state.flags.delete(name);
    return 0;
  },
  setopt,
  unsetopt: setopt,
  shift({ args: [count], state }) {
    const by = Number(count?.text ?? 1);
    if (Number.isNaN(by)) state.args = [{ text: "$@", known: false }];
    if (Number.isNaN(by) || state.args.slice(0, by).some(isList)) return undefined;
    if (by > state.args.length) return 1;
    state.args = state.args.slice(by);
    return 0;
  },
  alias({ args, state }) {
    for (const { text } of args) {
      const equals = text.indexOf("=");
      if (equals > 0) state.aliases.set(text.slice(0, equals), text.slice(equals + 1));
    }
  },
  unalias({ args, state }) {
    for (const { text } of args) text === "-a" ? state.aliases.clear() : state.aliases.delete(text);
  },
  trap({ args, state }) {
    const [code, ...signals] = args[0]?.text === "--" ? args.slice(1) : args;
    const onExit = signals.some(({ text }) => /^(EXIT|0)$/i.test(text));
    if (!signals.length || /^-[lp]$/.test(code.text)) return 0;
    const kept = onExit ? state.traps.filter((trap) => !trap.onExit) : state.traps;
    // A signal from outside is not the call's doing, but its own failures and returns are.
    const fires = onExit || signals.some(({ text }) => /^(ERR|RETURN|DEBUG)$/i.test(text));
    const onError = signals.every(({ text }) => /^ERR$/i.test(text));
    state.traps = fires && code.text !== "-" ? [...kept, { code, onExit, onError }] : kept;
    return 0;
  },
};
