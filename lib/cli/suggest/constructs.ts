// What a rule on code can name, and the pattern that finds each.
import { escapeRegex } from "../../shell/text/regex.ts";
import { isCommand } from "./command_rules.ts";
import { type Language, LANGUAGES } from "./languages.ts";
import { SPAN, spansIn, whole } from "./words.ts";

/** Something that code can have. */
export interface Construct {
  name: string;
  pattern: string;
  sample: string;
  language?: Language;
  /** It counts in a comment too. */
  inComments?: boolean;
}

const { typescript, javascript, python, rust } = LANGUAGES;

/** Constructs that have a name, or whose keyword is also an ordinary word. */
const IDIOMS: [words: string, language: Language, pattern: string, sample: string][] = [
  [
    '`any`|any(?= types?)|explicit any|"any"',
    typescript,
    "(?:[\\w)?]: ?|\\bas |<|\\| )any(?= ?(?:[,;)>=|{}[]|$))",
    "let a: any;",
  ],
  ["`var`|var", javascript, "(?:^|[;({])[ \\t]*var [\\w$[{]", "var a;"],
  ["`enum`|(?:typescript )?enums", typescript, "\\benum \\w+ \\{", "enum A {}"],
  ["`const enum`", typescript, "\\bconst enum ", "const enum A {}"],
  ["`namespace`|(?:typescript )?namespaces", typescript, "^(?:export )?namespace \\w", "namespace A {}"],
  ["`export \\*`|barrel (?:files|exports)|wildcard (?:re-)?exports", javascript, "^export \\* ", 'export * from "a";'],
  ["default exports?", javascript, "^export default\\b", "export default a;"],
  ["non-null assertions?|`!`", typescript, "[\\w)\\]]!(?=[.[;,)])(?![^\"'`]{0,80}[\"'`])", "a!.b;"],
  [
    "`as`(?= |$)|type assertions",
    typescript,
    "[\\w)\\]] as (?:[A-Z]\\w*|string|number|any|unknown)(?=[<[;),]|$)",
    "a as B;",
  ],
  ["relative imports", python, "^[ \\t]*from \\.", "from . import a"],
  ["`use client`", javascript, "^[\"']use client[\"']", '"use client";'],
  ["`async`", javascript, "\\basync (?:function\\b|\\w*\\()", "async () => {};"],
  ["`await`", javascript, "\\bawait [\\w(]", "await a;"],
  ["namespace imports", javascript, "^import \\* as ", 'import * as a from "a";'],
  ["`?console`?(?= |$)|`console\\.\\*`", javascript, "\\bconsole\\.\\w+\\(", "console.log(a);"],
  ["classes", javascript, "^[ \\t]*(?:export |default |abstract )*class \\w", "class A {}"],
  ["commonjs|`require`", javascript, "(?<![\\w.])require\\([\"']|^module\\.exports\\b", 'require("a");'],
  ["(?:dynamic|inline) imports", javascript, "\\bawait import\\(", 'await import("a");'],
  ["inline styles", javascript, "\\bstyle=\\{\\{", "<a style={{ top: 0 }} />"],
  ["`interface`|(?<=types over )interfaces", typescript, "^(?:export )?interface \\w", "interface A {}"],
  ["`try`|`try/catch`", javascript, "\\btry \\{", "try {} finally {}"],
  ["`catch`", javascript, "\\} catch\\b", "try {} catch {}"],
  ["`let`", javascript, "^[ \\t]*let [\\w$[{]", "let a;"],
  ["`debugger`", javascript, "^[ \\t]*debugger\\b", "debugger;"],
  [
    "nested ternar(?:y|ies)(?: operators| expressions)?",
    javascript,
    " \\? [^?:\\n]+ : [^?:,;\\n]+ \\? ",
    "a ? b : c ? d : e",
  ],
  ["`eval`|eval", javascript, "(?<![\\w.])eval\\(", "eval(a)"],
  ["`function`(?= keyword| declarations)", javascript, "^(?:export )?(?:async )?function \\w", "function a() {}"],
  [
    "`type`(?= aliases|$)|(?<=interfaces over )(?:types|type aliases)",
    typescript,
    "^(?:export )?type \\w+ = \\{$",
    "type A = {",
  ],
  ["`panic`", LANGUAGES.go, "(?<![\\w.])panic\\(", "panic(a)"],
  ["bare `?except:?`?", python, "^[ \\t]*except ?:", "except:"],
  ["(?:wildcard|star) imports", python, "^from \\S+ import \\*", "from a import *"],
  ["`print`|print(?= statements)", python, "(?<![\\w.])print\\(", "print(a)"],
  ["`unsafe`|unsafe(?= code| blocks)", rust, "\\bunsafe (?:\\{|fn|impl)", "unsafe {}"],
  ["`?unwrap`?", rust, "\\.unwrap\\(", "a.unwrap()"],
];
const NOUN =
  "(?: (?:types?|statements?|calls?|comments?|directives?|keyword|function|method|macros?|clauses?|blocks?|code|casts?|assertions?|elements?|tags?|helper|hook|operator|annotations?|attributes?|usage|allowed|library|package|(?!unless|as|always|sometimes|afterwards|tests)[a-z]+s))?" +
  "(?: for type (?:casting|casts|assertions?))?";
const ARTICLE = "(?:the |a bare |inline |new |global |raw |bare |plain |deprecated |legacy |explicit |typescript )?";
/** One thing in a list of what code must not have. */
export const ITEM: string = `${ARTICLE}(?:${IDIOMS.map(([words]) => words).join("|")}|${SPAN})${NOUN}`;

/** Libraries whose names could as well be a variable's. */
const LIBRARY =
  /^(lodash|axios|moment|express|jquery|dotenv|chalk|enzyme|requests|unittest|structlog|loguru|ioredis|node-fetch)$/;
/** The names of agents' tools look like names in code. */
const TOOL =
  /^(Read|Write|Edit|MultiEdit|Bash|Task|Agent|Grep|Glob|Web(Fetch|Search)|TodoWrite|AskUserQuestion|mcp__.*)$/;

function constructOf(item: string): Construct | undefined {
  if (item.includes("`Any`")) {
    return { name: "Any", pattern: "(?:\\w: |-> |\\[|, )Any(?=[\\]),:]| [=|]|$)", sample: "a: Any" };
  }
  const idiom = IDIOMS.find(([words]) =>
    whole(`${ARTICLE}(?:${words.replace(/\(\?[=<][^)]*\)/g, "")})${NOUN}`).test(item)
  );
  if (idiom) return { name: item, language: idiom[1], pattern: idiom[2], sample: idiom[3] };
  const [span] = spansIn(item), code = span.replace(/(?<!^new \w+)\((?:\.\.\.|…)?\)$/, "(");
  const [, generic] = /^(?:typing\.)?(Optional|Union|List|Dict|Tuple|Set)(?:\[.*\])?$/.exec(span) ?? [];
  if (generic && (span.includes("[") || /^(typing|Optional|Union|Dict|List|Tuple)/.test(span))) {
    return { name: generic, pattern: `\\b${generic}\\[`, sample: `a: ${generic}[int]`, language: python };
  }
  if (/^<[a-z]+>$/.test(span)) {
    return { name: span, pattern: `${span.slice(0, -1)}[\\s/>]`, sample: span, language: javascript };
  }
  if (LIBRARY.test(span) || /` (?:library|package)$/.test(item)) return moduleOf(span, false);
  if (/^@[\w.-]+\/[\w./-]+$/.test(span) && !/^@ts-/.test(span)) return moduleOf(span, true);
  const isDistinct =
    /\w[.(!]|^[.@#]\w|^# |^#\[|^\/\/|::|\w_\w|^_|^(?:as|new) \w|^export |[a-z][A-Z]|^[A-Z][a-z]+$|-(?:disable|ignore)|\{\}$/
      .test(code) || /^\$|:=|^(?:export|import|as|from|eslint) /.test(code);
  const isFile = /^[\w./*-]*\.(?:[jt]sx?|json|md|py|rs|go|toml|ya?ml|env|lock|sh|css|txt)$|\w\/\w/.test(code);
  if (
    !isDistinct || span.length > 50 || isFile || isCommand(span) || TOOL.test(span) ||
    /\.\.\.|…|<\w+>|^-|^[A-Z_]+$/.test(code)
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
    sample: isOpen ? `${text}log()` : span,
    language: Object.values(LANGUAGES).find(({ marks }) => marks?.test(span)),
    inComments: /^(#|\/\/|@ts-)|-(disable|ignore)/.test(text),
  };
}

/** An import of a module, and unless `isExact` of any beneath it. */
export function moduleOf(name: string, isExact: boolean): Construct {
  const module = escapeRegex(name).replace(/:\\\*$/, ":[\\w/]+"), [slash, dot] = isExact ? ["", ""] : ["/", "."];
  const pattern = `(?:\\bfrom |\\bimport[ (]|\\brequire\\()["']${module}["'${slash}]|` +
    (name.includes("/")
      ? `^\\t(?:\\w+ )?"${module}(?:"$${slash && "|/"})`
      : `^(?:import|from) ${module}(?=[ ${dot}]|$)(?!.* from )`);
  return {
    name: `import ${name}`,
    pattern,
    sample: `import "${name.replace("*", "fs")}"`,
    language: name[0] === "@" ? javascript : undefined,
  };
}

/** What each item of a list names. */
export function constructsIn(list: string): (Construct | undefined)[] {
  return list.match(new RegExp(`${ITEM}|interfaces|types|type aliases`, "gi"))!.map(constructOf);
}
