// What a rule on code can name, and the pattern that finds each.
import { escapeRegex } from "../../shell/text/regex.ts";
import { IDIOMS, LIBRARY_NAMES } from "./idioms.ts";
import { type Language, LANGUAGES } from "./languages.ts";
import { isCommand } from "./programs.ts";
import { SPAN, spansIn, whole } from "./words.ts";

/** Something that code can have. */
export interface Construct {
  name: string;
  pattern: string;
  sample: string;
  /** Lines on which the pattern finds something else. */
  except?: string;
  language?: Language;
  /** It counts in a comment too. */
  inComments?: boolean;
}

const { javascript, python } = LANGUAGES;

const NOUN =
  "(?: (?:types?|statements?|calls?|comments?|directives?|keyword|function|method|macros?|clauses?|blocks?|code|" +
  "casts?|assertions?|elements?|tags?|helper|hook|operator|annotations?|attributes?|usage|allowed|library|package|" +
  "module|crate|syntax|pattern|class|decorator|api|(?!unless|as|always|sometimes|afterwards|tests)[a-z]+s))?" +
  "(?: for type (?:casting|casts|assertions?))?";
const ARTICLE =
  "(?:the |a bare |inline |new |global |raw |bare |plain |deprecated |legacy |explicit |typescript |direct |" +
  "native |manual |ad-hoc |stdlib |built-in |standard |old |just )?";
/** One thing in a list of what code must not have. */
export const ITEM: string = `${ARTICLE}(?:${IDIOMS.map(([words]) => words).join("|")}|${SPAN})${NOUN}`;

const ITEMS = new RegExp(`${ITEM}|interfaces|types?|type aliases`, "gi");
/** An item is tried without the words around it, so an idiom's lookarounds are left out. */
const IDIOM_ITEMS = IDIOMS.map(([words]) => whole(`${ARTICLE}(?:${words.replace(/\(\?[=<][^)]*\)/g, "")})${NOUN}`));
const LIBRARY = whole(`${LIBRARY_NAMES}|requests|express|moment|chalk|ws|pg|anyhow|log|reflect|logging|mock`);
/** The names of agents' tools look like names in code. */
const TOOL =
  /^(Read|Write|Edit|MultiEdit|Bash|Task|Agent|Grep|Glob|Web(Fetch|Search)|TodoWrite|AskUserQuestion|mcp__.*)$/;

function constructOf(item: string): Construct | undefined {
  if (item.includes("`Any`")) {
    return { name: "Any", pattern: "(?:\\w: |-> |\\[|, )Any(?=[\\]),:]| [=|]|$)", sample: "a: Any" };
  }
  const idiom = IDIOMS[IDIOM_ITEMS.findIndex((words) => words.test(item))];
  if (idiom) {
    const [, language, pattern, sample, except] = idiom, word = /`(\w+)/.exec(item)?.[1] ?? "";
    const named = (text: string) => text.replace("$&", () => word);
    return {
      name: item,
      language,
      pattern: named(pattern),
      except,
      sample: named(sample),
      inComments: /^\/[/*]/.test(sample),
    };
  }
  const [span] = spansIn(item);
  if (!span) return undefined;
  // Elixir gives a function's arity.
  const code = span.replace(/(?<!^new \w+)\((?:\.\.\.|…)?\)$/, "(").replace(/(?<=\.\w+)\/\d$/, "(");
  const [, generic] = /^(?:typing\.)?(Optional|Union|List|Dict|Tuple|Set)(?:\[.*\])?$/.exec(span) ?? [];
  if (generic && (span.includes("[") || /^(typing|Optional|Union|Dict|List|Tuple)/.test(span))) {
    return { name: generic, pattern: `\\b${generic}\\[`, sample: `a: ${generic}[int]`, language: python };
  }
  if (span === "Array<T>") return { name: span, pattern: "\\bArray<", sample: span, language: LANGUAGES.typescript };
  if (
    /^(?:github\.com|golang\.org|gopkg\.in|go\.uber\.org)\/[\w./-]+$|^(?:io\/ioutil|math\/rand|encoding\/json|os\/exec)$/
      .test(span)
  ) {
    return { ...moduleOf(span, false), language: LANGUAGES.go };
  }
  if (/^<[a-z]+>$/.test(span)) {
    return { name: span, pattern: `${span.slice(0, -1)}[\\s/>]`, sample: span, language: javascript };
  }
  if (LIBRARY.test(span) || /` (?:library|package|module)$/.test(item) || /^node:[\w/]+$/.test(span)) {
    return moduleOf(span, false);
  }
  if (/^@[\w.-]+\/[\w./-]+$/.test(span) && !/^@ts-/.test(span)) return moduleOf(span, true);
  const isDistinct =
    /\w[.(!]|^[.@#]\w|^# |^#\[|^\/\/|\w::\w|\w_\w|^_|^(?:as|new) \w|^export |[a-z][A-Z]|^[A-Z][a-z]+$|-(?:disable|ignore)|\{\}$/
      .test(code) || /^\$|:=|^(?:export|import|as|from|eslint|except|pub|use|using) /.test(code);
  const isFile = /^(?:node_modules|__pycache__|\.(?:next|nuxt|venv|git|turbo|cache))$/.test(span) ||
    /^[\w./*-]*\.(?:[jt]sx?|json|md|py|rs|go|toml|ya?ml|env|lock|sh|css|txt)$|\w\/\w/.test(code) &&
      !/^(?:process|import\.meta)\.env$/.test(code);
  if (
    !isDistinct || span.length > 50 || isFile || isCommand(span) || TOOL.test(span) ||
    /\.\.\.|…|<\w+>|^-|^[A-Z_]+$|^@latest$|\b(?:package|module)[._](?:name|module)\b|\bfoo\b/.test(code)
  ) {
    return undefined;
  }
  const isOpen = /[\w.]\*$/.test(code), text = isOpen ? code.slice(0, -1) : code;
  // `print(` is not `console.print(`, but `unwrap(` is always a method.
  const start = !/^[\w$]/.test(text)
    ? ""
    : /^(unwrap|expect)\(|^[a-z]+[A-Z]|^\w+[.!]/.test(text)
    ? "\\b"
    : "(?<![\\w.])";
  return {
    name: span,
    pattern: start + escapeRegex(text) + (isOpen ? "\\w*\\(" : /\w$/.test(text) ? "\\b" : ""),
    sample: isOpen ? `${text}log()` : code.endsWith("(") ? `${code})` : span,
    language: Object.values(LANGUAGES).find(({ marks }) => marks?.test(span)),
    inComments: /^(#|\/\/|@ts-|@(?:param|returns?|type(?:def)?|author|since|see|example|default)\b)|-(disable|ignore)/
      .test(text),
  };
}

/** An import of a module, and unless `isExact` of any beneath it. */
export function moduleOf(name: string, isExact: boolean): Construct {
  const module = escapeRegex(name).replace(/:\\\*$/, ":[\\w/]+"),
    [slash, dot] = isExact || name.endsWith("*") ? ["", ""] : ["/", "."];
  const pattern = `(?:\\bfrom |\\bimport[ (]|\\brequire\\()["']${module}["'${slash}]|` +
    `^\\t(?:\\w+ )?"${module}(?:"$${slash && "|/"})` +
    (/[/:]/.test(name) ? "" : `|^(?:import|from) ${module}(?=[ ${dot}]|$)(?!.* from )`);
  return {
    name: `import ${name}`,
    pattern,
    sample: `import "${name.replace("*", "fs")}"`,
    // Its mocks are used with any runner.
    ...name === "unittest" && { except: "\\bmock\\b" },
    language: name[0] === "@" ? javascript : undefined,
  };
}

/** What each item of a list names. */
export function constructsIn(list: string): (Construct | undefined)[] {
  return list.match(ITEMS)!.map(constructOf);
}
