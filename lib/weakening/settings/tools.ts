// The settings that decide how much a tool checks.
import type { Purpose } from "../finding.ts";
import {
  cap,
  type Direction,
  exclusions,
  floor,
  lax,
  level,
  modes,
  onByDefault,
  scope,
  selection,
  strict,
} from "./directions.ts";

export interface Tool {
  /** Words in the commands that run it. */
  commands: string[];
  purpose: Purpose;
  /** Matches the start of `FILE:key.key`, up to where the tool's own keys begin. */
  place: RegExp;
  /** Patterns for its own keys, which are joined by dots, with `_` for `-`. The first that fits holds. */
  settings: [RegExp, Direction][];
}

const COVERED = /(^|\.)(lines|branches|functions|statements|line|function|statement)$/;
const RETIRED_LINTER =
  /^(deadcode|varcheck|structcheck|golint|interfacer|maligned|scopelint|ifshort|exportloopref|tenv)$/;
const JS_RULE = /(^|\.)rules\.[^.]+$/;

export const TOOLS: Tool[] = [{
  commands: ["jest", "react-scripts"],
  purpose: "test",
  place: /^(jest\.config\.[\w.]+:|package\.json:jest\.)/,
  settings: [
    [COVERED, floor],
    [/(test|coverage|module)PathIgnorePatterns$|^testNamePattern$/, exclusions],
    [/(testMatch|testRegex|roots|collectCoverageFrom|^projects)$/, scope],
    [/passWithNoTests$/, lax],
    [/^collectCoverage$|diagnostics$/, strict],
  ],
}, {
  commands: ["vitest"],
  purpose: "test",
  place: /^vite(st)?\.([\w-]+\.)*(config|workspace)\.[\w.]+:(.*\.)?test\./,
  settings: [
    [COVERED, floor],
    [/^(coverage\.|typecheck\.)?exclude$|^testNamePattern$/, exclusions],
    [/^(coverage\.)?include$|^projects$/, scope],
    [/^(passWithNoTests|dangerouslyIgnoreUnhandledErrors|allowOnly|update|typecheck\.ignoreSourceErrors)$/, lax],
    [/^(coverage|typecheck)\.enabled$|^coverage\.thresholds\.(100|perFile)$/, strict],
  ],
}, {
  commands: ["mocha"],
  purpose: "test",
  place: /^(\.mocharc\.\w+:|package\.json:mocha\.)/,
  settings: [[/^(ignore|exclude|f?grep)$/, exclusions], [/^spec$/, scope], [/^(forbid_?\w+|recursive)$/, strict]],
}, {
  commands: ["playwright", "ava"],
  purpose: "test",
  place: /^((playwright|ava)\.config\.\w+:|package\.json:ava\.)/,
  settings: [[/(testIgnore|grepInvert|grep)$/, exclusions], [/(testMatch|^files)$/, scope], [/^ignoreSnapshots$/, lax]],
}, {
  commands: ["nyc", "c8"],
  purpose: "test",
  place: /^((\.nycrc|\.c8rc|nyc\.config)[\w.]*:|package\.json:(nyc|c8)\.)/,
  settings: [[COVERED, floor], [/^exclude$/, exclusions], [/^include$/, scope], [
    /^(check_?[cC]overage|all|100)$/,
    strict,
  ]],
}, {
  commands: ["bun test"],
  purpose: "test",
  place: /^bunfig\.toml:test\./,
  settings: [[/^coverageThreshold/, floor], [/IgnorePatterns$/, exclusions], [/^coverage$/, strict]],
}, {
  commands: ["deno test"],
  purpose: "test",
  place: /^deno\.jsonc?:(test\.|(?=exclude$))/,
  settings: [[/^exclude$/, exclusions], [/^include$/, scope]],
}, {
  commands: ["deno lint"],
  purpose: "lint",
  place: /^deno\.jsonc?:lint\./,
  settings: [[/exclude$/, exclusions], [/^include$/, scope], [/^rules\.(include|tags)$/, selection]],
}, {
  commands: ["tsc", "vue-tsc", "tsgo", "deno check", "svelte-check"],
  purpose: "types",
  place: /^([tj]sconfig[\w.-]*\.json:|deno\.jsonc?:(?=compilerOptions))/,
  settings: [
    [/\.(strict\w*|alwaysStrict|no(Implicit|Unused|Unchecked|Fallthrough|PropertyAccess)\w+|noEmitOnError)$/, strict],
    [/\.(exactOptionalPropertyTypes|useUnknownInCatchVariables|checkJs)$/, strict],
    [/\.(noCheck|suppress\w+|allowUnreachableCode|allowUnusedLabels|noStrictGenericChecks)$/, lax],
    [/^exclude$/, exclusions],
    [/^include$/, scope],
  ],
}, {
  commands: ["eslint", "oxlint", "next lint", "xo"],
  purpose: "lint",
  place:
    /^((\.(es|ox)lintrc[\w.]*|eslint\.config\.\w+|\.eslintignore):|package\.json:(eslintConfig\.|(?=eslintIgnore)))/,
  settings: [[JS_RULE, level], [/(^|\.)(ignores?|ignorePatterns|eslintIgnore)$/, exclusions], [/^extends$/, selection]],
}, {
  commands: ["biome"],
  purpose: "lint",
  place: /^biome\.jsonc?:/,
  settings: [[/linter\.(enabled|rules\.recommended)$/, onByDefault], [/rules\.\w+\.\w+(\.level)?$/, level], [
    /ignore$/,
    exclusions,
  ]],
}, {
  commands: ["pytest"],
  purpose: "test",
  place: /^[\w.]+:(tool\.)?pytest\.(ini_options\.)?/,
  settings: [
    [/^norecursedirs$/, exclusions],
    [/^(testpaths|python_(files|classes|functions))$/, scope],
    [/^xfail_strict$/, strict],
    [
      /^filterwarnings$/,
      (before, after) =>
        selection(...[before, after].map((all) => all.filter((one) => one === "error")) as [string[], string[]]),
    ],
  ],
}, {
  commands: ["coverage", "pytest"],
  purpose: "test",
  place: /^(\.coveragerc:|[\w.]+:(tool\.)?coverage\.)/,
  settings: [[/fail_under$/, floor], [/\.(omit|exclude_(lines|also))$/, exclusions], [/\.(source|include)$/, scope], [
    /\.branch$/,
    strict,
  ]],
}, {
  commands: ["mypy"],
  purpose: "types",
  place: /^[\w.]+:(tool\.)?mypy(-[^:]*(?=\.\w+$))?\./,
  settings: [
    [
      /(^|\.)(strict\w*|disallow_\w+|check_untyped_defs|warn_(return_any|unreachable|no_return)|no_implicit_\w+)$/,
      strict,
    ],
    [/(^|\.)(ignore_errors|allow_\w+|implicit_optional)$|^ignore_missing_imports$/, lax],
    [/(^|\.)(exclude|disable_error_code)$/, exclusions],
    [/^(files|packages)$/, scope],
    [/^enable_error_code$/, selection],
  ],
}, {
  commands: ["pyright", "basedpyright"],
  purpose: "types",
  place: /^(pyrightconfig\.json:|pyproject\.toml:tool\.(based)?pyright\.)/,
  settings: [
    [/^typeCheckingMode$/, modes("off", "basic", "standard", "strict")],
    [/(^|\.)report\w+$/, level],
    [/^(exclude|ignore)$/, exclusions],
    [/^include$/, scope],
  ],
}, {
  commands: ["ruff"],
  purpose: "lint",
  place: /^(\.?ruff\.toml:|pyproject\.toml:tool\.ruff\.)(lint\.)?/,
  settings: [
    [/^(extend_)?(ignore|exclude|per_file_ignores\..*)$/, exclusions],
    [/^(extend_)?select$/, selection],
    [/max_complexity$/, cap],
  ],
}, {
  commands: ["flake8", "pylint"],
  purpose: "lint",
  place: /^([\w.]+:(tool\.)?(flake8|pylint)\.|\.?pylintrc:)/,
  settings: [
    [/(^|\.)((extend_)?(ignore|exclude)|per_file_ignores|disable|ignore_pa\w+)$/, exclusions],
    [/(^|\.)((extend_)?select|enable)$/, selection],
    [/fail_under$/, floor],
    [/max_complexity$/, cap],
  ],
}, {
  commands: ["golangci-lint"],
  purpose: "lint",
  place: /^\.golangci\.\w+:/,
  settings: [
    [/(^|\.)(disable|disabled_checks|excludes?|(skip|exclude)_(dirs|files|functions)|exclusions\.paths)$/, exclusions],
    [/(exclude_rules|exclusions\.rules)\.(path|text|linters)$/, exclusions],
    [/^linters\.enable$/, (before, after) => selection(before.filter((name) => !RETIRED_LINTER.test(name)), after)],
    [/^linters\.default$/, modes("none", "fast", "standard", "all")],
    [/^(linters\.enable_all|run\.tests)$/, onByDefault],
    [/^(linters\.disable_all|issues\.new)$/, lax],
    [/^run\.issues_exit_code$/, onByDefault],
    [/_complexity$/, cap],
  ],
}, {
  commands: ["go-test-coverage", "tarpaulin"],
  purpose: "test",
  place: /^\.?(testcoverage\.ya?ml|tarpaulin\.toml):/,
  settings: [[/threshold|fail_under$/, floor], [/exclude/, exclusions]],
}, {
  commands: ["clippy", "cargo check"],
  purpose: "lint",
  place: /^(Cargo\.toml:(workspace\.)?lints\.|\.?clippy\.toml:)/,
  settings: [[/threshold$/, cap], [/^allow_/, lax], [/^workspace$/, strict], [/^\w+\.\w+(\.level)?$/, level]],
}, {
  commands: ["cargo test", "nextest"],
  purpose: "test",
  place: /^(Cargo|nextest)\.toml:/,
  settings: [
    [/^(package\.autotests|(lib|test)\.(doc)?test)$/, onByDefault],
    [/^workspace\.default_members$/, scope],
    [/default_filter$|^test\.required_features$/, exclusions],
  ],
}, {
  commands: ["codecov"],
  purpose: "test",
  place: /^\.?codecov\.ya?ml:/,
  settings: [[/\.target$/, floor], [/\.threshold$/, cap], [/^ignore$/, exclusions], [/\.informational$/, lax]],
}];
