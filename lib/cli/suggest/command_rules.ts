// "Never run `X`", "Use `X` instead of `Y`" and "Use pnpm, not npm".
import { type Form, type Surroundings, whyNotOnCommands } from "./form.ts";
import { idFrom, type WrittenRule } from "./statement.ts";
import {
  ALWAYS,
  anyOrder,
  listOf,
  masked,
  NEGATIVE,
  NEVER,
  RATHER,
  REMEDY,
  SPAN,
  SPANS,
  spansIn,
  whole,
} from "./words.ts";

/** Programs that are not taken for a name in code, even after "use". */
const PROGRAM = new RegExp(
  "^(?:git|gh|npm|npx|pnpm|pnpx|yarn|bun|bunx|deno|node|ts-node|tsx|tsc|pip3?|pipx|uvx?|poetry|conda|python3?|pytest|" +
    "mypy|ruff|black|cargo|rustup|go|gofmt|golangci-lint|make|just|task|mise|mvn|gradle|dotnet|swift|xcodebuild|zig|" +
    "docker|docker-compose|kubectl|helm|terraform|aws|gcloud|wrangler|vercel|prisma|supabase|rails|mage|bundle|composer|" +
    "jest|vitest|eslint|prettier|biome|turbo|nx|sudo|rm|sed|awk|grep|rg|curl|wget|kill|pkill|killall|chmod|brew|apt|" +
    "apt-get|bash|sh|pre-commit|prek|pixi|hatch|tox|nox|bazel|cmake|nix|mix|rake|flutter|dart|php|playwright|oxlint|pyright|" +
    "(?:\\.|bin|scripts?)/(?![\\w/-]*\\.(?!sh))\\S+|\\./\\S+)$",
);
/** These are also libraries or words, so they are a command only with more after them. */
const AMBIGUOUS =
  /^(node|go|make|task|just|jest|vitest|prisma|supabase|aws|bundle|black|swift|tsx|pytest|bash|sh|deno|bun|git|python3?|mix|dart|php|playwright)$/;
/** Uses of a forbidden command that only look. */
export const HARMLESS: Record<string, string[]> = {
  "git stash": ["git stash list", "git stash show"],
  "git tag": ["git tag --list", "git tag -l", "git tag --contains"],
  "git rebase": ["git rebase --abort"],
  npm: ["npm view", "npm --version"],
};
const RUNNER = /^(?:uv|poetry|pdm|hatch|pipenv)$/;
const PYTHON_TOOL = /^(?:python3?|pytest|mypy|ruff|black|pyright)\b/;
const MANAGERS = [["npm", "pnpm", "yarn", "bun"], ["pip", "uv", "poetry", "pdm", "pipenv"]];
const MANAGER = `\`?(?:${MANAGERS.flat().join("|")}|npx|conda)\`?`;
const PURPOSE = "(?: (?:for|as|to) (?:all |the |our |your |manag(?:e|ing) |install(?:ing)? )*(?:python |js |node )?" +
  "(?:packages?|dependency|dependencies|deps|installs|everything|commands)" +
  "(?: and (?:running )?(?:scripts?|environments?))?(?: (?:manager|management|operations|installation))?(?:,(?: and)? running scripts)?(?:, etc)?)?";
const MANAGING =
  "only|exclusively|packages?|manage(?:r|ment|s|d)?|managing|dependenc(?:y|ies)|deps|install(?:s|ing|ation)?|" +
  "everything|commands|operations|running|scripts?|environments?|workspaces?|python|js|javascript|node(?:\\.js)?|runtime|v?\\d[\\d.]*x?";
const COMMANDS = `(?:the |(?:a )?bare |plain |raw )?(${SPANS})(?: commands?| scripts?)?`;

/** Whether a code span is plainly a command line. */
export function isCommand(span: string): boolean {
  const [program, ...rest] = span.split(" ");
  return PROGRAM.test(program) && (rest.length > 0 || !AMBIGUOUS.test(program));
}

const TYPED_OUT = new RegExp(
  "(?<=\\b(?:run|use|or|and) )(?:(?:npm|pnpm|yarn|bun|cargo|make|just|pip|go) (?:run (?!\\w+ [a-z]+ [a-z]+$)[\\w:-]+|install|publish|test|lint|check|fmt|vet|clippy|build)|" +
    "git (?:push|stash|rebase|reset|clean|add(?: \\.)?|commit)|pre-commit|prek|sudo)(?: --?[a-zA-Z][\\w-]*)*(?=$|[,;]| (?:before|after|unless|without|or|and|-) )|" +
    "(?<= )(?:\\.env|(?:[\\w.-]+/)*[\\w-]+\\.(?:md|json|ya?ml|toml|lock)|(?:[\\w.-]+/)+(?:[\\w-]+\\.[a-z]{2,4})?|--no-verify)(?=$|[ ,;])",
  "g",
);

/** Puts well-known commands and file names that a sentence gives without backticks into code spans. */
export function withSpans(text: string): string {
  const words = masked(text);
  return text.replace(TYPED_OUT, (command, at) => words[at] === "§" ? command : `\`${command}\``);
}

/** A span as `runs` takes it. Undefined when it is more than one program with plain words. */
export function commandIn(span: string): string | undefined {
  const line = span.replace(/ (?:\.\.\.|…)$/, "").replace(/ <[\w ./-]+>$/, " \0");
  const isPlain = /^[\w./][\w./@+-]*( [^|&;<>$`()[\]{}\\?#]+)?$/.test(line) &&
    !/(?<![\w:-])\*|\*\S|(?<!\/)\.\.\./.test(line);
  return isPlain ? line.replace("\0", "*") : undefined;
}

/** A rule against commands. A remedy that is itself such a command, with more words, stays allowed. */
function forbidCommands(spans: string[], around: Surroundings, typed?: boolean): WrittenRule[] | string {
  const lines = spans.map(commandIn), odd = spans[lines.indexOf(undefined)];
  if (odd) return `\`${odd}\` is not one plain command`;
  const runs = lines as string[], { scope: { folder }, remedies, sentence, clause } = around;
  const extendsOne = (span: string) => runs.some((line) => `${span} `.startsWith(`${line} `));
  const shown = sentence.section.filter((other) => !sentence.block.includes(other) && !NEGATIVE.test(other.text))
    .filter((other) => other.kind === "sentence" && other.lead === sentence.lead && !other.text.startsWith("`"));
  const wanted = clause.asks ? undefined : shown.flatMap(({ text }) => spansIn(text)).find(extendsOne);
  if (wanted) return `the same section also tells the agent to run \`${wanted}\``;
  const wrappers = remedies.filter((span) => !runs.includes(span))
    .filter((span) => runs.some((line) => ` ${span} `.includes(` ${line} `)));
  if (wrappers.some((span) => !commandIn(span))) return "what it recommends instead is not one plain command";
  // What goes through the runner that the paragraph names is not bare.
  const runners = sentence.block.flatMap(({ text }) => spansIn(text)).map((span) => span.split(" ")[0])
    .filter((name) => RUNNER.test(name) && !runs.some((line) => line.startsWith(name)));
  const allowed = [
    ...runs.some((line) => PYTHON_TOOL.test(line)) ? [...new Set(runners)].map((name) => `${name} run`) : [],
    ...wrappers.map((span) => commandIn(span)!),
    ...runs.flatMap((line) => Object.hasOwn(HARMLESS, line) ? HARMLESS[line] : []),
  ];
  const example = (line: string) => `${folder && `cd '${folder}' && `}${line.replaceAll("*", "example")}`;
  return whyNotOnCommands(around) ?? [{
    id: idFrom("no", runs[0]),
    runs: runs.length > 1 ? runs : runs[0],
    // What the project's own scripts run is not the agent's choice.
    ...(typed || clause.byHand || / bare /.test(clause.text) || remedies.some(isCommand)) && { typed: true },
    ...folder && { directory: folder },
    ...allowed.length && { except: { runs: allowed } },
    catches: runs.map(example),
    spares: allowed.length ? allowed.map(example) : [`echo ${JSON.stringify(runs[0])}`],
  }];
}

function managersIn(text: string): string[] {
  return text.toLowerCase().match(/\w+/g)!.filter((word) => whole(MANAGER).test(word));
}

function forbidManagers(names: string[], around: Surroundings, used?: string): WrittenRule[] | string {
  const rules = forbidCommands(names, { ...around, remedies: [] }, true);
  if (typeof rules === "string") return rules;
  const [rule] = rules, inFolder = around.scope.folder && `cd '${around.scope.folder}' && `;
  const id = used ? `use-${used}` : rule.id, catches = names.map((name) => `${inFolder}${name} install`);
  return [{
    ...rule,
    id,
    directory: rule.directory ?? "**",
    catches,
    ...used && { spares: [`${inFolder}${used} add example`] },
  }];
}

/** The forms of a rule on commands. */
export const COMMAND_FORMS: Form[] = [
  {
    words: anyOrder(
      [`(?:not|never(?: use)?|do not use|don't use|no|instead of|rather than|over) ${listOf(MANAGER)}`, MANAGER],
      `${MANAGING}|prefer`,
    ),
    draft([others, used], around) {
      const { text } = around.clause,
        isForSome = /script|runtime|running|environment/i.test(text) && !/packag|depend|install/i.test(text);
      return isForSome ? undefined : forbidManagers(managersIn(others), around, managersIn(used)[0]);
    },
  },
  {
    words: anyOrder([MANAGER], MANAGING),
    draft([written], around) {
      const [used] = managersIn(written), family = MANAGERS.find((names) => names.includes(used));
      const { text } = around.clause;
      const isSole =
        /^package manage|^use \S+$|\b((always|only) use|exclusively|only$)|\buses?\b.*\b(packages?|dependenc\w+)\b/i
          .test(text);
      // A sentence that also names the others has said all there is.
      const named = new Set(managersIn(around.sentence.text).filter((name) => family?.includes(name)));
      if (!family || !isSole || named.size > 1 || used === "pip") return undefined;
      const others = family.filter((name) => name !== used);
      const rules = forbidManagers(others, around, used);
      return typeof rules === "string"
        ? rules
        : [{ ...rules[0], runs: others.map((name) => `${name} install`), except: undefined }];
    },
  },
  {
    words: whole(`(?:${NEVER} (?:use|using|run|running)|no) (${listOf(MANAGER)})(?: commands)?${PURPOSE}`),
    draft: ([others], around) => forbidManagers(managersIn(others), around),
  },
  {
    words: whole(`${NEVER} (?:run(?:ning)?|execut(?:e|ing)|invok(?:e|ing)) ${COMMANDS}`),
    draft([list], around) {
      const vague = spansIn(list).find((span) =>
        !isCommand(span) && /^(dev|build|test|start|lint|deploy|\w+:\S+)$/.test(span)
      );
      return vague ? `\`${vague}\` is a task's name, not a command` : forbidCommands(spansIn(list), around);
    },
  },
  {
    words: whole(
      `(?:${NEVER}(?: (?:use|using|call|do))?|no) ${COMMANDS}|(${SPANS}) (?:is|are) (?:strictly )?(?:forbidden|prohibited|banned|(?:not|never) allowed)`,
    ),
    draft([list, subject], around) {
      const spans = spansIn(list ?? subject);
      return spans.every(isCommand) ? forbidCommands(spans, around, !/^(git|rm|sudo) /.test(spans[0])) : undefined;
    },
  },
  {
    words: whole(
      `${ALWAYS}(?:use|run|prefer) (${REMEDY})${RATHER}${COMMANDS}`,
    ),
    draft([used, list], around) {
      const remedies = spansIn(used), spans = spansIn(list);
      const areCommands = spans.every(isCommand) ||
        (remedies.some(isCommand) && spans.every((span) => PROGRAM.test(span.split(" ")[0])));
      return areCommands ? forbidCommands(spans, { ...around, remedies }, true) : undefined;
    },
  },
  {
    words: whole(`${NEVER} (?:run|use) (${SPAN}) without (?:the )?\`(--?[\\w-]+)\`(?: flag)?`),
    draft([span, flag], around) {
      const [line] = spansIn(span);
      return isCommand(line) ? forbidCommands([line], { ...around, remedies: [`${line} ${flag}`] }) : undefined;
    },
  },
  {
    words: whole(`${ALWAYS}(?:run|use) (${SPAN}) with (?:the )?\`(--?[\\w-]+)\`(?: flag)?`),
    draft([span, flag], around) {
      const [line] = spansIn(span), isRule = /\b(always|must)\b/i.test(around.clause.text) && isCommand(line);
      return isRule ? forbidCommands([line], { ...around, remedies: [`${line} ${flag}`] }) : undefined;
    },
  },
  {
    words: whole(`${ALWAYS}run (${SPAN}) before (?:running )?(${SPAN})`),
    draft(pair, around) {
      const [first, second] = spansIn(pair.join(" ")), rules = forbidCommands([second], { ...around, remedies: [] });
      if (![first, second].every(isCommand) || commandIn(first) !== first) return undefined;
      if (typeof rules === "string") return rules;
      const spares = [{ command: (rules[0].catches as string[])[0], after: [first] }];
      return [{ ...rules[0], id: idFrom(first, "first"), require: { after: first }, spares }];
    },
  },
];
