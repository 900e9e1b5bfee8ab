// "Run `X` before committing" and "After changing `Y`, run `X`".
import { type Form, onRepository, type Surroundings } from "../form.ts";
import { globOf, languageNamed, languagesOf } from "../languages.ts";
import { actsAt, AFTER_CHANGE, isBeforeAct, isOnChecks, momentsIn, narrowsNothing } from "../moments.ts";
import { anywhereIn, patternFor } from "../paths.ts";
import { commandIn, isCommand } from "../programs.ts";
import { samplePath } from "../samples.ts";
import { idFrom, oneOrList, type WrittenRule } from "../statement.ts";
import { commandsFor, tasksIn } from "../tasks.ts";
import { anyOrder, masked, type Matcher, SPANS, spansIn } from "../words.ts";

const WHY = new RegExp(
  "(?<=[`;],? )(?:to (?!the |an? |any |this |`)|and (?:`git add`|commit the))" +
    "(?:`[^`]*`|(?!\\b(?:if|when|unless|only|run|or)\\b)[\\w ,/-])+",
  "gi",
);
/** "Runs" and "is run" tell what a hook does. */
const RUN = /(?<!is |are )\b(?:run|execute)\b/i;
const ORDERS =
  /(?:^|[;,] |\b(?:must|always|should|to|and) )\W*(?:run|execute)\b|\bmust\b|^\W*(?:ensure|confirm|make sure)\b/i;
/** A moment that goes on in other words is another moment: "after changing source templates". */
const GOES_ON = /; (?!and |to |run |always |you |make sure |ensure |please |execute |then |must )[a-z]/i;
const CHECK = /\b(?:pass(?:es)?|succeeds?|green|clean|verify|validate|format|lint|required)\b/i;

/** Commands, a moment, and besides them only words for checks, in any order. */
const RUN_BY_THEN: Matcher = {
  exec(text) {
    const { moments, rest } = momentsIn(text), order = rest.replace(WHY, "");
    if (!moments.length) return null;
    const words = order.replace(/(?<=`,?) or (?=`)/g, "").replace(/`[^`]*`/g, " ");
    const isOneOrder = ORDERS.test(words) && !/[(—]| [-–] |\bor\b/.test(words) && order.includes("`") &&
      !GOES_ON.test(words);
    const isPlain = isOnChecks(words) || isOneOrder && narrowsNothing(words) && spansIn(order).every(isCommand);
    // Each of two moments may have commands of its own.
    if (!isPlain || /§.*;.*§.*;|;.*§.*;.*§/.test(masked(order)) && moments.length > 1) {
      return null;
    }
    const isBare = /^\W*(?:always(?: do)?\W*)?$/i.test(words) && !/^when (?:\S+ )?done/i.test(moments[0]);
    if (!RUN.test(words) && !((isBare || CHECK.test(words)) && spansIn(order).every(isCommand))) return null;
    // What stands before "run `x`" is not what is to be run.
    return [text, order.slice(Math.max(0, masked(order).search(/\brun §/i))), ...moments];
  },
};

function beforeAct(needs: string[][], moment: string, around: Surroundings): WrittenRule[] | string {
  const { runs, example } = actsAt(moment);
  const rules = needs.map((choices) => ({
    id: idFrom(choices[0].split(" ").slice(0, 4).join(" "), "first"),
    runs: oneOrList(runs),
    require: { after: oneOrList(choices) },
    catches: [example],
    spares: [{ command: example, after: [choices[0]] }],
  }));
  return onRepository(rules, around);
}

const MANIFEST = /(?:^|\/)(package\.json|go\.mod|Cargo\.toml|pyproject\.toml|Gemfile|composer\.json)$/;

/** The paths that a phrase such as "after changing Go code" is about. */
export function changedBy(moment: string, around: Surroundings): string[] | undefined {
  const { scope: { folder, globs }, files } = around, named = spansIn(moment);
  if (named.length) {
    const paths = named.map((path) => patternFor(path, around));
    return paths.every((path) => path !== undefined) ? paths : undefined;
  }
  if (/\bproto/i.test(moment)) return [anywhereIn(folder, "*.proto")];
  if (/\bdep(?:s|enden)/i.test(moment)) {
    const names = new Set(
      files.filter((file) => file.startsWith(folder)).flatMap((file) => MANIFEST.exec(file)?.[1] ?? []),
    );
    // Where there are several kinds, it is not said whose dependencies are meant.
    return names.size === 1 ? [anywhereIn(folder, [...names][0])] : undefined;
  }
  const [, word] = /(\w+)(?: source)? (?:code|files?|changes)\b/i.exec(moment) ?? [];
  // Only "any change" plainly takes in a change to the docs.
  const isOnAll = /\b(?:any|every|each|all) ch/i.test(moment);
  const language = languageNamed(word ?? "") ?? (isOnAll ? undefined : languagesOf(files));
  return globs ?? [anywhereIn(folder, language ? globOf(language) : "*")];
}

function afterChange(needs: string[][], moment: string, around: Surroundings): WrittenRule[] | string {
  const writes = changedBy(moment, around);
  if (!writes) return "what it follows is not plainly a path of this project";
  const write = { write: samplePath(writes[0]), text: "x" };
  const before = /before [^,]*?(commit|push)/i.exec(moment)?.[1].toLowerCase() ?? "stop";
  return needs.map((choices) => ({
    id: idFrom("run", choices[0]),
    writes: oneOrList(writes),
    require: {
      after: oneOrList(choices),
      before,
    },
    catches: [write],
    spares: [{ command: choices[0], after: [write] }],
  }));
}

function requireRun(list: string, moments: string[], around: Surroundings): WrittenRule[] | string {
  // Where it runs and with which variables is left open, which asks for less.
  const spans = spansIn(list).flatMap((span) => span.split(" && ")).filter((span) => !/^cd \S+$/.test(span))
    .map((span) => span.replace(/^(?:[A-Z_]+=\S+ )+| <[\w ./-]+>$/g, ""))
    .filter((span, _, all) => span.includes(" ") || !all.some((other) => other.includes(` ${span} `)));
  const isOdd = (span: string) =>
    commandIn(span) !== span || /^(cd|git|gh|export|source)\b/.test(span) ||
    (!isCommand(span) && /^(dev|build|test|lint|format|check|typecheck|\w+:\S+|\S+\.(?!sh)\w+|\S+\/)$/.test(span));
  const odd = spans.length ? spans.find(isOdd) : spansIn(list)[0];
  if (odd) return `\`${odd}\` is not one plain check`;
  const { section, lead } = around.sentence;
  const plainer = section.filter((other) => lead && other.lead === lead).map(({ text }) => spansIn(text)[0])
    .find((other) =>
      spans.length === 1 && other?.includes(" ") && /^[ :]/.test(spans[0].replace(other, "")) &&
      spans[0].startsWith(other)
    );
  if (plainer) return `it may be only another way to run \`${plainer}\``;
  const hasChoice = /`,? (?:or |\/ ?)`/.test(list);
  if (hasChoice && list.includes(" && ")) return "it offers a choice between chains of commands";
  const shortcuts = section.filter(({ text }) => /\bruns all\b|\bin one (?:command|go|step)\b/i.test(text))
    .flatMap(({ text }) => spansIn(text).slice(0, 1)).filter((span) => isCommand(span) && !isOdd(span));
  const needs = hasChoice ? [spans] : spans.map((span) => [span]);
  return dueBy(needs.map((choices) => [...new Set([...choices, ...shortcuts])]), moments, around);
}

function dueBy(needs: string[][], moments: string[], around: Surroundings): WrittenRule[] | string {
  // What stands under "Rust" is due for a change to that code.
  const language = around.topics.slice(0, 2).find(languageNamed);
  if (language && !/\b(?:after|when|if)\b/i.test(moments.join())) {
    moments = [`after changing ${language} code`, ...moments];
  }
  return (moments.every(isBeforeAct) ? beforeAct : afterChange)(needs, moments.join(), around);
}

/** The forms of a rule on what must be run by when. */
export const ORDER_FORMS: Form[] = [
  {
    words: RUN_BY_THEN,
    draft([order, ...moments], around) {
      if (order.includes("`")) return requireRun(order, moments, around);
      // "`make lint` checks the style. Run it before you commit."
      const [subject, ...others] = spansIn(around.earlier[0]);
      const isNamed = subject && !others.length && isCommand(subject) &&
        /^(?:[\w ]+: |run )?§/i.test(masked(around.earlier[0]));
      const isOnIt = !/\b(?:tests?|lint\w*|checks)\b/i.test(order) || around.sentence.text.startsWith("`");
      if (isNamed && isOnIt) return requireRun(`\`${subject}\``, moments, around);
      // "Run the tests" is met by any command that the same file gives for that.
      const needs = tasksIn(order).map((task) => commandsFor(task, around.sentence));
      const isOwn = around.sentence.block.every(({ kind, text }) =>
        kind !== "command" && !spansIn(text).some(isCommand)
      );
      if (!needs.length || !needs.every(({ length }) => length) || !isOwn || around.sentence.text.endsWith(":")) return;
      return dueBy(needs, moments, around);
    },
  },
  {
    words: anyOrder(
      [AFTER_CHANGE, `update (?:the )?${SPANS}`],
      "too|as well|accordingly|in the same (?:commit|PR|change)",
    ),
    draft([moment, list], around) {
      const writes = changedBy(moment, around), changes = spansIn(list).map((path) => patternFor(path, around));
      if (!writes || changes.includes(undefined)) return undefined;
      const [first] = writes.map((path) => ({ write: samplePath(path), text: "x" }));
      return changes.map((change) => ({
        id: idFrom("update", change!),
        writes,
        require: { change },
        catches: [first],
        spares: ["echo done"],
      }));
    },
  },
  {
    words: anyOrder(
      [
        "changesets?|changelog(?: entry)?|`?changelog\\.md`?",
        "all|every|each|always",
        "requires?|needs?|must|add|include|update|create",
      ],
      "PRs?|pull requests?|changes?|code|new|entry|an|file|create|include|have|`\\.changeset/?`|directory",
    ),
    draft([what], around) {
      const log = around.files.find((file) => /^changelog\.md$/i.test(file)), isSet = /changeset/i.test(what);
      const change = isSet ? ".changeset/*.md" : log, writes = changedBy("after code changes", around);
      if (!change || !writes) return undefined;
      const catches = [{ write: samplePath(writes[0]), text: "x" }];
      return [{
        id: idFrom(isSet ? "changeset" : "changelog"),
        writes,
        require: { change, before: "push" },
        catches,
        spares: ["echo done"],
      }];
    },
  },
];
