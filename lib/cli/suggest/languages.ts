/** A language that a rule on code can be limited to. */
export interface Language {
  /** How a heading names it. */
  name: RegExp;
  extensions: string[];
  /** The names of its test files. */
  tests: string[];
  /** Code that can only be this language's. */
  marks?: RegExp;
}

const JS_TESTS = ["*.test.*", "*.spec.*"];

/** The languages that drafts know. */
export const LANGUAGES: Record<string, Language> = {
  typescript: {
    name: /^(typescript|ts)$/i,
    extensions: ["ts", "tsx", "mts", "cts"],
    tests: JS_TESTS,
    marks: /^@ts-|^as (any|unknown)|^\/\/ ?@ts-/,
  },
  javascript: {
    name: /^(javascript|js|react|vue|svelte|node(js)?)$/i,
    extensions: ["ts", "tsx", "js", "jsx", "mjs", "cjs", "vue", "svelte"],
    tests: JS_TESTS,
    marks:
      /^(console|JSON|Math|Object|process|window|document)\.|eslint|biome-|^use[A-Z]|^__(dir|file)name$|^export |^<[a-z]+>$/,
  },
  python: {
    name: /^python$/i,
    extensions: ["py"],
    tests: ["test_*.py", "*_test.py"],
    marks: /^# ?(noqa|type:|pragma)|^(except|from|typing)\b|^os\.[a-z]/,
  },
  go: {
    name: /^go(lang)?$/i,
    extensions: ["go"],
    tests: ["*_test.go"],
    marks: /^(fmt|ioutil)\.|^[a-z]+\.[A-Z][a-z]|^interface\{\}$|nolint/,
  },
  rust: { name: /^rust$/i, extensions: ["rs"], tests: [], marks: /^\w+!|^#\[|^\.?unwrap\(|(?<!^std)::/ },
  swift: { name: /^swift(ui)?$/i, extensions: ["swift"], tests: ["*Tests.swift"] },
  ruby: { name: /^(ruby|rails)$/i, extensions: ["rb", "erb"], tests: ["*_spec.rb", "*_test.rb"] },
  java: { name: /^(java|kotlin)$/i, extensions: ["java", "kt"], tests: ["*Test.java", "*Test.kt"] },
  php: { name: /^php$/i, extensions: ["php"], tests: ["*Test.php"] },
  csharp: { name: /^(csharp|dotnet)$/i, extensions: ["cs"], tests: ["*Tests.cs"] },
  elixir: { name: /^elixir$/i, extensions: ["ex", "exs"], tests: ["*_test.exs"] },
  dart: { name: /^(dart|flutter)$/i, extensions: ["dart"], tests: ["*_test.dart"] },
  scala: { name: /^scala$/i, extensions: ["scala"], tests: ["*Spec.scala", "*Test.scala"] },
  zig: { name: /^zig$/i, extensions: ["zig"], tests: [] },
  lua: { name: /^lua$/i, extensions: ["lua"], tests: ["*_spec.lua"] },
  c: { name: /^cpp$/i, extensions: ["c", "cc", "cpp", "h", "hpp"], tests: [] },
};

/** The languages in which a tenth or more of these source files are written, as one. */
export function languagesOf(files: string[]): Language | undefined {
  const counts = Object.values(LANGUAGES).filter((language) => language !== LANGUAGES.typescript).map((language) => ({
    language,
    count: files.filter((file) => language.extensions.includes(file.slice(file.lastIndexOf(".") + 1))).length,
  }));
  const total = counts.reduce((sum, { count }) => sum + count, 0);
  const used = counts.filter(({ count }) => count > total / 10).map(({ language }) => language);
  if (used.length < 2) return used[0];
  return { name: /^$/, extensions: used.flatMap((one) => one.extensions), tests: used.flatMap((one) => one.tests) };
}

/** The language that a word names. */
export function languageNamed(word: string): Language | undefined {
  return Object.values(LANGUAGES).find(({ name }) => name.test(word));
}

/** A glob for the names of a language's files. */
export function globOf({ extensions }: Language): string {
  return extensions.length > 1 ? `*.{${extensions}}` : `*.${extensions[0]}`;
}

/** The names of languages that are no other word. */
export const LANGUAGE_NAME = "go|python|rust|typescript|javascript|swift|ruby|java|kotlin|php";
