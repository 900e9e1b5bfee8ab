// Loading the full parser costs more than all the rest of a passing call. This reads the commands that need none of
// its depth into the same tree, and declines everything else.
import type { Command, ParsedScript, Redirect, Statement, Word } from "unbash";

const LONGEST = 2000;
const WORD = /(?:[\w@%+=:,./^~-]|'[^']*'|"[^"\\$`]*")+/y;
const OPERATOR = /&&|\|\||\|(?!&)|;(?![;&])|\n/y;
const REDIRECT = /(\d?)(>>|>&|>|<)(?![<>&|(])/y;
const BLANKS = /[ \t]*/y;
/** Words that mean something to the grammar when they come first. */
const NOT_A_NAME =
  /=|^(if|then|elif|else|fi|for|select|in|do|done|while|until|case|esac|function|time|coproc|export|declare|typeset|local|readonly|alias|let|eval)$/;

/** Words, simple quotes, `&&`, `||`, `|`, `;` and simple redirects. Undefined for any other text. */
export function readPlain(source: string): ParsedScript | undefined {
  if (source.length > LONGEST) return undefined;
  const text = source.replace(/[ \t\n]+$/, ""), span = { pos: 0, end: 0 };
  let at = 0;
  const take = (token: RegExp) => {
    BLANKS.lastIndex = at;
    BLANKS.test(text);
    token.lastIndex = BLANKS.lastIndex;
    const match = token.exec(text);
    if (match) at = token.lastIndex;
    return match;
  };

  const word = (): Word | undefined => {
    const spelled = take(WORD)?.[0];
    // In `a2>f` or `22>f`, the parser decides whose the digits are.
    if (!spelled || /[<>]/.test(text[at] ?? "") || (spelled.includes("~") && /^~|=.*~/s.test(spelled))) {
      if (spelled) at = Infinity;
      return undefined;
    }
    const value = spelled.replace(/'([^']*)'|"([^"]*)"/g, "$1$2");
    const parts = value === spelled ? undefined : [{ type: "SingleQuoted", text: spelled, value, ...span } as const];
    return { type: "Word", text: spelled, value, parts, ...span };
  };

  const command = (): Command | undefined => {
    const name = word(), args: Word[] = [], redirects: Redirect[] = [];
    if (!name || NOT_A_NAME.test(name.text)) return undefined;
    while (true) {
      const redirect = take(REDIRECT), target = word();
      if (!target) break;
      if (!redirect) args.push(target);
      else {
        const descriptor = redirect[1] ? { type: "FileDescriptor", value: +redirect[1], ...span } as const : undefined;
        redirects.push({ type: "Redirect", operator: redirect[2] as ">", descriptor, target, ...span });
      }
    }
    if (/[<>]&?$/.test(text.slice(Math.max(0, at - 2), at))) return undefined;
    return { type: "Command", name, prefix: [], suffix: [...args, ...redirects], args, redirects, ...span };
  };

  const statements: Statement[] = [];
  let stages: Command[] = [], links: Statement["command"][] = [], operators: string[] = [];
  while (true) {
    const next = command();
    if (!next) return undefined;
    stages.push(next);
    const operator = at === text.length ? "" : take(OPERATOR)?.[0];
    if (operator === undefined) return undefined;
    if (operator === "|") continue;
    const pipes = stages.slice(1).map(() => "|" as const);
    links.push(pipes.length ? { type: "Pipeline", commands: stages, operators: pipes, prefixes: [], ...span } : next);
    stages = [];
    if (operator.length === 2) {
      operators.push(operator);
      continue;
    }
    const chain = { type: "AndOr", commands: links, operators, ...span } as Statement["command"];
    statements.push({
      type: "Statement",
      command: operators.length ? chain : links[0],
      background: undefined,
      ...span,
    });
    [links, operators] = [[], []];
    if (at === text.length) return { type: "Script", commands: statements, shebang: undefined, ...span };
  }
}
