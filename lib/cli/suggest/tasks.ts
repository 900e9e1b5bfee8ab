// The commands that a rule file gives for a task that one of its rules only names: "Run the tests".
import { commandIn, isCommand } from "./programs.ts";
import type { Sentence } from "./statement.ts";
import { spansIn } from "./words.ts";

/** How a sentence names each task, and how a command for it starts. */
const TASKS: [words: RegExp, command: RegExp][] = [
  [
    /\b(?:tests?|test suite)\b/i,
    /^(?:\S+ ){0,3}?(?:(?<!\.)test|tests|pytest|vitest|jest|rspec|nextest|tox)(?:[:_-][\w:-]+)?(?= |$)/,
  ],
  [
    /\blint(?:s|ers?|ing)?\b/i,
    /^(?:\S+ ){0,3}?(?:lint|clippy|ruff check|golangci-lint|eslint|rubocop)(?:[:_-][\w:-]+)?(?= |$)/,
  ],
  [
    /\b(?:format(?:ters?|ting)?|fmt)\b/i,
    /^(?:\S+ ){0,3}?(?:format|fmt|gofmt|gofumpt|prettier)(?:[:_-][\w:-]+)?(?= |$)/,
  ],
  [/\btype[- ]?check(?:s|ing|er)?\b/i, /^(?:\S+ ){0,3}?(?:type-?check|tsc|mypy|pyright)(?:[:_-][\w:-]+)?(?= |$)/],
  [/\bbuilds?\b/i, /^(?!docker)(?:\S+ ){1,2}?build(?= |$)/],
  [/\b(?:dev|development) servers?\b/i, /^(?:\S+ ){1,2}?dev(?= |$)/],
  [/\bmigrations?\b/i, /^(?:\S+ ){1,3}?(?:\w+:)?migrate(?= |$)/],
];

/** The tasks that some words name, each as the start of its commands. */
export function tasksIn(text: string): RegExp[] {
  return TASKS.filter(([words]) => words.test(text)).map(([, command]) => command);
}

/** The commands for a task anywhere in a sentence's file, without their arguments. */
export function commandsFor(task: RegExp, { all }: Sentence): string[] {
  const lines = all.flatMap(({ text }) => spansIn(text)).flatMap((span) => span.split(" && ")).filter(isCommand);
  const starts = lines.flatMap((line) => task.exec(line)?.[0] ?? []);
  return [...new Set(starts)].filter((start) => commandIn(start) === start && !/ (?:add|install|-\S+) /.test(start));
}
