// "Never use `console.log`", "No default exports": text that must not be added to source files.
import { COMMENT_LINE } from "../../../hooks/gates/rules/presets/source_files.ts";
import { compilePathPatterns } from "../../base/path_patterns.ts";
import { escapeRegex } from "../../shell/text/regex.ts";
import { isCommand } from "./command_rules.ts";
import type { Form, Surroundings } from "./form.ts";
import { type Language, LANGUAGES, mainLanguage } from "./languages.ts";
import { patternFor } from "./path_rules.ts";
import { samplePath } from "./samples.ts";
import { idFrom, type WrittenRule } from "./statement.ts";
import { ALWAYS, listOf, NEVER, SPAN, SPANS, spansIn, whole } from "./words.ts";

/** Something that code can have. */
interface Construct {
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
  ['`any`|any(?= types?)|"any"', typescript, "(?:[\\w)?]: ?|\\bas |<|\\| )any(?= ?(?:[,;)>=|{}[]|$))", "let a: any;"],
  ["`var`|var", javascript, "(?:^|[;({])[ \\t]*var [\\w$[{]", "var a;"],
  ["`enum`|(?:typescript )?enums", typescript, "\\benum \\w+ \\{", "enum A {}"],
  ["default exports?", javascript, "^export default\\b", "export default a;"],
  ["non-null assertions?|`!`", typescript, "[\\w)\\]]!(?=[.[;,)])(?![^\"'`]{0,80}[\"'`])", "a!.b;"],
  ["classes", javascript, "^[ \\t]*(?:export |default |abstract )*class \\w", "class A {}"],
  ["commonjs|`require`", javascript, "(?<![\\w.])require\\([\"']|^module\\.exports\\b", 'require("a");'],
  ["dynamic imports", javascript, "\\bawait import\\(", 'await import("a");'],
  ["inline styles", javascript, "\\bstyle=\\{\\{", "<a style={{ top: 0 }} />"],
  ["`interface`", typescript, "^(?:export )?interface \\w", "interface A {}"],
  ["`try`|`try/catch`", javascript, "\\btry \\{", "try {} finally {}"],
  ["`catch`", javascript, "\\} catch\\b", "try {} catch {}"],
  ["`let`", javascript, "^[ \\t]*let [\\w$[{]", "let a;"],
  ["`debugger`", javascript, "^[ \\t]*debugger\\b", "debugger;"],
  ["bare `?except:?`?", python, "^[ \\t]*except ?:", "except:"],
  ["(?:wildcard|star) imports", python, "^from \\S+ import \\*", "from a import *"],
  ["`print`|print(?= statements)", python, "(?<![\\w.])print\\(", "print(a)"],
  ["`unsafe`|unsafe(?= code| blocks)", rust, "\\bunsafe (?:\\{|fn|impl)", "unsafe {}"],
  ["`unwrap`", rust, "\\.unwrap\\(", "a.unwrap()"],
];
const NOUN =
  "(?: (?:types?|statements?|calls?|comments?|directives?|keyword|function|method|macros?|clauses?|blocks?|code|casts?|assertions?))?";
const ITEM = `(?:the |new |global )?(?:${IDIOMS.map(([words]) => words).join("|")}|${SPAN})${NOUN}`;
/** Headings that do not narrow a rule on code to one part of the project. */
const GENERAL = new RegExp(
  "^(?:claude|agents?|gemini|md|ai|copilot|instructions?|guide(?:lines?)?|guidance|rules?|code|coding|style|styles|conventions?|standards?|" +
    "general|important|critical|key|core|hard|best|practices?|principles?|patterns?|quality|development|dev|project|repo(?:sitory)?|" +
    "notes?|requirements?|constraints?|do|dos|don'?ts?|s|t|not|never|always|must|types?|typing|safety|strict|error|errors|handling|" +
    "logging|imports?|exports?|formatting|linting|naming|security|language|specific|boundaries|and|for|the|of|to|tips|common|pitfalls|" +
    "gotchas|preferences|contribut\\w+|working|overview|quick|reference|non|negotiables?|mandatory|writing|avoid|things|what|lint|coverage|hygiene|guardrails|in|modules?|comments|checks)$",
  "i",
);

const PART =
  /`|^(front|back|frontend|backend|server|client|api|ui|cli|web|app|components?|schemas?|database|library|public|handlers?|services?|routes?|hooks?|runtime|production|workers?)$/i;

/** The names of agents' tools look like names in code. */
const TOOL =
  /^(Read|Write|Edit|MultiEdit|Bash|Task|Agent|Grep|Glob|Web(Fetch|Search)|TodoWrite|AskUserQuestion|mcp__.*)$/;

function constructOf(item: string): Construct | undefined {
  const idiom = IDIOMS.find(([words]) => whole(`(?:the |new |global )?(?:${words})${NOUN}`).test(item));
  if (idiom) return { name: item, language: idiom[1], pattern: idiom[2], sample: idiom[3] };
  const [span] = spansIn(item), code = span.replace(/(?<!^new \w+)\((?:\.\.\.|…)?\)$/, "(");
  const isDistinct =
    /\w[.(!]|^[.@#]\w|^# |^#\[|^\/\/|::|\w_\w|^_|^(?:as|new) \w|^export |[a-z][A-Z]|^[A-Z][a-z]+$|-(?:disable|ignore)|\{\}$/
      .test(code);
  const isFile = /^[\w./*-]*\.(?:[jt]sx?|json|md|py|rs|go|toml|ya?ml|env|lock|sh|css|txt)$|\w\/\w/.test(code);
  if (!isDistinct || isFile || isCommand(span) || TOOL.test(span) || /\.\.\.|…|<\w+>|^-|^[A-Z_]+$/.test(code)) {
    return undefined;
  }
  const isOpen = /[\w.]\*$/.test(code), text = isOpen ? code.slice(0, -1) : code;
  // `print(` is not `console.print(`, but `unwrap(` is always a method.
  const start = !/^\w/.test(text) ? "" : /^(unwrap|expect|forEach)\(|^\w+[.!]/.test(text) ? "\\b" : "(?<![\\w.])";
  return {
    name: span,
    pattern: start + escapeRegex(text) + (isOpen ? "\\w*\\(" : /\w$/.test(text) ? "\\b" : ""),
    sample: isOpen ? `${text}log()` : span,
    language: Object.values(LANGUAGES).find(({ marks }) => marks?.test(span)),
    inComments: /^(#|\/\/|@ts-)|-(disable|ignore)/.test(text),
  };
}

/** The source files that a rule on code is about, or why that is not clear. */
function filesFor(hint: Language | undefined, around: Surroundings): { writes: string[]; sample: string } | string {
  const { clause, scope, topics, sentence } = around;
  // A file's title names the project, not a part of it.
  const isTitle = sentence.headings[0]?.line <= 8 && !sentence.headings[0].headings.length;
  const words = (isTitle ? topics.slice(0, -1) : topics).flatMap((topic) => topic.match(/[\p{L}`]+/gu) ?? []);
  const named = Object.values(LANGUAGES).find(({ name }) => words.some((word) => name.test(word)));
  const isOnTests = (word: string) => /^test(s|ing)?$/i.test(word);
  // A language's own construct is the same under any topic, so only the name of a part narrows it.
  const folders = new Set(around.files.flatMap((file) => file.toLowerCase().split("/").slice(0, -1).slice(0, 3)));
  const isPart = (word: string) => PART.test(word) || folders.has(word.toLowerCase());
  // A word of the sentence or of its file's path adds nothing to them.
  const known = new Set(
    `${sentence.file} ${sentence.text.slice(sentence.text.indexOf(clause.text))}`.toLowerCase().match(/[\p{L}`]+/gu),
  );
  const narrowing = words.find((word) =>
    !GENERAL.test(word) && !known.has(word.toLowerCase()) && !isOnTests(word) && !named?.name.test(word) &&
    (!hint || isPart(word))
  );
  if (narrowing && !clause.within) {
    return `it stands under "${topics.find((topic) => topic.includes(narrowing))}", which may limit it to some code`;
  }
  const places = clause.within?.map((path) => patternFor(path, around)) ?? scope.globs ??
    [scope.folder && `${scope.folder}/`];
  if (!places.every((place) => place !== undefined) || (clause.within && scope.globs)) {
    return "the place that it names is not plainly a path";
  }
  const inScope = places[0] ? around.files.filter(compilePathPatterns(places)) : around.files;
  const language = hint ?? named ?? mainLanguage(inScope) ?? javascript;
  const tests = clause.tests ??
    ([...words, ...sentence.file.split(/\W/)].some(isOnTests) && !places[0] ? "only" : undefined);
  if (tests && (!language.tests.length || (tests === "only" && scope.globs))) {
    return "its tests cannot be told from other code by their path";
  }
  const ending = language.extensions.length > 1 ? `*.{${language.extensions}}` : `*.${language.extensions[0]}`;
  const names = tests === "only" ? language.tests : [ending];
  const writes = places.flatMap((place) => {
    if (!place) return names;
    return /\/(\*\*(\/\*)?)?$/.test(place)
      ? names.map((name) => `${place.replace(/\/(\*\*(\/\*)?)?$/, "")}/**/${name}`)
      : [place];
  });
  const spared = tests === "never" ? [...language.tests, "**/{test,tests,__tests__,e2e,examples,scripts}/**"] : [];
  return { writes: [...writes, ...spared.map((glob) => `!${glob}`)], sample: samplePath(writes[0]) };
}

function forbid(
  constructs: (Construct | undefined)[],
  around: Surroundings,
  remedies: string[] = [],
): WrittenRule[] | string | undefined {
  if (!constructs.every((one) => one !== undefined)) return undefined;
  if (around.clause.byHand) return "a wrapper may still use it, and the sentence does not say where";
  const languages = new Set(constructs.flatMap(({ language }) => language ?? []));
  const files = filesFor(languages.has(javascript) ? javascript : [...languages][0], around);
  if (typeof files === "string") return files;
  const writing = (text: string) => ({ write: files.sample, text });
  return [{
    id: idFrom("no", constructs[0].name),
    writes: files.writes.length > 1 ? files.writes : files.writes[0],
    adds: constructs.length > 1 ? constructs.map(({ pattern }) => pattern) : constructs[0].pattern,
    ...!constructs.some(({ inComments }) => inComments) && { except: { text: COMMENT_LINE } },
    catches: constructs.map(({ sample }) => writing(sample)),
    spares: (remedies.length ? remedies : ["total = 1"]).map(writing),
  }];
}

function constructsIn(list: string): (Construct | undefined)[] {
  return list.match(new RegExp(ITEM, "gi"))!.map(constructOf);
}

/** The forms of a rule on code. */
export const CODE_FORMS: Form[] = [
  {
    words: whole(
      `(?:${NEVER}(?: (?:use|using|add|adding|call|calling|write|leave|introduce))?|no) (${listOf(ITEM)})|` +
        `(${listOf(ITEM)}) (?:is|are) (?:strictly )?(?:forbidden|prohibited|banned|(?:not|never) allowed)`,
    ),
    draft: ([list, subject], around) => forbid(constructsIn(list ?? subject), around),
  },
  {
    words: whole(
      `${ALWAYS}(?:use|prefer) (?:the )?(${SPANS}(?: \\w+)?|(?:\\w+ ){1,2}(?:exports|types|imports|modules)),? ` +
        `(?:instead of|rather than|(?:and )?not|never|over) (${listOf(ITEM)})`,
    ),
    draft: ([used, list], around) => forbid(constructsIn(list), around, spansIn(used)),
  },
  {
    words: whole(
      `${ALWAYS}use \`?(kebab-case|snake_case)\`? for (?:all )?file(?: ?name)?s|file(?: ?name)?s (?:(?:must|should) )?(?:use|be|are) \`?(kebab-case|snake_case)\`?`,
    ),
    draft([object, subject], around) {
      const files = filesFor(undefined, around), joint = /kebab/i.test(object ?? subject) ? "-" : "_";
      if (typeof files === "string") return files;
      const named = (name: string) => [{ write: files.sample.replace("example", name), text: "" }];
      // Frameworks name some files with brackets and underscores, so only the plain breach is stopped.
      const breach = joint === "-" ? "^[^.]*(?:[A-Z]|[a-z]_[a-z])" : "^[^.]*[A-Z-]";
      const examples = { catches: named("myFile"), spares: named(`my${joint}file`) };
      return [{ id: "file-name-case", creates: files.writes, named: breach, ...examples }];
    },
  },
  {
    words: whole(
      `${ALWAYS}use (?:the )?\`node:\` (?:protocol|prefix) for (?:node(?:\\.js)? )?built-?ins?(?: modules| imports)?`,
    ),
    draft(_, around) {
      const pattern =
        `\\bfrom ["'](?:fs|path|os|url|util|crypto|http|https|net|stream|events|child_process)(?:/promises)?["']`;
      return forbid([{ name: "bare built-ins", pattern, sample: 'import a from "fs";', language: javascript }], around);
    },
  },
  {
    words: whole(
      `${ALWAYS}(?:use|indent with) (tabs|(?:2|4|two|four)[ -]spaces?)(?: for)?(?: indentation)?(?:,? not (?:tabs|spaces))?`,
    ),
    draft([unit], around) {
      if (!/indent|not /i.test(around.clause.text)) return undefined;
      const [name, pattern, sample] = /tabs/i.test(unit) ? ["spaces", "^  +[^ *]", "  a"] : ["tabs", "^\\t", "\ta"];
      return forbid([{ name, pattern, sample }], around);
    },
  },
  {
    words: whole(`${NEVER} import(?:ing)?(?: from)? \`([\\w@][\\w@/.:-]*)\``),
    draft([name], around) {
      const module = escapeRegex(name),
        pattern =
          `(?:\\bfrom |\\bimport[ (]|\\brequire\\()["']${module}["'/]|^(?:import|from) ${module}(?=[ .]|$)(?!.* from )`;
      return forbid([{ name: `import ${name}`, pattern, sample: `import "${name}"` }], around);
    },
  },
  {
    words: whole(
      "(?:(?:max(?:imum)? )?line (?:length|width)(?: limit)?(?::| is| of)?|(?:keep|limit) lines (?:to|under)) " +
        "(\\d{2,3})(?: char(?:acter)?s)?(?: max(?:imum)?)?",
    ),
    draft: ([most], around) =>
      forbid([{ name: "long lines", pattern: `^.{${+most + 1}}`, sample: "x".repeat(+most + 1) }], around),
  },
];
