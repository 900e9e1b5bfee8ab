// What is read line by line: the flags of commands in scripts and CI, and settings that are written as code.
import type { Purpose, TextChange, Weakening } from "../finding.ts";
import { CI_FILE, COMMANDS, CONFTEST, CRATE_ROOT, holdsSettings } from "../screen.ts";
import { changedLines, type Line, linesOf, quoted, without } from "../text.ts";
import { cap, type Direction, exclusions, floor } from "./directions.ts";

/** The commands that make a line a check. */
const CHECKS: [Purpose, RegExp][] = [
  [
    "test",
    /\b(pytest|jest|vitest|mocha|unittest|nextest|tox|(go|cargo|deno|bun|npm|pnpm|yarn|make|run|task|just|playwright) test)\b/,
  ],
  [
    "lint",
    /\b(eslint|oxlint|biome|ruff|flake8|pylint|clippy|golangci-lint|go vet|(deno|pnpm|yarn|make|run|task|just) lint)\b/,
  ],
  ["types", /\b(tsc|mypy|pyright|deno check|(run|pnpm|yarn|make) type-?check)\b/],
];

const added: Direction = (before, after) => after.length > before.length ? { how: "was added" } : undefined;
const removed: Direction = (before, after) => before.length && !after.length ? { how: "was removed" } : undefined;

interface Row {
  files: RegExp;
  /** The first group is its name, and the second its value. */
  pattern: RegExp;
  direction: Direction;
  /** Without one, the purpose is that of the command on the line, and a line without a check does not count. */
  purpose?: Purpose;
  tools?: string[];
}

const VALUE = String.raw`["']?[= ,]\s*("[^"]*"|'[^']*'|[^\s"',\]]+)`;
const flag = (names: string, value = "") =>
  new RegExp(String.raw`(?<![\w-])(${names})${value || String.raw`(?![\w-])`}`, "g");

const ROWS: Row[] = [
  {
    files: COMMANDS,
    pattern: flag("--(?:cov-)?fail-under(?:-\\w+)?|--lines|--branches|--functions|--statements", VALUE),
    direction: floor,
    purpose: "test",
  },
  {
    files: COMMANDS,
    pattern: flag("--max-warnings", VALUE),
    direction: cap,
    purpose: "lint",
    tools: ["eslint", "oxlint"],
  },
  {
    files: COMMANDS,
    pattern: flag("--deselect|--ignore-glob|--testPathIgnorePatterns|--test-skip-pattern", VALUE),
    direction: exclusions,
    purpose: "test",
  },
  {
    files: COMMANDS,
    pattern: flag("--ignore|--exclude|--?skip|-k|-m(?=.{1,3}not )|--ignore-pattern|--extend-ignore|-A", VALUE),
    direction: exclusions,
  },
  { files: COMMANDS, pattern: flag("--passWithNoTests|--no-cov|--collect-only"), direction: added, purpose: "test" },
  {
    files: COMMANDS,
    pattern: flag("--exit-zero|--issues-exit-code[= ]0|--cap-lints"),
    direction: added,
    purpose: "lint",
  },
  { files: COMMANDS, pattern: /(\|\|\s*(?:true|:|exit 0|echo)|;\s*exit 0)(?!\w)/g, direction: added },
  {
    files: COMMANDS,
    pattern: /((?:-D|--deny)[ ",]*warnings)/g,
    direction: removed,
    purpose: "lint",
    tools: ["clippy"],
  },
  {
    files: CI_FILE,
    pattern: /((?:continue-on-error|allow_failure|continueOnError|soft_fail):\s*(?!false)\S.*)/g,
    direction: added,
    purpose: "test",
  },
  {
    files: CI_FILE,
    pattern: /(\bif:\s*(?:\$\{\{\s*)?false\b.*|\bwhen: manual|\bset \+e)/g,
    direction: added,
    purpose: "test",
  },
  {
    files: CONFTEST,
    pattern:
      /(collect_ignore\w*.*|def pytest_ignore_collect|add_marker\(.*(?:skip|xfail).*|items\[:\] =.*|items\.remove\(.*|\.outcome = .passed.|exitstatus = 0)/g,
    direction: added,
    purpose: "test",
    tools: ["pytest"],
  },
  {
    files: CRATE_ROOT,
    pattern: /^(#!\[(?:deny|forbid)\(\w+\)\])/g,
    direction: removed,
    purpose: "lint",
    tools: ["clippy", "cargo"],
  },
];

const isLive = ({ text }: Line) => !/^(#(?!!)|\/\/)/.test(text);

/** pytest's `addopts` are its flags, on however many lines. */
function purposeOf({ text }: Line, path: string): Purpose | undefined {
  const isOption = /\.(toml|ini|cfg)$/.test(path) && /^(addopts\b|["']?-)/.test(text);
  return CHECKS.find(([, pattern]) => pattern.test(text))?.[0] ?? (isOption ? "test" : undefined);
}

export function loosenedLines(changes: TextChange[]): Weakening[] {
  const files = changes.filter(({ path }) => holdsSettings(path));
  // A command that moves between a script and CI keeps its flags.
  const removedText = files.flatMap((file) => changedLines(file).removed).map(({ text }) => text);
  return [
    ...files.flatMap((file) => inFile(file, removedText)),
    ...removedSteps(files.filter(({ path }) => CI_FILE.test(path))),
  ];
}

function inFile({ path, before, after }: TextChange, removedText: string[]): Weakening[] {
  const isCi = CI_FILE.test(path);
  if (after === undefined || before === undefined && !/conftest|pytest/.test(path)) return [];
  const sides = [before, after].map((text) => linesOf(text).filter(isLive));
  return ROWS.filter(({ files }) => files.test(path)).flatMap(({ pattern, direction, purpose, tools }) => {
    const [old, now] = sides.map((lines) =>
      lines.flatMap((line) =>
        [...line.text.matchAll(pattern)].map(([, name, value = ""]) => ({
          name,
          value: value.replace(/^["']|["']$/g, ""),
          line: line.number,
          purpose: purpose ?? purposeOf(line, path),
        }))
      ).filter((use) => use.purpose)
    );
    return [...Map.groupBy([...old, ...now], ({ name }) => name)].flatMap(([name, uses]): Weakening[] => {
      const [was, is] = [old, now].map((side) => side.filter((use) => use.name === name));
      const loosening = direction(was.map(({ value }) => value), is.map(({ value }) => value));
      if (!loosening) return [];
      const use = without(is, was, ({ value }) => value)[0];
      const hasMoved = direction === exclusions && removedText.some((text) => text.includes(`${name} ${use?.value}`));
      if (hasMoved) return [];
      const message = `${quoted(name)} ${loosening.how}`;
      return [{
        kind: isCi ? "ci" : "setting",
        path,
        line: use?.line ?? 1,
        message,
        purpose: (use ?? uses[0]).purpose,
        tools,
      }];
    });
  });
}

/** Checks that a file of CI ran, and that none of the changed ones runs now. */
function removedSteps(changes: TextChange[]): Weakening[] {
  const checksIn = (text?: string) =>
    linesOf(text).filter((line) => isLive(line) && !/^(- )?name:|\binstall\b/.test(line.text))
      .flatMap((line) =>
        CHECKS.filter(([, pattern]) => pattern.test(line.text)).map(([purpose]) => ({ purpose, line }))
      );
  const left = new Set(changes.flatMap(({ after }) => checksIn(after)).map(({ purpose }) => purpose));
  return changes.flatMap(({ path, before }) =>
    [...Map.groupBy(checksIn(before), ({ purpose }) => purpose)].filter(([purpose]) => !left.has(purpose))
      .map(([purpose, [{ line }]]): Weakening => {
        const message = `${quoted(line.text.replace(/^(- )?(run:)?/, ""))} no longer runs`;
        return { kind: "ci", path, line: 1, message, purpose };
      })
  );
}
