// Which files a rule on code is about, by its words, its headings and the place of its rule file.
import { compilePathPatterns } from "../../base/path_patterns.ts";
import type { Surroundings } from "./form.ts";
import { globOf, type Language, languageNamed, LANGUAGES, languagesOf } from "./languages.ts";
import { patternFor } from "./paths.ts";
import { samplePath } from "./samples.ts";
import { masked, spansIn, whole } from "./words.ts";

const { javascript, typescript } = LANGUAGES;

/** Words of a heading that narrow what stands under it to one part of the project. */
const PART = whole(
  "`.*|front|back|frontend|backend|server|client|api|ui|cli|web|app|components?|schemas?|database|library|public|" +
    "handlers?|services?|routes?|hooks?|production|workers?|e2e|migrations?|models?|controllers?|plugins?|" +
    "(?:solid|qwik|angular|astro|vue|svelte|preact)(?:js)?",
);
/** These name folders too, but in a heading they are topics. */
const TOPIC = whole(
  "claude|agents?|github|rules?|styles?|conventions?|standards?|core|patterns?|dev|development|project|types?|" +
    "errors?|" +
    "logging|imports?|exports?|security|common|lint|modules?|comments|checks|tests?|testing|code|general",
);
const FRONT = whole("front|frontend|ui|web|components?");
const BACK = whole("back|backend|server");

/** "Billing guidelines" is about a folder `billing`, but "Prisma query patterns" need not be about `prisma`. */
const isAbout = (topic: string, word: string) =>
  whole(`\\W*${word}(?: (?:code|package|module|rules|guidelines|conventions|style|development))?`).test(topic);
const isScript = (language?: Language) => language === javascript || language === typescript;
const isScriptFile = compilePathPatterns([globOf(javascript)]);

/** The source files that a rule on code is about, or why that is not clear. `hint` is the language of what it names. */
export function filesFor(
  hint: Language | undefined,
  around: Surroundings,
): { writes: string[]; sample: string } | string {
  const { clause, scope, sentence } = around, top = sentence.headings[0];
  // A file's title names the project, not a part of it.
  const topics = top?.depth === 1 && top.line <= 8 ? around.topics.slice(0, -1) : around.topics;
  const words = topics.flatMap((topic) => topic.match(/[\p{L}\d`]+/gu) ?? []);
  const named = clause.language ?? words.map(languageNamed).find(Boolean);
  if (hint && named && hint !== named && !(isScript(hint) && isScript(named))) {
    return "it stands under the name of another language";
  }
  const written = clause.within?.map((path) => patternFor(path, around));
  if (written?.includes(undefined) || (written && scope.globs)) return "the place that it names is not plainly a path";
  const part = written ? "" : partOf(words, hint ?? named, around);
  if (typeof part !== "string") {
    return `it stands under "${topics.find((topic) => topic.includes(part.word))}", which may limit it to some code`;
  }
  const places = written as string[] | undefined ?? scope.globs ?? [part || (scope.folder && `${scope.folder}/`)];
  const inScope = places[0] ? around.files.filter(compilePathPatterns(places)) : around.files;
  const language = hint ?? named ?? languagesOf(inScope) ?? javascript;
  if (languagesOf(inScope) && !inScope.some(compilePathPatterns([globOf(language)]))) {
    return "the language that it seems to be about is not used there";
  }
  // Coverage is a topic of testing, and is measured on the other code.
  const nearest = [...words, ...sentence.file.split(/\W/)]
    .find((word) => /^(tests?|testing|coverage|lint\w*|format\w*|quality)$/i.test(word));
  const tests = clause.tests ?? (/^test/i.test(nearest ?? "") && !/test|e2e/.test(places[0]) ? "only" : undefined);
  const isFolder = (place: string) => /\/(\*\*(\/\*)?)?$/.test(place);
  if (tests && (!language.tests.length || (tests === "only" && places[0] && !places.every(isFolder)))) {
    return "its tests cannot be told from other code by their path";
  }
  const names = tests === "only" ? language.tests : [globOf(language)];
  const writes = places.flatMap((place) =>
    !place ? names : isFolder(place) ? names.map((name) => place.replace(/\/(\*\*(\/\*)?)?$/, `/**/${name}`)) : [place]
  );
  const spared = tests === "never" ? [...language.tests, "**/{test,tests,__tests__,e2e,examples,scripts}/**"] : [];
  if (tests === "never" && /\bin library\b/i.test(sentence.text)) spared.push("**/{cmd,bin}/**", "main.*");
  return { writes: [...writes, ...spared.map((glob) => `!${glob}`)], sample: samplePath(writes[0]) };
}

/** The folder that the headings name, nothing if they name no part, or the word that names a part but no folder. */
function partOf(words: string[], language: Language | undefined, around: Surroundings): string | { word: string } {
  const { sentence, clause, scope, files } = around, base = scope.folder && `${scope.folder}/`;
  const own = files.filter((file) => file.startsWith(base)).map((file) => file.slice(base.length));
  const folders = new Set(own.flatMap((file) => file.toLowerCase().split("/").slice(0, -1).slice(0, 2)));
  // A word of the sentence or of its file's path adds nothing to them.
  const known = `${sentence.file} ${clause.text}`.toLowerCase().split(/[^\p{L}\d]+/u);
  const other = languagesOf(own.filter((file) => !isScriptFile(file)));
  const isFolder = (path: string) => files.some((file) => file.startsWith(`${path.replace(/\/$/, "")}/`));
  const pathsIn = (topic: string) => masked(topic).match(/[\w.-]+\/[\w./-]*/g)?.filter(isFolder) ?? [];
  const [span, ...more] = around.topics.flatMap((topic) => [...spansIn(topic), ...pathsIn(topic)]),
    path = span && patternFor(span, around);
  // A list under such a heading often goes on to smaller places.
  if (span && sentence.block[0] !== sentence && !around.topics.some((topic) => topic.includes("`"))) {
    return { word: span };
  }
  if (path?.endsWith("/") && !path.includes("*") && !more.length && !scope.globs) return path;
  const parts = words.filter((word) => {
    const lower = word.toLowerCase();
    // Where the front end has a language of its own, that tells the two ends apart.
    const isByLanguage = other && language && (isScript(language) ? FRONT : BACK).test(word) &&
      own.filter(compilePathPatterns([globOf(other)])).length > own.length / 10;
    return !known.includes(lower) && !languageNamed(word) && !isByLanguage &&
      (PART.test(word) ||
        (folders.has(lower) && !TOPIC.test(word) && around.topics.some((topic) => isAbout(topic, word))));
  });
  if (!parts.length) return "";
  const folder = `${parts[0].toLowerCase()}/`;
  return parts.length === 1 && !scope.globs && own.some((file) => file.startsWith(folder))
    ? base + folder
    : { word: parts[0] };
}

/** The one language that a note is on. Each has its own layout, so in a project of several it must be named. */
export function languageOf({ clause, topics, sentence, files, scope }: Surroundings): Language | undefined {
  const namedIn = (text: string) =>
    (masked(text).match(/\w+/g) ?? []).flatMap((word) =>
      /^(prettier|biome|oxfmt|eslint)$/i.test(word)
        ? javascript
        : /^(ruff|black)$/i.test(word)
        ? LANGUAGES.python
        : word !== "go" && languageNamed(word) || []
    );
  const named = [clause.text, sentence.text, ...topics.slice(0, 2)].map(namedIn).find(({ length }) => length);
  if (named) return new Set(named.map(({ tests }) => tests)).size > 1 ? undefined : named[0];
  const used = languagesOf(
    files.filter(scope.globs ? compilePathPatterns(scope.globs) : (file) => file.startsWith(scope.folder)),
  );
  return Object.values(LANGUAGES).find((language) => language === used);
}
