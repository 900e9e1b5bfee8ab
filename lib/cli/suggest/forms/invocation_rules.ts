// How a command is to be run: with which flag, through which runner, after which other, or not at all.
import { shellWords } from "../../../base/quote.ts";
import { type Form, whyNotOnCommands } from "../form.ts";
import { patternFor } from "../paths.ts";
import { commandIn, isCommand } from "../programs.ts";
import { idFrom } from "../statement.ts";
import { commandsFor, tasksIn } from "../tasks.ts";
import { ALWAYS, anyOrder, NEVER, SPAN, SPANS, spansIn, whole } from "../words.ts";
import { forbidCommands } from "./command_rules.ts";

const TASK = "(?:the |a |any )?(?:builds?|(?:dev|development) servers?|(?:database |db )?migrations?)";

/** The forms of a rule on how a command is run. */
export const INVOCATION_FORMS: Form[] = [
  {
    words: anyOrder(
      ["`(?:uv|poetry|pdm|pipenv|hatch) run(?: \\.\\.\\.| <[\\w -]+>)?`", "always|all|every|must|prefix|everything"],
      "prefix(?:ed)?|run(?:ning)?|execut(?:e|ing)|invoke|through|python|commands?|scripts?|tools?|code|always|when",
    ),
    draft: ([runner], around) =>
      forbidCommands(["python", "python3", "pytest"], {
        ...around,
        remedies: [`${runner.slice(1).split(" ")[0]} run python`],
      }, true),
  },
  {
    words: whole(`${NEVER} (?:run|start|launch) (${TASK}(?:(?:,? or |, ?|/)${TASK})*)(?: commands?)?`),
    draft([list], around) {
      const lines = tasksIn(list).flatMap((task) => commandsFor(task, around.sentence));
      // The list of commands that gave these is no order to run them.
      const sentence = { ...around.sentence, section: [] };
      return lines.length ? forbidCommands(lines, { ...around, sentence, remedies: [] }, true) : undefined;
    },
  },
  {
    words: whole(`(?:(?:you )?must (?:always )?|always )use \`([\\w ./-]+?)((?: --?[a-z][\\w-]*)+)\``),
    draft: ([line, flags], around) =>
      isCommand(line) && line.includes(" ")
        ? forbidCommands([line], { ...around, remedies: [line + flags] }, true)
        : undefined,
  },
  {
    words: whole(
      `${ALWAYS}(?:run|execute) (${SPANS})(?: commands?)?(?: only| always)? from ` +
        "(?:the )?(?:(?:repo(?:sitory)?|project|workspace|monorepo) root|root(?: directory)?|" +
        `(${SPAN})(?: directory| folder)?)`,
    ),
    draft([list, place], around) {
      const lines = spansIn(list), directory = place ? patternFor(spansIn(place)[0], around)?.replace(/\/$/, "") : ".";
      const isFirm = /\b(?:always|must|only|commands)\b|FROM/.test(around.clause.text.replace(/^Always/, "always"));
      if (!isFirm || !directory || around.scope.folder || !lines.every((line) => commandIn(line) === line)) {
        return undefined;
      }
      const elsewhere = directory === "." ? around.files.find((file) => /^\w[\w-]*\//.test(file))?.split("/")[0] : ".";
      return whyNotOnCommands(around) ?? [{
        id: idFrom(lines[0], "from", place ? directory : "root"),
        runs: lines,
        typed: true,
        except: { directory },
        catches: [`cd ${elsewhere} && ${lines[0]}`],
        spares: [`cd ${shellWords([directory])} && ${lines[0]}`],
      }];
    },
  },
  {
    words: anyOrder(
      ["`?gh`? (?:cli|command[- ]line)|github cli|`gh`", "github|issues"],
      "github(?:-related)?|interactions?|interacting|operations|tasks|information|read|fetch|view|access|issues|" +
        "PRs|pull requests|" +
        "discussions|tool|prefer|(?:instead of|rather than|not) (?:relying on )?(?:web ?(?:search|fetch)|" +
        "fetching urls)(?: or assumptions)?",
    ),
    draft(_, around) {
      if (!/\b(?:use|prefer)\b/i.test(around.clause.text)) return undefined;
      const fetching = (url: string) => [{ tool: "WebFetch", input: { url } }];
      return whyNotOnCommands(around) ?? [{
        id: "use-gh",
        mode: "warn",
        group: "research",
        input: "https://github\\.com/[\\w.-]+/[\\w.-]+/(?:issues|pull)/",
        catches: fetching("https://github.com/a/b/pull/1"),
        spares: fetching("https://example.com"),
      }];
    },
  },
  {
    words: whole(`${NEVER} (?:use|pass) \`(--[\\w-]+)\` (?:with|on|to) (${SPANS})`),
    draft([flag, list], around) {
      const lines = spansIn(list);
      return lines.every(isCommand) ? forbidCommands(lines.map((line) => `${line} ${flag}`), around) : undefined;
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
    words: whole(
      `(?:${ALWAYS}run (${SPAN})|(${SPAN}) must (?:run|be run|complete|pass|succeed)) before (?:running )?(${SPANS})`,
    ),
    draft(parts, around) {
      const [first, ...later] = spansIn(parts.join(" ")), rules = forbidCommands(later, { ...around, remedies: [] });
      if (![first, ...later].every(isCommand) || commandIn(first) !== first) return undefined;
      if (typeof rules === "string") return rules;
      const spares = [{ command: (rules[0].catches as string[])[0], after: [first] }];
      return [{ ...rules[0], id: idFrom(first, "first"), require: { after: first }, spares }];
    },
  },
];
