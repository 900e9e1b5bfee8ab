// Loading the full parser costs more than all the rest of a passing call. This reads the commands that need none of
// its depth into the same tree, and declines everything else.
import type { Command, ParsedScript, Redirect, Statement, Word, WordPart } from "unbash";

const LONGEST = 10_000;
/** In double quotes, a `$` that starts nothing is itself. */
const WORD = /(?:[\w@%+=:,./^~*-]|\\.|'[^']*'|"(?:[^"\\$`]|\\.|\$(?=["|) ]))*")+/y;
const QUOTED = /\\(.)|'([^']*)'|"((?:[^"\\]|\\.)*)"/g;
/** How agents pass a message of several lines. */
const MESSAGE = /(?<= )"\$\(cat <<'(\w+)'\n((?:(?!\1)[^\n]*\n)*)\1\n *\)"(?![^ \t\n;|&])/y;
const OPERATOR = /(&&|\|\||\|(?!&)|;(?![;&])|\n)\n*/y;
const REDIRECT = /(\d?)(>>|>&|>|<)(?![<>&|(])/y;
const BLANKS = /(?:[ \t]+(?:\\\n)?)*/y;
/** Words that mean something to the grammar when they come first. */
const NOT_A_NAME =
  /=|^(if|then|elif|else|fi|for|select|in|do|done|while|until|case|esac|function|time|coproc|export|declare|typeset|local|readonly|alias|let|eval)$/;

const span = { pos: 0, end: 0 };

/** Words, quotes, `*`, a quoted message, `&&`, `||`, `|`, `;` and simple redirects. Undefined for any other text. */
export function readPlain(source: string): ParsedScript | undefined {
  if (source.length > LONGEST) return undefined;
  const text = source.replace(/[ \t\n]+$/, "");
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
    const message = take(MESSAGE);
    if (message) return messageWord(message);
    const spelled = take(WORD)?.[0];
    // In `a2>f` or `22>f`, the parser decides whose the digits are.
    const read = spelled && !/[<>]/.test(text[at] ?? "") ? plainWord(spelled) : undefined;
    if (spelled && !read) at = Infinity;
    return read;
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
    const operator = at === text.length ? "" : take(OPERATOR)?.[1];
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

/** Undefined for a word that has both quotes and something to expand. */
function plainWord(text: string): Word | undefined {
  const bare = text.replace(QUOTED, "");
  if (bare === text) {
    const parts = text.includes("*")
      ? [{ type: "Glob", kind: "star", text, value: text, ...span } as const]
      : undefined;
    return parts && text.includes("~") ? undefined : { type: "Word", text, value: text, parts, ...span };
  }
  if (bare.includes("*") || /^~|=.*~/s.test(text)) return undefined;
  const value = text.replace(QUOTED, (_, escaped, single, double) => escaped ?? single ?? unescaped(double));
  return { type: "Word", text, value, parts: [{ type: "SingleQuoted", text, value, ...span }], ...span };
}

function unescaped(doubleQuoted: string): string {
  return doubleQuoted.replace(/\\([$`"\\])/g, "$1");
}

function messageWord([text, name, body]: RegExpExecArray): Word {
  const redirects = [{
    type: "HereDoc",
    operator: "<<",
    delimiter: { type: "HereDocDelimiter", text: `'${name}'`, value: name, quoted: true, ...span },
    body: { type: "HereDocBody", text: body, ...span },
    ...span,
  }];
  const command = { type: "Command", name: plainWord("cat"), prefix: [], suffix: redirects, args: [], redirects };
  const script = { type: "Script", commands: [{ type: "Statement", command }] };
  const value = text.slice(1, -1), inner = { type: "CommandExpansion", text: value, script, ...span };
  return {
    type: "Word",
    text,
    value,
    parts: [{ type: "DoubleQuoted", text, parts: [inner], ...span } as WordPart],
    ...span,
  };
}
