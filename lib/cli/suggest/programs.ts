// Tells a command from other code, and finds the names that a sentence gives without backticks.
import { LIBRARY_NAMES } from "./idioms.ts";
import { masked, NEGATIVE } from "./words.ts";

/** Programs that are not taken for a name in code, even after "use". */
export const PROGRAM: RegExp = new RegExp(
  "^(?:git|gh|npm|npx|pnpm|pnpx|yarn|bun|bunx|deno|node|ts-node|tsx|tsc|pip3?|pipx|uvx?|poetry|conda|python3?|pytest|" +
    "mypy|ruff|black|cargo|rustup|go|gofmt|golangci-lint|make|just|task|mise|mvn|gradle|dotnet|swift|xcodebuild|zig|" +
    "docker|docker-compose|kubectl|helm|terraform|aws|gcloud|wrangler|vercel|prisma|supabase|rails|mage|bundle|" +
    "composer|" +
    "jest|vitest|eslint|prettier|biome|turbo|nx|sudo|rm|sed|awk|grep|rg|curl|wget|kill|pkill|killall|chmod|brew|apt|" +
    "apt-get|bash|sh|pre-commit|prek|pixi|hatch|tox|nox|bazel|cmake|nix|mix|rake|flutter|dart|php|playwright|" +
    "oxlint|pyright|" +
    "oxfmt|flake8|isort|pylint|rustfmt|rustc|gofumpt|goimports|rubocop|rspec|swiftlint|swiftformat|clang-format|" +
    "ninja|ctest|" +
    "buf|moon|mocha|fvm|pdm|pipenv|gradlew|sbt|cabal|stack|lerna|vite|vp|xargs|pod|" +
    "(?:\\.|bin|scripts?)/(?![\\w/-]*\\.(?!sh))\\S+|\\./\\S+)$",
);
/** These are also libraries or words, so they are a command only with more after them. */
const AMBIGUOUS =
  /^(node|go|make|task|just|jest|vitest|prisma|supabase|aws|bundle|black|swift|tsx|pytest|bash|sh|deno|bun|git|python3?|mix|dart|php|playwright|buf|moon|stack|vite|pod|mocha)$/;

/** Whether a code span is plainly a command line. */
export function isCommand(span: string): boolean {
  const [program, ...rest] = span.split(" ");
  return PROGRAM.test(program) && (rest.length > 0 || !AMBIGUOUS.test(program));
}

const TYPED_OUT = new RegExp(
  "(?<=\\b(?:run|use|or|and) )(?:(?:npm|pnpm|yarn|bun|cargo|make|just|pip|" +
    "go) (?:run (?!\\w+ [a-z]+ [a-z]+$)[\\w:-]+|install|publish|test|lint|check|fmt|vet|clippy|build)|" +
    "git (?:push|stash|rebase|reset|clean|add(?: \\.)?|commit)|pre-commit|prek|sudo)(?: --?[a-zA-Z][\\w-]*)*(?=$|" +
    "[,;]| (?:before|after|unless|without|or|and|-) )|" +
    "(?<= )(?:\\.env|(?:[\\w.-]+/)*[\\w-]+\\.(?:md|json|ya?ml|toml|lock)|(?:[\\w.-]+/)+(?:[\\w-]+\\.[a-z]{2,4})?|" +
    "--no-verify|\\./[\\w./-]+\\.sh)(?=$|[ ,;])",
  "g",
);

/** Tools and libraries whose names are no other word. */
const NAMED = new RegExp(
  "(?<=\\b(?:not|never|no|use|of|over|than|or|nor|without) |\\b(?:eslint|prettier|vuex|pinia|lodash|axios)(?:/|, ))" +
    "(?:eslint|prettier|biome|oxlint|oxfmt|flake8|isort|pylint|mypy|pyright|ruff|jest|vitest|mocha|pytest|tox|" +
    `ts-node|${LIBRARY_NAMES})(?![\\w-]|\\.\\w| classes)`,
  "gi",
);

/** Puts well-known commands and file names that a sentence gives without backticks into code spans. */
export function withSpans(text: string): string {
  const spanned = (text: string, pattern: RegExp, spelt = (name: string) => name) => {
    const words = masked(text);
    return text.replace(pattern, (name, at) => words[at] === "§" ? name : `\`${spelt(name)}\``);
  };
  const isContrast = NEGATIVE.test(text) || /\b(?:not|instead of|over|rather than)\b/i.test(text);
  return spanned(isContrast ? spanned(text, NAMED, (name) => name.toLowerCase()) : text, TYPED_OUT);
}

/** A span as `runs` takes it. Undefined when it is more than one program with plain words. */
export function commandIn(span: string): string | undefined {
  const line = span.replace(/ (?:\.\.\.|…)$/, "").replace(/ <[\w ./-]+>$/, " \0");
  const isPlain = /^[\w./][\w./@+-]*( [^|&;<>$`()[\]{}\\?#]+)?$/.test(line) &&
    !/(?<![\w:-])\*|\*\S|(?<!\/)\.\.\./.test(line);
  return isPlain ? line.replace("\0", "*") : undefined;
}
