// "Never use `console.log`", "No default exports": text that must not be added to source files.
import { COMMENT_LINE } from "../../../hooks/gates/rules/presets/source_files.ts";
import { escapeRegex } from "../../shell/text/regex.ts";
import { isCommand } from "./command_rules.ts";
import type { Form, Surroundings } from "./form.ts";
import { type Language, LANGUAGES } from "./languages.ts";
import { messageRule } from "./message_rules.ts";
import { samplePath } from "./samples.ts";
import { filesFor } from "./source_files.ts";
import { idFrom, type WrittenRule } from "./statement.ts";
import { ALWAYS, EMOJI, listOf, NEVER, RATHER, REMEDY, SPAN, SPANS, spansIn, whole } from "./words.ts";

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
  ["`const enum`", typescript, "\\bconst enum ", "const enum A {}"],
  ["`namespace`|(?:typescript )namespaces", typescript, "^(?:export )?namespace \\w", "namespace A {}"],
  ["`export \\*`", javascript, "^export \\* ", 'export * from "a";'],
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
  ["classes", javascript, "^[ \\t]*(?:export |default |abstract )*class \\w", "class A {}"],
  ["commonjs|`require`", javascript, "(?<![\\w.])require\\([\"']|^module\\.exports\\b", 'require("a");'],
  ["dynamic imports", javascript, "\\bawait import\\(", 'await import("a");'],
  ["inline styles", javascript, "\\bstyle=\\{\\{", "<a style={{ top: 0 }} />"],
  ["`interface`|(?<=types over )interfaces", typescript, "^(?:export )?interface \\w", "interface A {}"],
  ["`try`|`try/catch`", javascript, "\\btry \\{", "try {} finally {}"],
  ["`catch`", javascript, "\\} catch\\b", "try {} catch {}"],
  ["`let`", javascript, "^[ \\t]*let [\\w$[{]", "let a;"],
  ["`debugger`", javascript, "^[ \\t]*debugger\\b", "debugger;"],
  ["bare `?except:?`?", python, "^[ \\t]*except ?:", "except:"],
  ["(?:wildcard|star) imports", python, "^from \\S+ import \\*", "from a import *"],
  ["`print`|print(?= statements)", python, "(?<![\\w.])print\\(", "print(a)"],
  ["`unsafe`|unsafe(?= code| blocks)", rust, "\\bunsafe (?:\\{|fn|impl)", "unsafe {}"],
  ["`?unwrap`?", rust, "\\.unwrap\\(", "a.unwrap()"],
];
const NOUN =
  "(?: (?:types?|statements?|calls?|comments?|directives?|keyword|function|method|macros?|clauses?|blocks?|code|casts?|assertions?|elements?|tags?|helper|hook|operator|annotations?|attributes?|usage|(?!unless|as|always|sometimes|afterwards|tests)[a-z]+s))?" +
  "(?: for type (?:casting|casts|assertions?))?";
const ARTICLE = "(?:the |a bare |inline |new |global |raw |bare |plain |deprecated |legacy |typescript )?";
const ITEM = `${ARTICLE}(?:${IDIOMS.map(([words]) => words).join("|")}|${SPAN})${NOUN}`;

/** The names of agents' tools look like names in code. */
const TOOL =
  /^(Read|Write|Edit|MultiEdit|Bash|Task|Agent|Grep|Glob|Web(Fetch|Search)|TodoWrite|AskUserQuestion|mcp__.*)$/;

function constructOf(item: string): Construct | undefined {
  const idiom = IDIOMS.find(([words]) =>
    whole(`${ARTICLE}(?:${words.replace(/\(\?[=<][^)]*\)/g, "")})${NOUN}`).test(item)
  );
  if (idiom) return { name: item, language: idiom[1], pattern: idiom[2], sample: idiom[3] };
  const [span] = spansIn(item), code = span.replace(/(?<!^new \w+)\((?:\.\.\.|…)?\)$/, "(");
  const [, generic] = /^(?:typing\.)?(Optional|Union|List|Dict|Tuple|Set)(?:\[.*\])?$/.exec(span) ?? [];
  if (generic && (span.includes("[") || /^(typing|Optional|Union|Dict)/.test(span))) {
    return { name: generic, pattern: `\\b${generic}\\[`, sample: `a: ${generic}[int]`, language: python };
  }
  if (/^<[a-z]+>$/.test(span)) {
    return { name: span, pattern: `${span.slice(0, -1)}[\\s/>]`, sample: span, language: javascript };
  }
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
function moduleOf(name: string, isExact: boolean): Construct {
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

function forbid(
  constructs: (Construct | undefined)[],
  around: Surroundings,
  remedies: string[] = [],
): WrittenRule[] | string | undefined {
  if (!constructs.every((one) => one !== undefined)) return undefined;
  const languages = new Set(constructs.flatMap(({ language }) => language ?? []));
  const files = filesFor(languages.has(javascript) ? javascript : [...languages][0], around);
  if (typeof files === "string") return files;
  const writing = (text: string) => ({ write: files.sample, text });
  return [{
    id: idFrom("no", constructs[0].name),
    // "Not directly" leaves it to a wrapper, and the sentence does not say where that is.
    ...around.clause.byHand && { mode: "warn" },
    writes: files.writes.length > 1 ? files.writes : files.writes[0],
    adds: constructs.length > 1 ? constructs.map(({ pattern }) => pattern) : constructs[0].pattern,
    ...!constructs.some(({ inComments }) => inComments) && { except: { text: COMMENT_LINE } },
    catches: constructs.map(({ sample }) => writing(sample)),
    spares: (remedies.length ? remedies : ["total = 1"]).map(writing),
  }];
}

function constructsIn(list: string): (Construct | undefined)[] {
  return list.match(new RegExp(`${ITEM}|interfaces`, "gi"))!.map(constructOf);
}

/** The forms of a rule on code. */
export const CODE_FORMS: Form[] = [
  {
    words: whole(`${NEVER} (?:import|use) (${SPANS}) from \`?([\\w@][\\w@/.-]*)\`?`),
    draft([list, module], around) {
      const names = spansIn(list);
      if (!names.every((name) => /^\w+$/.test(name))) return undefined;
      const some = `\\b(?:${names.join("|")})\\b`, source = escapeRegex(module.toLowerCase());
      const pattern =
        `^from ${source} import .{0,200}${some}|^import \\{(?=[^}]{0,200}\\} from ["']${source}["'])[^}]{0,200}${some}`;
      return forbid([{
        name: `import ${names[0]}`,
        pattern,
        sample: `from ${module.toLowerCase()} import ${names[0]}`,
      }], around);
    },
  },
  {
    words: whole(
      "(?:(?:always )?pin (?:every |all )?(?:(?:github )?actions?|`uses:`)|(?:github )?actions(?: steps)? must be pinned) " +
        "(?:to|by) (?:a )?(?:full )?(?:commit )?shas?(?: with an? (?:\\w+ )?version comment)?",
    ),
    draft() {
      const using = (ref: string) => [{ write: ".github/workflows/example.yml", text: `- uses: a/b@${ref}` }];
      const adds = "\\buses: [\\w./-]+@(?![0-9a-f]{40})";
      return [{
        id: "pin-actions",
        writes: ".github/**/*.{yml,yaml}",
        adds,
        catches: using("v1"),
        spares: using("0".repeat(40)),
      }];
    },
  },
  {
    words: whole(
      `(?:${NEVER}(?: (?:use|using|add|adding|call|calling|write|leave|introduce|commit|cast to|` +
        `(?:suppress|silence|hide) (?:\\w+ )?(?:warnings|errors) with))?|no) (${listOf(ITEM)})|` +
        `(${listOf(ITEM)}) (?:is|are) (?:strictly )?(?:forbidden|prohibited|banned|(?:not|never) allowed)`,
    ),
    draft: ([list, subject], around) => forbid(constructsIn(list ?? subject), around),
  },
  {
    words: whole(
      `(?:${ALWAYS}(?:use|prefer) |(?=${SPAN}${RATHER}))(${REMEDY})${RATHER}(${listOf(ITEM)})`,
    ),
    draft: ([used, list], around) => forbid(constructsIn(list), around, spansIn(used).slice(0, 1)),
  },
  {
    words: whole(
      `${ALWAYS}use \`?(kebab-case|snake_case)\`? for (?:all )?file(?:(?: and (?:folder|directory))? ?name)?s|file(?: ?name)?s (?:(?:must|should) )?(?:use|be|are)(?: in)? \`?(kebab-case|snake_case)\`?|(?:use )?(kebab-case|snake_case) file ?names`,
    ),
    draft(styles, around) {
      const files = filesFor(undefined, around), joint = /kebab/i.test(styles.join()) ? "-" : "_";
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
      `${ALWAYS}use (?:the )?\`node:\` (?:protocol|prefix) for (?:node(?:\\.js)? )?built-?ins?(?: modules?| imports)?`,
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
    words: whole(
      `(?:${NEVER} (?:try to )?import(?:ing)?(?: from)? |(?:${ALWAYS}import (?:\\w+ )?|\\w+ comes? )from ${SPAN}${RATHER}(?:from )?)(${SPANS})|` +
        `(?:no|${NEVER} use) (${SPANS}) imports`,
    ),
    draft([plain, kinds], around) {
      const list = plain ?? kinds;
      const names = spansIn(list).map((name) => name.replace(/\/(\.\.\.|\*+)$/, "")),
        said = around.sentence.block.map(({ text }) => text).join();
      if (!names.every((name) => /^[\w@][\w@/.:-]*(?::\*)?$/.test(name) && !/\.[jt]sx?$/.test(name))) return undefined;
      // "Import from `a/b`, not `a`" leaves what is beneath it.
      return forbid(
        names.map((name) =>
          moduleOf(name, said.includes(`${name}/`) && !list.includes(`${name}/`) || !!around.clause.byHand)
        ),
        around,
      );
    },
  },
  {
    words: whole(
      `(?:${NEVER}(?: (?:use|add|write))?|no) (em[- ]?dash(?:es)?|emojis?)` +
        `(?: in (${listOf("code|(?:code )?comments|docs|documentation|prose|text|commit messages|commits")}))?`,
    ),
    draft([sign, places = "code docs"], around) {
      const isOnFiles = !around.topics.some((topic) =>
        /commit|\bPRs?\b|pull req|respon|communic|tone|chat/i.test(topic)
      );
      const [pattern, sample] = /emoji/i.test(sign) ? [EMOJI, "🎉"] : ["—", "a — b"];
      const code = filesFor(undefined, around), { folder } = around.scope;
      if (!isOnFiles || typeof code === "string" || around.scope.globs) return undefined;
      const rule = (id: string, writes: string[], adds: unknown) => {
        const writing = (text: string) => [{ write: samplePath(writes[0]), text: `// ${text}` }];
        return [{ id: idFrom("no", sign, "in", id), writes, adds, catches: writing(sample), spares: writing("a") }];
      };
      const adds = /code(?! comments)/i.test(places) ? pattern : { pattern, within: "(?://|#|/\\*|^[ \\t]*\\*).*" };
      return [
        .../code|comments/i.test(places) ? rule("code", code.writes, adds) : [],
        .../doc|prose|text/i.test(places) ? rule("docs", [`${folder && `${folder}/**/`}*.{md,mdx}`], pattern) : [],
        .../commit/i.test(places) && !folder
          ? messageRule(idFrom("no", sign, "in commits"), "commits", { says: pattern }, `Fix ${sample}`, "Fix")
          : [],
      ];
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
