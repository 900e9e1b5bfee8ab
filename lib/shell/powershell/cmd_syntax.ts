/** One command of a `cmd` line. */
export interface CmdCommand {
  words: string[];
  redirects: { mark: string; file: string }[];
  /** Its output goes into a pipe. */
  piped: boolean;
}

const WORD = /(?:"[^"]*"?|\^[^]?|[^\s"^&|<>()])+/;
const TOKEN = new RegExp(`\\d?>&\\d|\\d?>>?|<|&&?|\\|\\|?|[()\\n]|${WORD.source}`, "g");

function unquote(word: string): string {
  return word.replace(/"([^"]*)"?|\^([^]?)/g, "$1$2");
}

/** The words of a Windows command line. */
export function splitWords(line: string): string[] {
  return (line.match(/(?:"[^"]*"?|[^\s"])+/g) ?? []).map((word) => word.replaceAll('"', ""));
}

/** Splits a line of `cmd` into its commands. It accepts any text. */
export function parseCmd(line: string): CmdCommand[] {
  const commands: CmdCommand[] = [{ words: [], redirects: [], piped: false }];
  const tokens = line.match(TOKEN) ?? [];
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at], command = commands.at(-1)!;
    if (/^\d?>&/.test(token)) continue;
    if (/^(\d?>|<)/.test(token)) command.redirects.push({ mark: token, file: unquote(tokens[++at] ?? "") });
    else if (!/^[&|()\n]/.test(token)) command.words.push(unquote(token));
    else {
      command.piped = token === "|";
      commands.push({ words: [], redirects: [], piped: false });
    }
  }
  return commands.filter(({ words, redirects }) => words.length || redirects.length);
}
