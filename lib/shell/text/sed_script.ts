import type { RegexSyntax } from "./regex_syntax.ts";

export interface SedPattern {
  source: string;
  syntax: RegexSyntax;
  ignoreCase: boolean;
}

/** A line number, `$`, `+N`, `first~step`, or a pattern. */
export type Address = string | SedPattern;

/** One command of a sed script. */
export interface SedCommand {
  name: string;
  addresses: Address[];
  negated: boolean;
  /** The replacement of `s` or `y`, the text of `a`, `i` and `c`, or the rest of the line. */
  text?: string;
  pattern?: SedPattern;
  flags?: string;
  /** The file that it writes to. */
  file?: string;
  /** It runs a shell command. */
  runs?: boolean;
}

/** Undefined for a script that sed would refuse. */
export function parseSed(script: string, syntax: RegexSyntax): SedCommand[] | undefined {
  let at = 0, valid = true;
  const take = (token: RegExp) => {
    token.lastIndex = at;
    const text = token.exec(script)?.[0] ?? "";
    at += text.length;
    return text;
  };
  const until = (delimiter: string, isPattern: boolean) => {
    let text = "";
    while (at < script.length && script[at] !== delimiter) {
      const piece = (isPattern && take(/\[\^?\]?(?:\[:\w{1,6}:\]|[^\]\n]){0,200}\]/y)) || take(/\\?[^]/y);
      text += piece === `\\${delimiter}` && !(isPattern && syntax !== "basic" && delimiter === "|") ? delimiter : piece;
    }
    valid &&= at++ < script.length;
    return text;
  };
  const address = (): Address | undefined => {
    const opener = take(/\/|\\[^]/y);
    if (!opener) return take(/\d+(~\d+)?|\$|\+\d+/y) || undefined;
    return { source: until(opener.at(-1)!, true), syntax, ignoreCase: take(/[IM]*/y).includes("I") };
  };
  const restOfLine = () => take(/[^\n]*/y).trim();

  const commands: SedCommand[] = [];
  while (take(/[\s;]*/y), valid && at < script.length) {
    const addresses = [address(), take(/ ?, ?/y) ? address() : undefined].filter((given) => given !== undefined);
    const negated = take(/[ !]*/y).includes("!"), name = script[at++] ?? "?";
    const command: SedCommand = { name, addresses, negated };
    if (name === "s" || name === "y") {
      const delimiter = script[at++], source = until(delimiter, name === "s");
      command.text = until(delimiter, false);
      command.flags = take(/[gpiImMe\d]*/y);
      command.pattern = { source, syntax, ignoreCase: /i/i.test(command.flags) };
      command.runs = command.flags.includes("e");
      if (take(/w/y)) command.file = restOfLine();
    } else if ("aic".includes(name)) {
      take(/ *(\\\n?)?/y);
      command.text = take(/(?:\\[^]|[^\n])*/y).replace(
        /\\([^])/g,
        (_, char) => char === "n" ? "\n" : char === "t" ? "\t" : char,
      );
    } else if ("wW".includes(name)) command.file = restOfLine();
    else if ("rRe#".includes(name)) Object.assign(command, { text: restOfLine(), runs: name === "e" });
    else if (":btTqQlL".includes(name)) command.text = take(/[^\n;}]*/y).trim();
    else valid &&= "{}=dDgGhHnNpPxzF".includes(name);
    commands.push(command);
  }
  return valid ? commands : undefined;
}
