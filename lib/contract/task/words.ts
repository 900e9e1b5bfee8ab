/**
 * The simple commands in a script, as words without their quotes. Nothing is expanded, unlike in the shell analysis:
 * a pin must stay the same when a glob matches a new test file.
 */
export function simpleCommands(script: string): string[][] {
  const commands: string[][] = [[]];
  const text = script.replaceAll("\\\n", " ")
    .replace(/\$\(dirname (?:-- )?"?\$\{?(?:0|BASH_SOURCE(?:\[0\])?)\}?"?\)|\$\{0%\/\*\}/g, "$$HERE");
  for (const [token] of text.matchAll(/#.*|(?:"(?:\\[^]|[^"\\])*"|'[^']*'|\\.|[^\s;&|()`"'\\])+|[;&|()`\n]/g)) {
    if (/^[;&|()`\n]$/.test(token)) commands.push([]);
    else if (token[0] !== "#") {
      commands.at(-1)!.push(token.replace(/"((?:\\[^]|[^"\\])*)"|'([^']*)'/g, (_, double, single) => double ?? single));
    }
  }
  return commands.filter((words) => words.length);
}

/** A command's operands, and the values of the options that `valued` names. What follows `--` is left out. */
export function splitOptions(
  words: string[],
  valued: string,
): { operands: string[]; option(...names: string[]): string | undefined } {
  const takesValue = valued.split(" ");
  const operands: string[] = [];
  const options = new Map<string, string>();
  for (let at = 0; at < words.length && words[at] !== "--"; at++) {
    const [name, ...inline] = words[at].split("=");
    if (!name.startsWith("-")) operands.push(words[at]);
    else options.set(name, inline.length || !takesValue.includes(name) ? inline.join("=") : words[++at] ?? "");
  }
  return {
    operands,
    option: (...names) => names.map((name) => options.get(name)).find((value) => value !== undefined),
  };
}
