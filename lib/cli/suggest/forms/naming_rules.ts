// Notes on names: "Files: kebab-case", "camelCase for functions", "Tests are named `test_*.py`".
import { basename } from "../../../base/path.ts";
import { compilePathPatterns } from "../../../base/path_patterns.ts";
import { escapeRegex } from "../../../shell/text/regex.ts";
import { type Drafted, type Form, PARTLY, type Surroundings } from "../form.ts";
import { globOf, type Language, LANGUAGES } from "../languages.ts";
import { anywhereIn } from "../paths.ts";
import { samplePath } from "../samples.ts";
import { filesFor, languageOf } from "../source_files.ts";
import type { WrittenRule } from "../statement.ts";
import { anyOrder, listOf, spansIn } from "../words.ts";
import { layout, ON_STYLE } from "./style_rules.ts";

/** Each letter case, with the names of files and in code that plainly break it. Frameworks dictate some odd ones. */
const CASES: [words: string, inFiles: string, inCode: string, bad: string, good: string][] = [
  [
    "kebab[- ]?case|lowercase with (?:dashes|hyphens)|dash-case",
    "^[^.]*(?:[A-Z]|[a-z]_[a-z])",
    "",
    "myFile",
    "my-file",
  ],
  ["snake[_ ]case|lowercase with underscores", "^[^.]*[A-Z-]", "(?!setUp|tearDown)_?[a-z]+[A-Z]", "myFile", "my_file"],
  ["(?:lower)?camel ?case", "^[^.]*[a-z][_-][a-z]", "_?[a-z]+_[a-z]", "my_file", "myFile"],
  ["pascal ?case|uppercamelcase|capwords", "", "[a-z]\\w*(?: ?[{(:<=]| extends )", "my_file {", "MyFile"],
];
const CASE = `\`?(?:${CASES.map(([words]) => words).join("|")})\`?`;

/** What can be named in code, and what stands before its name. */
const KINDS: [kind: string, words: RegExp, lead: string, sample: string][] = [
  ["functions", /\b(?:functions?|methods?)\b/i, "\\b(?:function|func?|def|fn) ", "function "],
  ["variables", /\bvariables?\b/i, "\\b(?:const|let|var) ", "let "],
  ["classes", /\bclass(?:es)?\b/i, "^(?:\\w+ ){0,3}class ", "class "],
  ["types", /\b(?:types?|interfaces?)\b/i, "^(?:export |pub )?(?:type|interface|struct|enum) ", "type "],
];
/** The same for a variable, in the languages that have no keyword for one and only assign to it. */
const ASSIGNED = new Map<Language | undefined, [lead: string, sample: string]>([
  [LANGUAGES.php, ["\\$", "$"]],
  [LANGUAGES.python, ["^[ \\t]*", ""]],
]);
const NAMED =
  "functions?|methods?|variables?|class(?:es)?|types?|interfaces?|files?|filenames?|folders?|director(?:y|ies)|" +
  "components?";
const ON_NAMES = `${ON_STYLE}|${NAMED}|names?|named|naming|react|vue|modules?|packages?|enums?|structs?|traits?|` +
  "constants?|hooks?|props|parameters|properties|identifiers|lowercase|new|local|stay|for example|" +
  "`[\\w.-]+(?:\\(\\))?`";
const HAS_CASE = new RegExp(CASE, "i"), ONE_CASE = anyOrder([CASE, NAMED], ON_NAMES);

function fileNames([, breach, , bad, good]: typeof CASES[number], around: Surroundings): Drafted {
  if (!breach) return undefined;
  const files = filesFor(languageOf(around), around);
  if (typeof files === "string") return files;
  const names = around.files.filter(compilePathPatterns(files.writes)).map(basename);
  if (isOftenBroken(names, (name) => new RegExp(breach).test(name))) {
    return "many files are named otherwise, so it may be meant for some only";
  }
  const named = (name: string) => [{ write: files.sample.replace("example", name), text: "" }];
  return [{ id: "file-name-case", creates: files.writes, named: breach, catches: named(bad), spares: named(good) }];
}

/** Whether so many names break a rule that it cannot be meant for all. */
function isOftenBroken(names: string[], breaks: (name: string) => boolean): boolean {
  return names.filter(breaks).length > names.length / 10;
}

function componentFiles(around: Surroundings): Drafted {
  const creates = [`${around.scope.folder && `${around.scope.folder}/`}**/components/**/*.{tsx,jsx,vue,svelte}`];
  const names = around.files.filter(compilePathPatterns(creates)).map(basename);
  const breach = "^(?!index|use|\\w+\\.\\w+\\.)[a-z]";
  if (!names.length || isOftenBroken(names, (name) => new RegExp(breach).test(name))) return undefined;
  const named = (name: string) => [{ write: samplePath(creates[0]).replace("example", name), text: "" }];
  return [{
    id: "component-file-case",
    mode: "warn",
    creates,
    named: breach,
    catches: named("my-list"),
    spares: named("MyList"),
  }];
}

function folderNames(around: Surroundings): Drafted {
  const inFolder = around.scope.folder && `${around.scope.folder}/`;
  const names = [
    ...new Set(
      around.files.filter((file) => file.startsWith(inFolder)).flatMap((file) => file.split("/").slice(0, -1)),
    ),
  ];
  // Each new file in such a folder would be blamed for it.
  if (names.some((name) => /[a-z][A-Z]/.test(name))) return undefined;
  const inside = (name: string) => [{ write: `${inFolder}${name}/a.txt`, text: "" }];
  const creates = `${inFolder}**/*[a-z][A-Z]*/**`;
  return [{ id: "folder-name-case", mode: "warn", creates, catches: inside("myFolder"), spares: inside("my-folder") }];
}

/** The rules of a note that gives one letter case. */
function caseRules(note: string, around: Surroundings): Drafted[] {
  const [, written] = ONE_CASE.exec(note) ?? [];
  const style = written && CASES.find(([words]) => new RegExp(`^\`?(?:${words})`, "i").test(written));
  if (!style) return [undefined];
  const words = note.replace(/`[^`]*`/g, ""), [, , breach, bad] = style;
  const isOnFiles = /\bfile|\.(?:[jt]sx|vue)`/i.test(around.sentence.text + around.topics.slice(0, 2));
  if (style === CASES[3] && /component/i.test(words) && isOnFiles) return [componentFiles(around)];
  // "Component files" are only some files, and "class files" no classes.
  if (
    /\b(?:component|hook|class|type|module)\b(?: \w+)? ?file/i.test(words) ||
    /\bfiles?\b/i.test(around.topics.slice(0, 2).join()) && !/file/i.test(words)
  ) {
    return [undefined];
  }
  const language = languageOf(around), assigned = ASSIGNED.get(language);
  // These declare names in other ways.
  if (/\b(?:zig|ex|lua|c)\b/.test(`${language?.extensions}`) && !/\bfile/i.test(words)) return [undefined];
  const inCode = KINDS.filter(([, names]) => breach && names.test(words)).map(([kind, , lead, sample]) =>
    kind === "variables" && assigned
      ? layout(`misnamed ${kind}`, `${assigned[0]}${breach}\\w* = `, `${assigned[1]}${bad} = 1`, around, PARTLY)
      : layout(`misnamed ${kind}`, lead + breach, sample + bad, around, PARTLY)
  );
  return [
    ...inCode,
    .../\bfile/i.test(words) ? [fileNames(style, around)] : [],
    .../folder|director/i.test(words) && style === CASES[0] ? [folderNames(around)] : [],
  ];
}

const TEST_NAME = "`(?:[\\w./*-]+/)?(?:test_(?:\\*|<[\\w -]+>|\\{\\w+\\})\\.py|" +
  "(?:\\*|<[\\w -]+>|\\{\\w+\\}|\\[\\w+\\])?[._](?:test|spec)\\.[a-z]+(?:\\(x\\))?)`";
const DECLARES_TEST = "^(?:(?:async )?def test_|func Test[A-Z]|(?:describe|test|it)\\()";

/** The forms of a note on names. */
export const NAMING_FORMS: Form[] = [
  {
    words: { exec: (text) => HAS_CASE.test(text) ? [text, text] : null },
    draft([text], around) {
      // Each letter case comes with what it is for, before or after it.
      const isOne = text.match(new RegExp(CASE, "gi"))!.length === 1;
      const starts = new RegExp(`^(?:\\w+ )?${CASE}`, "i").test(text);
      const cuts = new RegExp(starts ? `,? (?:and )?(?=${CASE}|\`?[A-Z_]{5})` : `(?<=${CASE}\\)?),? (?:and )?`, "i");
      const drafts = (isOne && ONE_CASE.exec(text) ? [text] : text.split(cuts)).flatMap((note) =>
        caseRules(note, around)
      );
      const rules = drafts.filter(Array.isArray).flat() as WrittenRule[];
      return rules.length ? rules : drafts.find(Boolean);
    },
  },
  {
    words: anyOrder(
      [listOf(TEST_NAME), "tests?|specs?"],
      "tests?|unit|vitest|jest|pytest|files?|modules?|names?|named|naming|pattern|suffix|end|extension|place|put|" +
        "write|live|go|keep|" +
        "co-?located?|next|alongside|beside|near|source|code|implementation|modules?|under test|or|`test_\\*`|" +
        "functions",
    ),
    draft([list], around) {
      const names = spansIn(list).map(basename);
      const marks = [...new Set(names.map((name) => /^test_|[._](?:test|spec)\./.exec(name)![0]))];
      const extension = /\.([a-z]+)(?:\(x\))?$/.exec(names[0])![1];
      const language = Object.values(LANGUAGES).find(({ extensions }) => extensions.includes(extension));
      const isOrder = /nam|convention|file|must|\buse|locat|place|put/i.test(around.clause.text + around.topics[0]);
      if (!language || !isOrder || !/^(?:[jt]sx?|py)$/.test(extension)) return undefined;
      const { folder } = around.scope,
        creates = [anywhereIn(folder, globOf(language)), "!**/{e2e,playwright,cypress}/**"];
      const tests = around.files.filter(compilePathPatterns(creates)).filter((file) =>
        /[._](?:test|spec)\./.test(file)
      );
      if (isOftenBroken(tests, (file) => !marks.some((mark) => file.includes(mark)))) {
        return "many tests are named otherwise, so it may be meant for some only";
      }
      const text = extension === "py" ? "def test_a(): pass" : 'test("a", () => {});';
      const writing = (name: string) => [{ write: `${folder && `${folder}/`}${name}`, text }];
      return [{
        id: "test-file-names",
        ...PARTLY,
        mode: "warn",
        creates,
        adds: DECLARES_TEST,
        require: { name: marks.map((mark) => mark === "test_" ? "^test_" : escapeRegex(mark)) },
        catches: writing(`example.${extension}`),
        spares: writing(marks[0] === "test_" ? "test_example.py" : `example${marks[0]}${extension}`),
      }];
    },
  },
];
