// zsh's own grammar is rewritten into bash's, at the places where the parser stops.
import { type Command, parse, type ParsedScript } from "unbash";

const MAX_REPAIRS = 50;
const LONGEST = 100_000;

/** Each takes the text on both sides of an error, and gives the whole with one form respelled. */
const REPAIRS: [before: RegExp, after: RegExp, respell: (before: string, after: string) => string][] = [
  // `=(command)`
  [/\s=$/, /^\(/, (before, after) => `${before.slice(0, -1)}<${after}`],
  // `for f (a b)`
  [
    /\bfor \w+ \(?$/,
    /^\(?[^()\n]*\)/,
    (before, after) => before.replace(/\(?$/, "in ") + after.replace(/^\(?([^()]*)\)\s*;?/, "$1; "),
  ],
  // `for f in a b; command`
  [/\bfor \w+ in [^;\n]*;[^;\n]*$/, /^/, (before, after) => {
    const at = before.lastIndexOf(";") + 1;
    return before.slice(0, at) + (before.slice(at) + after).replace(/^[^;\n]*/, " do $&; done");
  }],
  // `*.md(N)` and `src/(a|b)`. `globs.ts` tells a qualifier from a group.
  [/[^\s;&|(@] ?$/, /^\([^\n]*\)/, (before, after) => `${before}@${after}`],
  [/\w \([^\s()]*$/, /^\)/, (before, after) => before.replace(/\([^(]*$/, "@$&") + after],
  // `command &|`
  [/&$/, /^\|/, (before, after) => before + after.slice(1)],
  // `{ command }`
  [/[^;&\s][ \t]+\}(?=\s|;|$)/, /^/, (before, after) => before.replace(/(?<![;&\s])[ \t]+\}(?=\s|;|$)/, "; }") + after],
];

/** Parses zsh. What no repair helps keeps the error that it had at first. */
export function parseZsh(source: string): ParsedScript {
  const first = parse(source);
  let script = first, text = source;
  for (let count = 0; script.errors?.length && count < MAX_REPAIRS && source.length < LONGEST; count++) {
    const { pos } = script.errors[0], before = text.slice(0, pos), after = text.slice(pos);
    const repair = REPAIRS.find(([left, right]) => left.test(before.slice(-1000)) && right.test(after.slice(0, 1000)));
    if (!repair) break;
    script = parse(text = repair[2](before, after));
  }
  return script.errors?.length ? first : script;
}

/** `>! FILE` overwrites the file. To bash, the `!` is the file's name. */
export function withClobbers(node: Command): Command {
  let { args } = node;
  const redirects = node.redirects.map((redirect) => {
    if (redirect.type === "HereDoc" || !redirect.operator.includes(">")) return redirect;
    const { target } = redirect;
    if (!target?.text.startsWith("!")) return redirect;
    const words = target.text === "!" ? args.filter(({ pos }) => pos > target.pos) : wordsIn(target.text.slice(1));
    if (words[0]?.type !== "Word") return redirect;
    args = args.filter((word) => word !== words[0]);
    return { ...redirect, target: words[0] };
  });
  const { type, name, prefix, suffix, pos, end } = node;
  return { type, name, prefix, suffix, args, redirects, pos, end };
}

function wordsIn(text: string): Command["args"] {
  const { command } = parse(`: ${text}`).commands[0];
  return command.type === "Command" ? command.args : [];
}
