// "Never run `X`", "Use `X` instead of `Y`" and "Use pnpm, not npm".
import { type Form, type Surroundings, whyNotOnCommands } from "../form.ts";
import { commandIn, isCommand, PROGRAM } from "../programs.ts";
import { idFrom, oneOrList, type WrittenRule } from "../statement.ts";
import {
  ALWAYS,
  anyOrder,
  IS_FORBIDDEN,
  listOf,
  NEGATIVE,
  NEVER,
  PURPOSE,
  RATHER,
  REMEDY,
  SPAN,
  SPANS,
  spansIn,
  whole,
} from "../words.ts";

/** Uses of a forbidden command that are not what a rule against it means. */
const HARMLESS: Record<string, string[]> = {
  "git stash": ["git stash list", "git stash show"],
  "git tag": ["git tag --list", "git tag -l", "git tag --contains"],
  "go get": ["go get -u"],
  "git rebase": ["git rebase --abort"],
  npm: ["npm view", "npm --version"],
};
const RUNNER = /^(?:uv|poetry|pdm|hatch|pipenv)$/;
const PYTHON_TOOL = /^(?:python3?|pytest|mypy|ruff|black|pyright)\b/;
const MANAGERS = [["npm", "pnpm", "yarn", "bun"], ["pip", "uv", "poetry", "pdm", "pipenv"]];
const MANAGER = `\`?(?:${MANAGERS.flat().join("|")}|npx|conda)\`?`;
const FOR_PACKAGES =
  "(?: (?:for|as|to) (?:all |the |our |your |manag(?:e|ing) |install(?:ing)? )*(?:python |js |node )?" +
  "(?:packages?|dependency|dependencies|deps|installs|everything|commands)" +
  "(?: and (?:running )?(?:scripts?|environments?))?(?: (?:manager|management|operations|" +
  "installation))?(?:,(?: and)? running scripts)?(?:, etc)?)?";
const MANAGING =
  "only|exclusively|packages?|manage(?:r|ment|s|d)?|managing|dependenc(?:y|ies)|deps|install(?:s|ing|ation)?|" +
  "everything|commands|operations|running|scripts?|environments?|workspaces?|python|js|javascript|node(?:\\.js)?|" +
  "runtime|v?\\d[\\d.]*x?";
const COMMANDS = `(?:the |a )?(?:bare |plain |raw |just |vanilla |system |global )?(${SPANS})(?: commands?| scripts?|` +
  " binar(?:y|ies)| CLI)?";

/** The uses of some commands that a rule against them spares. */
export function harmlessOf(runs: string[]): string[] {
  return runs.flatMap((line) => Object.hasOwn(HARMLESS, line) ? HARMLESS[line] : []);
}

/** A rule against commands. A remedy that is itself such a command, with more words, stays allowed. */
export function forbidCommands(spans: string[], around: Surroundings, typed?: boolean): WrittenRule[] | string {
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
    ...harmlessOf(runs),
  ];
  const example = (line: string) => `${folder && `cd '${folder}' && `}${line.replaceAll("*", "example")}`;
  return whyNotOnCommands(around) ?? [{
    id: idFrom("no", runs[0]),
    runs: oneOrList(runs),
    // What the project's own scripts run is not the agent's choice.
    ...(typed || clause.byHand || / (?:bare|plain|just) /.test(clause.text) || remedies.some(isCommand)) &&
      { typed: true },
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
      `${MANAGING}|prefer|for|instead|bare`,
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
        /^package manage|^use \S+$|^\S+ is required|\bfor everything\b|\bonly \S+$|\b((always|only) use|exclusively|only$)|\buses?\b.*\b(packages?|dependenc\w+)\b/i
          .test(text);
      // A sentence that also names the others has said all there is.
      const named = new Set(managersIn(around.sentence.text).filter((name) => family?.includes(name)));
      if (!family || !isSole || around.sentence.kind === "command" || named.size > 1 || used === "pip") {
        return undefined;
      }
      const others = family.filter((name) => name !== used);
      const rules = forbidManagers(others, around, used);
      return typeof rules === "string"
        ? rules
        : [{ ...rules[0], runs: others.map((name) => `${name} install`), except: undefined }];
    },
  },
  {
    words: whole(`(?:${NEVER} (?:use|using|run|running)|no) (${listOf(MANAGER)})(?: commands)?${FOR_PACKAGES}`),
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
      `(?:${NEVER}(?: (?:use|using|call|do))?|no) ${COMMANDS}|(${SPANS}) ${IS_FORBIDDEN}`,
    ),
    draft([list, subject], around) {
      const spans = spansIn(list ?? subject);
      const isBare = / bare /.test(around.clause.text) && spans.every((span) => PROGRAM.test(span));
      return isBare || spans.every(isCommand)
        ? forbidCommands(spans, around, !/^(git|rm|sudo) /.test(spans[0]))
        : undefined;
    },
  },
  {
    words: whole(
      `(?:${ALWAYS}(?:use|run|prefer) |(?=${SPAN}))(${REMEDY})(?: (?:exclusively|only|${PURPOSE}|` +
        `for (?:tests|testing)))?${RATHER}(?:calling |running |invoking |using )?${COMMANDS}`,
    ),
    draft([used, list], around) {
      const remedies = spansIn(used), spans = spansIn(list);
      const areCommands = spans.every(isCommand) ||
        (remedies.some((span) => PROGRAM.test(span.split(" ")[0])) &&
          spans.every((span) => PROGRAM.test(span.split(" ")[0])));
      return areCommands ? forbidCommands(spans, { ...around, remedies }, true) : undefined;
    },
  },
];
