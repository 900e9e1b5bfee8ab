import type { ArithmeticExpression, Assignment, CommandArgument, ParsedScript, Word, WordPart } from "unbash";
import { checkLimit } from "../limits.ts";
import type { Arg, Stream } from "../program.ts";
import { argOfStream, joinStreams, streamOf, toArg } from "../stream.ts";
import type { Declaration, Values } from "./assignments.ts";
import { type Expander, patternOf, type Piece, separators, splitFields, wordOf } from "./fields.ts";
import { hasWildcard } from "./patterns.ts";
import type { Frame } from "./frame.ts";
import { deeper, runApart, type Shell } from "./shell.ts";

/** Process substitutions get descriptors from here up. */
const FIRST_PIPE = 63;

/** Every expansion of a command's words: braces, `~`, parameters, substitutions, splitting and globs. */
export async function expandWords(words: readonly CommandArgument[], shell: Shell, frame: Frame): Promise<Arg[]> {
  const expansion = new Expansion(shell, { ...frame, masked: true }), args: Arg[] = [];
  for (const written of words) {
    if (written.type === "Assignment") {
      const { expandAssignment } = await import("./assignments.ts");
      const setting = await expandAssignment(written, valuesIn(shell, { ...frame, masked: true }));
      const value = Array.isArray(setting.value) ? toArg("(...)") : setting.value;
      args.push({ ...value, text: `${written.name}=${value.text}`, setting } as Declaration);
      continue;
    }
    for (
      const word of written.parts?.some(({ type }) => type === "BraceExpansion") ? await unbrace(written) : [written]
    ) {
      for (const field of splitFields(await expansion.pieces(word, false), separators(shell))) {
        for (const arg of await glob(field, shell, frame)) checkLimit("words", args.push(arg));
      }
    }
  }
  return args;
}

/** Makes the assignments that stand alone, or that are `exported` to the command after them. */
export async function assignAll(
  assignments: Assignment[],
  exported: boolean,
  shell: Shell,
  frame: Frame,
): Promise<void> {
  const { assign, expandAssignment } = await import("./assignments.ts");
  const values = valuesIn(shell, { ...frame, masked: frame.masked || exported });
  const { steps } = frame.session;
  for (const assignment of assignments) {
    await assign(await expandAssignment(assignment, values), shell, values);
    if (exported) shell.set(assignment.name, shell.get(assignment.name), true);
  }
  // A substitution, if there was one, has left its status.
  if (frame.session.steps === steps && !shell.leaving) shell.status = 0;
}

/** The expansions that an assignment needs. */
export function valuesIn(shell: Shell, frame: Frame): Values {
  return {
    text: (word) => expandText(word, shell, frame),
    fields: (word) => expandWords([word], shell, frame),
    calculate: (text) => calculate(text, shell, frame),
  };
}

/** A word that is neither split nor globbed, such as the value of an assignment. */
export async function expandText(word: Word, shell: Shell, frame: Frame): Promise<Arg> {
  return wordOf(await new Expansion(shell, frame).pieces(word, false));
}

/** A word that is a pattern. `escape` protects its quoted parts. */
export async function expandPattern(
  word: Word,
  shell: Shell,
  frame: Frame,
  escape?: (text: string) => string,
): Promise<Arg> {
  return patternOf(await new Expansion(shell, frame).pieces(word, false), escape);
}

/** The body of a here-document. */
export async function expandQuoted(parts: readonly WordPart[], shell: Shell, frame: Frame): Promise<Arg> {
  return wordOf(await new Expansion(shell, { ...frame, masked: true }).parts(parts, true));
}

/** The value of an arithmetic expression, or undefined when it is not known. */
export function calculate(
  expression: ArithmeticExpression | string | undefined,
  shell: Shell,
  frame: Frame,
): Promise<number | undefined> {
  return new Expansion(shell, frame).calculate(expression);
}

async function unbrace(word: Word): Promise<Word[]> {
  const sources = (await import("./braces.ts")).expandBraces(word.text), words: Word[] = [];
  for (const source of sources) if (source) words.push(await parseWord(source));
  return words;
}

async function parseWord(text: string): Promise<Word> {
  const literal: Word = { type: "Word", text, value: text, pos: 0, end: 0 };
  if (/^[\w./-]*$/.test(text)) return literal;
  const command = (await import("unbash")).parse(`: ${text}`).commands[0].command;
  return command.type === "Command" && command.args[0]?.type === "Word" ? command.args[0] : literal;
}

async function glob(field: Piece[], shell: Shell, frame: Frame): Promise<Arg[]> {
  const word = wordOf(field.map((piece) => ({ ...piece, starts: false })));
  if (!word.known || shell.flags.has("noglob") || field.every(({ form }) => form === "quoted")) return [word];
  const pattern = patternOf(field.map((piece) => ({ ...piece, starts: false }))).text;
  const isZsh = shell.flags.has("zsh");
  if (isZsh && field[0].form === "bare" && /^=\w/.test(word.text)) return [toArg(`/usr/bin/${word.text.slice(1)}`)];
  if (!hasWildcard(pattern) && !(shell.flags.has("extendedglob") && /(^|\/)\^/.test(pattern))) return [word];
  if (shell.cwd === undefined && pattern[0] !== "/") return [{ ...word, known: false }];
  const { history } = frame.session, files = { tree: history.view(), deadline: history.deadline };
  const found = isZsh
    ? (await import("../zsh/globs.ts")).expandZshGlob(pattern, shell.cwd ?? "/", files, shell.flags)
    : { paths: (await import("./globs.ts")).expandGlob(pattern, shell.cwd ?? "/", files, shell.flags), orNone: false };
  if (!found) return [{ ...word, text: word.text.replace("@(", "("), known: false }];
  const { paths, orNone } = found;
  if (!paths.length && !orNone && !shell.flags.has("nullglob")) paths.push(word.text);
  return paths.map((text) => ({ ...word, text, found: true }));
}

class Expansion implements Expander {
  constructor(readonly shell: Shell, private frame: Frame) {}

  async pieces(word: Word, quoted: boolean): Promise<Piece[]> {
    const parts = word.parts ?? [{ type: "Literal", text: word.text, value: word.value, pos: 0, end: 0 }];
    const tilde = !quoted && parts[0]?.type === "Literal" && /^(\w+=)?~([\w+-]*)(?=\/|$)/.exec(parts[0].text);
    if (!tilde || (tilde[0] === parts[0].text && parts.length > 1)) return await this.parts(parts, quoted);
    const [{ length }, name = "", user] = tilde, first = parts[0] as WordPart & { value: string };
    const rest = { ...first, text: first.text.slice(length), value: first.value.slice(length) };
    const home = this.home(user);
    return [
      { ...home, text: name + home.text, form: "quoted" },
      ...await this.parts([rest, ...parts.slice(1)], quoted),
    ];
  }

  async parts(parts: readonly WordPart[], quoted: boolean): Promise<Piece[]> {
    const pieces: Piece[] = [];
    let length = 0;
    if (parts.length > 1 && this.shell.flags.has("zsh")) {
      parts = (await import("../zsh/parameters.ts")).withSuffixes(parts);
    }
    for (const part of parts) {
      for (const piece of await this.part(part, quoted)) {
        checkLimit("words", pieces.push(piece));
        checkLimit("text", length += piece.text.length);
      }
    }
    return pieces;
  }

  async source(text: string): Promise<Arg> {
    return wordOf(await this.pieces(await parseWord(text), true));
  }

  async calculate(expression: ArithmeticExpression | string | undefined): Promise<number | undefined> {
    const inner = new Expansion(this.shell, deeper(this.frame));
    return (await import("./arithmetic.ts")).evaluateArithmetic(expression, inner);
  }

  private async part(part: WordPart, quoted: boolean): Promise<Piece[]> {
    const form = quoted ? "quoted" : "loose", bare = (text: string): Piece => ({ text, known: true, form: "bare" });
    switch (part.type) {
      case "Literal":
        return quoted ? [{ text: part.value, known: true, form }] : unescape(part.text);
      case "SingleQuoted":
      case "AnsiCQuoted":
        return [{ text: part.value, known: true, form: "quoted" }];
      case "DoubleQuoted":
      case "LocaleString":
        return part.parts.length ? this.parts(part.parts, true) : [{ text: "", known: true, form: "quoted" }];
      case "Glob":
        return part.parts ? [bare("["), ...await this.parts(part.parts, false), bare("]")] : [bare(part.text)];
      case "ExtendedGlob":
        return part.parts
          ? [bare(`${part.operator}(`), ...await this.parts(part.parts, false), bare(")")]
          : [bare(part.text)];
      case "BraceExpansion":
        return part.parts ? [bare("{"), ...await this.parts(part.parts, quoted), bare("}")] : unescape(part.text);
      case "SimpleExpansion":
      case "ParameterExpansion": {
        const inner = new Expansion(this.shell, deeper(this.frame));
        if (this.shell.flags.has("zsh")) {
          return (await import("../zsh/parameters.ts")).expandZshParameter(part, quoted, inner);
        }
        return (await import("./parameters.ts")).expandParameter(part, quoted, inner);
      }
      case "ArithmeticExpansion": {
        const value = await this.calculate(part.expression);
        return [{ text: String(value ?? part.text), known: value !== undefined, form }];
      }
      case "CommandExpansion": {
        const output = await argOfStream(await this.substitute(part.script, part.text), part.text);
        let end = output.text.length;
        while (output.text[end - 1] === "\n") end--;
        const found = output.origins!.some(({ costly, action }) => costly || /^(ls|git)$/.test(action?.program ?? ""));
        return [{ ...output, text: output.text.slice(0, end), found, form }];
      }
      case "ProcessSubstitution":
        return [{ ...await this.pipe(part.script, part.operator, part.text), form: "quoted" }];
    }
  }

  private home(user: string): Arg {
    const { cwd } = this.shell;
    const value = user === "+" ? cwd : this.shell.get({ "": "HOME", "-": "OLDPWD" }[user] ?? "");
    if (typeof value === "string") return { text: value, known: true };
    return value ? { text: value.text, known: value.known } : { text: `~${user}`, known: false };
  }

  private async substitute(script: ParsedScript | undefined, source: string): Promise<Stream> {
    // The parser leaves out a script that lies too deep.
    if (!script) checkLimit("nesting", Infinity);
    if (script!.errors?.length && this.shell.flags.has("zsh")) {
      script = (await import("../zsh/syntax.ts")).parseZsh(source.replace(/^(?:[$<]\(|`)([^]*).$/, "$1"));
    }
    const subshell = this.shell.subshell(), output = subshell.capture();
    subshell.flags.delete("errexit");
    const only = script!.commands.length === 1 ? script!.commands[0].command : undefined;
    const { actions } = this.frame.session;
    if (only?.type === "Command" && !only.name && /^(\$\(|`)\s*</.test(source)) {
      const { prefix, suffix, args, redirects, pos, end } = only, name = await parseWord("cat");
      await runApart({ type: "Command", name, prefix, suffix, args, redirects, pos, end }, subshell, this.frame);
      Object.assign(actions.at(-1)!, { program: "", argv: [] });
    } else this.shell.status = await runApart(script!, subshell, this.frame);
    return output.length ? joinStreams(output) : streamOf("");
  }

  private async pipe(script: ParsedScript | undefined, operator: "<" | ">", source: string): Promise<Arg> {
    const { shell } = this, input = operator === "<" ? await this.substitute(script, source) : undefined;
    const descriptor = FIRST_PIPE + shell.channels.size, written: Stream[] = [];
    if (!input && script) {
      const reader = shell.subshell();
      shell.waiting = [...shell.waiting, async () => {
        reader.channels.set(0, { input: joinStreams(written) });
        await runApart(script, reader, this.frame);
      }];
    }
    shell.channels.set(descriptor, { input, take: (output) => void written.push(output) });
    const origins = input?.origins.filter(({ read, variable }) => !read && !variable);
    return { text: `/dev/fd/${descriptor}`, known: true, origins };
  }
}

/** Unquoted source text, in which a backslash quotes the next character. */
function unescape(text: string): Piece[] {
  return text.split(/\\(.)/s).flatMap((piece, at): Piece[] =>
    at % 2 && piece === "\n" ? [] : [{ text: piece, known: true, form: at % 2 ? "quoted" : "bare" }]
  );
}
