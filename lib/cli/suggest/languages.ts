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
export const LANGUAGES: Record<"typescript" | "javascript" | "python" | "go" | "rust" | "swift" | "other", Language> = {
  typescript: {
    name: /^(typescript|ts)$/i,
    extensions: ["ts", "tsx", "mts", "cts"],
    tests: JS_TESTS,
    marks: /^@ts-|^as (any|unknown)|^\/\/ ?@ts-/,
  },
  javascript: {
    name: /^(javascript|js|react|node(js)?)$/i,
    extensions: ["ts", "tsx", "js", "jsx", "mjs", "cjs"],
    tests: JS_TESTS,
    marks: /^(console|JSON|Math|Object|process|window|document)\.|eslint|biome-|^use[A-Z]|^__(dir|file)name$|^export /,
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
    marks: /^(fmt|ioutil)\.|^interface\{\}$|nolint/,
  },
  rust: { name: /^rust$/i, extensions: ["rs"], tests: [], marks: /^\w+!|^#\[|^\.?unwrap\(|::/ },
  swift: { name: /^swift(ui)?$/i, extensions: ["swift"], tests: ["*Tests.swift"] },
  other: {
    name: /^$/,
    extensions: ["java", "kt", "cs", "rb", "php", "c", "cc", "cpp", "zig"],
    tests: ["*Test.*", "*_spec.rb"],
  },
};

/** The language in which most of these files are written. */
export function mainLanguage(files: string[]): Language | undefined {
  const counts = Object.values(LANGUAGES).filter((language) => language !== LANGUAGES.typescript).map((language) => ({
    language,
    count: files.filter((file) => language.extensions.includes(file.slice(file.lastIndexOf(".") + 1))).length,
  }));
  return counts.filter(({ count }) => count).sort((a, b) => b.count - a.count)[0]?.language;
}
