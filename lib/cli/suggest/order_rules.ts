// "Run `X` before committing" and "After changing `Y`, run `X`".
import { shellWords } from "../../base/quote.ts";
import { commandIn, isCommand } from "./command_rules.ts";
import { type Form, onRepository, type Surroundings } from "./form.ts";
import { globOf, languageNamed, languagesOf } from "./languages.ts";
import { ACTS, AFTER_CHANGE, BEFORE_ACT, CHANGED, isOnChecks, momentsIn } from "./moments.ts";
import { patternFor } from "./path_rules.ts";
import { samplePath } from "./samples.ts";
import { idFrom, type WrittenRule } from "./statement.ts";
import { ALWAYS, anyOrder, listOf, masked, type Matcher, SPAN, SPANS, spansIn, whole } from "./words.ts";

const WHY = new RegExp(
  "(?<=[`;],? )(?:to (?!the |an? |any |this |`)|and (?:`git add`|commit the))" +
    "(?:`[^`]*`|(?!\\b(?:if|when|unless|only|run|or)\\b)[\\w ,/-])+",
  "gi",
);
/** "Runs" and "is run" tell what a hook does. */
const RUN = /(?<!is |are )\b(?:run|execute)\b/i;
const CHECK = /\b(?:pass(?:es)?|succeeds?|green|clean|verify|validate|format|lint)\b/i;

/** Commands, a moment, and besides them only words for checks, in any order. */
const RUN_BY_THEN: Matcher = {
  exec(text) {
    const { moments, rest } = momentsIn(text), order = rest.replace(WHY, "");
    const words = order.replace(/(?<=`,?) or (?=`)/g, "").replace(/`[^`]*`/g, " ");
    // Each of two moments may have commands of its own.
    if (!moments.length || !isOnChecks(words) || /§.*;.*§.*;|;.*§.*;.*§/.test(masked(order)) && moments.length > 1) {
      return null;
    }
    const isBare = /^\W*(?:always(?: do)?\W*)?$/i.test(words) && !/^when (?:\S+ )?done/i.test(moments[0]);
    if (!RUN.test(words) && !((isBare || CHECK.test(words)) && spansIn(order).every(isCommand))) return null;
    // What stands before "run `x`" is not what is to be run.
    return [text, order.slice(Math.max(0, masked(order).search(/\brun §/i))), ...moments];
  },
};

function beforeAct(needs: string[][], moment: string, around: Surroundings): WrittenRule[] | string {
  const acts = ACTS.filter(([words]) => new RegExp(`\\b(?:${words})\\b`, "i").test(moment));
  const rules = needs.map((choices) => ({
    id: idFrom(choices[0].split(" ").slice(0, 4).join(" "), "first"),
    runs: acts.length > 1 ? acts.map(([, runs]) => runs) : acts[0][1],
    require: { after: choices.length > 1 ? choices : choices[0] },
    catches: [acts[0][2]],
    spares: [{ command: acts[0][2], after: [choices[0]] }],
  }));
  return onRepository(rules, around);
}

function afterChange(needs: string[][], moment: string, around: Surroundings): WrittenRule[] | string {
  const { scope: { folder, globs }, files } = around, named = spansIn(moment);
  const [, word] = /(\w+) (?:code|files?|changes)\b/i.exec(moment) ?? [];
  // Only "any change" plainly takes in a change to the docs.
  const isOnAll = /\b(?:any|every|each|all) ch/i.test(moment);
  const language = languageNamed(word ?? "") ?? (isOnAll ? undefined : languagesOf(files));
  const all = `${folder && `${folder}/**/`}${language ? globOf(language) : "*"}`;
  const writes = named.length ? named.map((path) => patternFor(path, around)) : globs ?? [all];
  if (!writes.every((path) => path !== undefined)) return "what it follows is not plainly a path of this project";
  const write = { write: samplePath(writes[0]), text: "x" };
  const before = /before [^,]*?(commit|push)/i.exec(moment)?.[1].toLowerCase() ?? "stop";
  return needs.map((choices) => ({
    id: idFrom("run", choices[0]),
    writes: writes.length > 1 ? writes : writes[0],
    require: {
      after: choices.length > 1 ? choices : choices[0],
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
    .find((other) => spans.length === 1 && other?.includes(" ") && spans[0].startsWith(`${other} `));
  if (plainer) return `it may be only another way to run \`${plainer}\``;
  const hasChoice = /`,? (?:or |\/ ?)`/.test(list);
  if (hasChoice && list.includes(" && ")) return "it offers a choice between chains of commands";
  const needs = hasChoice ? [spans] : spans.map((span) => [span]);
  return (moments.every((one) => whole(BEFORE_ACT).test(one)) ? beforeAct : afterChange)(needs, moments.join(), around);
}

/** The forms of a rule on what must be run by when. */
export const ORDER_FORMS: Form[] = [
  {
    words: whole(
      `${ALWAYS}read (${SPAN})(?: carefully| first| in full)? before ${
        listOf("writing|changing|editing|modifying|touching|adding|making|working (?:on|in)")
      } ` +
        `(?:any |new )?(tests|(?:code )?changes|${CHANGED})`,
    ),
    draft([span, what], around) {
      const { scope: { folder, globs }, files } = around, guide = patternFor(spansIn(span)[0], around);
      const language = languageNamed(what.split(" ")[0]) ?? languagesOf(files), named = spansIn(what);
      const names = !language ? [] : /^tests$/i.test(what) ? language.tests : [globOf(language)];
      const writes = named.length
        ? named.map((path) => patternFor(path, around))
        : globs ?? names.map((name) => `${folder && `${folder}/**/`}${name}`);
      if (!guide || !files.includes(guide) || !writes.length || writes.includes(undefined)) {
        return "it does not plainly name paths of this project";
      }
      const write = { write: samplePath(writes[0]!), text: "x" }, after = [shellWords(["cat", `./${guide}`])];
      const require = { after: { reads: `./${guide}` } };
      return [{ id: idFrom("read", guide), writes, require, catches: [write], spares: [{ ...write, after }] }];
    },
  },
  {
    words: RUN_BY_THEN,
    draft([order, ...moments], around) {
      if (order.includes("`")) return requireRun(order, moments, around);
      // "`make lint` checks the style. Run it before you commit."
      const [subject, ...others] = spansIn(around.earlier[0]);
      const isNamed = subject && !others.length && isCommand(subject) &&
        /^(?:[\w ]+: |run )?§/i.test(masked(around.earlier[0]));
      const isOnIt = !/\b(?:tests?|lint\w*|checks)\b/i.test(order) || around.sentence.text.startsWith("`");
      return isNamed && isOnIt ? requireRun(`\`${subject}\``, moments, around) : undefined;
    },
  },
  {
    words: anyOrder(
      [AFTER_CHANGE, `update (?:the )?${SPANS}`],
      "too|as well|accordingly|in the same (?:commit|PR|change)",
    ),
    draft([moment, list], around) {
      const [writes, changes] = [moment, list].map((text) => spansIn(text).map((path) => patternFor(path, around)));
      if (!writes.length || [...writes, ...changes].includes(undefined)) return undefined;
      const [first] = writes.map((path) => ({ write: samplePath(path!), text: "x" }));
      return changes.map((change) => ({
        id: idFrom("update", change!),
        writes,
        require: { change },
        catches: [first],
        spares: ["echo done"],
      }));
    },
  },
];
