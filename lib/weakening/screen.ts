// Which files and lines can silence a tool or loosen its settings. It imports nothing, as the hook asks after each edit.

/** Comments and attributes that silence a tool, by the files that they stand in. The first group names the marker. */
const SUPPRESSIONS: [files: RegExp, marker: RegExp][] = [
  [
    /\.[cm]?[jt]sx?$/,
    /(?:\/\/|\/\*|<!--)[\s*]*((?:eslint|oxlint|tslint)[-:]disable|eslint\s+[\w@/-]+:\s*["']?(?:off|0)|@ts-(?:ignore|nocheck|expect-error)|biome-ignore|deno-(?:lint|coverage)-ignore|(?:istanbul|[cv]8) ignore|node:coverage (?:ignore|disable)|\$FlowFixMe|NOSONAR|nosemgrep)/,
  ],
  [
    /\.py$/,
    /#\s*((?:(?:ruff|flake8):\s*)?noqa|(?:type|pyright|ty|pyrefly):\s*ignore|mypy:\s*(?:ignore-errors|disable-error-code)|pylint:\s*(?:disable|skip-file)|pragma:\s*no (?:cover|branch)|nosec|nosemgrep)/i,
  ],
  [/\.go$/, /\/\/\s*(nolint|lint:(?:file-)?ignore|#nosec|revive:disable|nosemgrep)/],
  [/\.rs$/, /^\s*(#!?\[(?:cfg_attr\(.*)?(?:allow|expect|coverage)\()/],
];

/** The names of the files in which `TOOLS` has a place. */
export const SETTINGS_FILE = new RegExp(
  `(^|/)(${
    [
      "(package|deno|biome|pyrightconfig|[tj]sconfig[\\w.-]*)\\.jsonc?",
      "(jest|vite|vitest|playwright|ava|nyc|eslint)\\.([\\w-]+\\.)*(config|workspace)\\.[\\w.]+",
      "\\.(mocharc|nycrc|c8rc|eslintrc|oxlintrc|eslintignore|coveragerc|flake8|golangci|testcoverage)[\\w.]*",
      "\\.?(bunfig|pyproject|pytest|ruff|Cargo|clippy|nextest|tarpaulin)\\.toml",
      "\\.?((pytest|tox|mypy)\\.ini|setup\\.cfg|pylintrc|codecov\\.ya?ml)",
    ].join("|")
  })$`,
);

export const CI_FILE =
  /(^|\/)(\.github\/(workflows|actions)\/.*|\.gitlab-ci|\.gitlab\/ci\/.*|\.circleci\/config|azure-pipelines|\.travis|bitbucket-pipelines|\.buildkite\/.*)\.ya?ml$|(^|\/)Jenkinsfile$/;
const SCRIPT_FILE =
  /(^|\/)(package\.json|deno\.jsonc?|(GNU)?[mM]akefile|[jJ]ustfile|Taskfile\.ya?ml|pyproject\.toml|(tox|\.?pytest)\.(ini|toml)|setup\.cfg|noxfile\.py|\.cargo\/config(\.toml)?|\.husky\/[\w-]+)$/;
/** Files that hold the commands of checks. */
export const COMMANDS = new RegExp(`${CI_FILE.source}|${SCRIPT_FILE.source}`);

export const CONFTEST = /(^|\/)conftest\.py$/;
export const CRATE_ROOT = /(^|\/)(lib|main)\.rs$/;

export function holdsSettings(path: string): boolean {
  return [SETTINGS_FILE, COMMANDS, CONFTEST, CRATE_ROOT].some((pattern) => pattern.test(path));
}

/** The pattern for suppressions in a file, if its text has any. */
export function suppressionsIn(path: string, text = ""): RegExp | undefined {
  const marker = SUPPRESSIONS.find(([files]) => files.test(path))?.[1];
  return marker && new RegExp(marker, `${marker.flags}m`).test(text) ? marker : undefined;
}
