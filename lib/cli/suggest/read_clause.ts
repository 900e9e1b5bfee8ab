// Tries the forms on one clause, and failing that on each item of its list.
import { type Clause, readingsOf } from "./endings.ts";
import { type Drafted, PARTLY, type Surroundings } from "./form.ts";
import { CODE_FORMS } from "./forms/code_rules.ts";
import { COMMAND_FORMS } from "./forms/command_rules.ts";
import { GENERATED_FORMS } from "./forms/generated_rules.ts";
import { GIT_FORMS } from "./forms/git_rules.ts";
import { HABIT_FORMS } from "./forms/habit_rules.ts";
import { INVOCATION_FORMS } from "./forms/invocation_rules.ts";
import { MESSAGE_FORMS } from "./forms/message_rules.ts";
import { NAMING_FORMS } from "./forms/naming_rules.ts";
import { ORDER_FORMS } from "./forms/order_rules.ts";
import { PATH_FORMS } from "./forms/path_rules.ts";
import { PULL_REQUEST_FORMS } from "./forms/pull_request_rules.ts";
import { READING_FORMS } from "./forms/reading_rules.ts";
import { STYLE_FORMS } from "./forms/style_rules.ts";
import { SUBJECT_FORMS } from "./forms/subject_rules.ts";
import type { WrittenRule } from "./statement.ts";
import { CONDITIONAL, FORBIDS, masked, NEVER, OPENS_SCENE, PLACE } from "./words.ts";

const FORMS = [
  GIT_FORMS,
  PULL_REQUEST_FORMS,
  MESSAGE_FORMS,
  SUBJECT_FORMS,
  COMMAND_FORMS,
  INVOCATION_FORMS,
  READING_FORMS,
  ORDER_FORMS,
  PATH_FORMS,
  GENERATED_FORMS,
  CODE_FORMS,
  HABIT_FORMS,
  NAMING_FORMS,
  STYLE_FORMS,
].flat();

type Around = Omit<Surroundings, "clause">;

/** What a clause comes to, or as much of it as is read. */
export function draftClause(written: string, around: Around): Drafted {
  const readings = readingsOf(written);
  return draftWhole(readings, around) ?? draftItems(readings.at(-1)!, { ...around, earlier: [] });
}

const LIST_HEAD = new RegExp(
  `^(?:(${NEVER})( (?:use|using|run|add|commit|edit|modify|change|touch|include|call|leave|import))?|no|` +
    "(?:always )?use) ",
  "i",
);
const CONTRAST = /\b(?:instead of|rather than|over|not|never)\b/i;

/** Where some items of a list cannot be read, the others still hold. */
function draftItems(clause: Clause, around: Around): Drafted {
  const [head = "", never, verb] = LIST_HEAD.exec(clause.text) ?? [];
  const list = clause.text.slice(head.length), words = masked(list);
  const forbids = FORBIDS.test(head), hasContrast = CONTRAST.test(words);
  const cuts = [...words.matchAll(forbids || hasContrast ? /,? (?:or|nor|and) |, |$/g : /,? and |, |$/g)];
  const items = cuts.map(({ index }, at) => list.slice(at && cuts[at - 1].index + cuts[at - 1][0].length, index));
  if ((forbids && hasContrast) || items.length < 2 || items.length > 12 || CONDITIONAL.test(words)) return undefined;
  const read = (...texts: string[]) => draftWhole(texts.map((text) => ({ ...clause, text })), around);
  const isOwn = (item: string) => /^(?:assign|set|pass) /.test(item);
  // In "`a` or `b` for tests" and "`a` or `b` return types", the last words are about both.
  const mayLimit = (item: string) => !isOwn(item) && (PLACE.test(masked(item)) || /^§+ | of §/.test(masked(item)));
  let drafts: Drafted[];
  if (!forbids && !hasContrast) {
    if (
      OPENS_SCENE.test(words) ||
      /\b(?:in|on|inside|under(?! \d)|within|outside)\b/i.test(masked(`${items[0]} ${items.at(-1)}`))
    ) return undefined;
    // Only a note on style or messages stands by itself in a list that forbids nothing.
    const standsAlone = (rule: WrittenRule) =>
      rule.mode === "warn" || "named" in rule || "subject" in Object(rule.require);
    drafts = items.map((item) => read(head + item)).map((one) =>
      Array.isArray(one) && one.every(standsAlone) ? one : undefined
    );
  } else if (hasContrast || PLACE.test(masked(items[0]))) {
    // The list belongs to its first item's last words, so only its end can be left out.
    const kept = items.findIndex((_, at) => at > 0 && !read(head + items.slice(0, at + 1).join(" or ")));
    if (kept < 0 || items.slice(kept).some(mayLimit)) return undefined;
    drafts = [read(head + items.slice(0, kept).join(" or ")), undefined];
  } else {
    // A name belongs to the list's verb, which must be known.
    const isBare = never && !verb && !items[0].startsWith("`");
    drafts = items.map((item) => item.replace(/^no /i, "")).map((item) =>
      item.startsWith("`")
        ? isBare ? undefined : read(head + item)
        : read(head + item, ...verb ? [`${never} ${item}`] : [])
    );
    // An item with a verb of its own keeps its last words to itself.
    const hasVerb = (item: string) =>
      never && /^(?:edit|modify|push|commit|run|use|add|create|delete|chang|skip)/.test(item);
    const isShared = items.some((item, at) =>
      !(at > 0 && hasVerb(item) && items[at - 1].includes(" ")) &&
      (drafts[at] ? at > 0 && PLACE.test(masked(item)) : mayLimit(item))
    );
    // "Never log an error and go on" forbids only both together.
    const isOneAct = items.length === 2 && / and /.test(cuts[0][0]) && drafts.includes(undefined);
    // "Never amend or rebase shared commits" is not "never amend".
    if (isShared || isOneAct || (isBare && !drafts.at(-1) && /^\S+(?: push)?$/.test(items[0]))) return undefined;
  }
  const rules = drafts.filter(Array.isArray).flat() as WrittenRule[],
    isWhole = drafts.every((one) => typeof one === "object");
  return rules.length
    ? rules.map((rule) => ({ ...rule, ...!isWhole && PARTLY }))
    : drafts.find((one) => typeof one === "object");
}

/** What the first form that fits one of these readings makes of it. */
export function draftWhole(readings: Clause[], around: Around): Drafted {
  for (const clause of readings) {
    for (const { words, draft } of FORMS) {
      const parts = words.exec(clause.text)?.slice(1);
      const drafted = parts && draft(parts, { ...around, clause });
      if (clause.isPushed && Array.isArray(drafted)) return afterPush(drafted.map((rule) => inMode(rule, clause)));
      if (drafted) return Array.isArray(drafted) ? drafted.map((rule) => inMode(rule, clause)) : drafted;
    }
  }
}

function inMode({ id, ...rule }: WrittenRule, { asks, isSoft }: Clause): WrittenRule {
  return { id, ...(asks || isSoft) && { mode: isSoft ? "warn" : "ask" }, ...rule };
}

/** Only a push of the same session is known. */
function afterPush(rules: WrittenRule[]): Drafted {
  if (!rules.every((rule) => /^git (?:commit --amend|rebase|push --force)/.test(`${rule.runs}`) && !rule.after)) return;
  return rules.map(({ catches, ...rule }) => ({
    ...rule,
    ...PARTLY,
    after: "git push",
    catches: (catches as string[]).map((command) => ({ command, after: ["git push"] })),
  }));
}
