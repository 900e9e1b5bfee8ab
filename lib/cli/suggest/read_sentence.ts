// Reads one sentence. A rule is drafted only when every word is accounted for, or is plainly a reason or a remedy.
import { type Clause, clausesOf, readingsOf } from "./clauses.ts";
import { CODE_FORMS } from "./code_rules.ts";
import { COMMAND_FORMS, withSpans } from "./command_rules.ts";
import type { Form, Surroundings } from "./form.ts";
import { GIT_FORMS } from "./git_rules.ts";
import { MESSAGE_FORMS } from "./message_rules.ts";
import { ORDER_FORMS } from "./order_rules.ts";
import { PATH_FORMS } from "./path_rules.ts";
import { bare, settingOf } from "./setting.ts";
import { asMessage, type Reading, type Sentence, type WrittenRule } from "./statement.ts";
import { CONDITIONAL, masked, NEGATIVE, NEVER, spansIn } from "./words.ts";

const FORMS = [...GIT_FORMS, ...MESSAGE_FORMS, ...COMMAND_FORMS, ...ORDER_FORMS, ...PATH_FORMS, ...CODE_FORMS];
const FORBIDS = new RegExp(`^(?:and )?(?:${NEVER}|no)\\b`, "i");
const PARTLY = { description: "Holds only part of its sentence." };
const MAX_LENGTH = 500;
/** The reason for a sentence that no form fits. */
export const NOT_PLAIN = "it is not in a form that suggest reads";

/** What a sentence comes to. `files` are the project's. */
export function readSentence(sentence: Sentence, files: string[], root: string): Reading {
  if (sentence.kind === "row" || sentence.text.length > MAX_LENGTH) return { left: NOT_PLAIN };
  const setting = settingOf(sentence);
  const { text, topics, completedBy } = typeof setting === "string"
    ? { text: bare(sentence.text), topics: [] }
    : setting;
  const clauses = /^(?:max\w* )?line (?:length|width)\b[^,;(]*$|^package manager: /i.test(text)
    ? [text]
    : clausesOf(withSpans(text));
  const neighbours = sentence.block.filter((other) => other !== sentence).map(({ text }) => text);
  const remedies = [...clauses, ...neighbours].filter((words) =>
    /\b(use|run|prefer)\b/i.test(masked(words)) && !NEGATIVE.test(words)
  ).flatMap(spansIn);
  const drafts = clauses.map((clause) =>
    draftClause(clause, { sentence, scope: sentence.scope, topics, remedies, files, root })
  );
  const first = drafts.findIndex(Boolean);
  if (first < 0) return { left: NOT_PLAIN };
  // A gate holds under any heading.
  const gate = drafts.length === 1 && typeof drafts[0] === "object" && "gate" in drafts[0] && drafts[0];
  if (gate) return gate;
  if (typeof setting === "string") return { left: setting };
  if (sentence.kind === "heading") return { left: "it is a heading, and what follows may qualify it" };
  if (sentence.scope.isOptional) return { left: "the host reads its file only on request" };

  const refusal = drafts.find((draft) => typeof draft === "string");
  if (refusal) return { left: refusal };
  const unread = clauses.filter((clause, at) => !drafts[at] && !isAside(clause, at < first));
  const odd = unread.find((clause) => clauses.indexOf(clause) < first || !isOwnOrder(clause));
  if (odd) return { left: `"${odd}" may limit it` };
  const rules = drafts.filter(Array.isArray).flat() as WrittenRule[];
  if (!rules.length) return drafts[first] as { gate: string };
  const remedy = sentence.block[sentence.block.indexOf(sentence) + 1];
  const said = [
    completedBy ? `${text}.` : sentence.text,
    remedy?.kind === "sentence" && remedy.text.length < 200 ? remedy.text : [],
  ];
  const message = asMessage(`${sentence.file} says: ${said.flat().join(" ")}`);
  return { rules: rules.map((rule) => ({ ...rule, ...unread.length && PARTLY, message })), alsoCites: completedBy };
}

/** The last item of a list, in words that name no place or occasion, which might hold for the others too. */
const LAST_ITEM =
  /,? (?:or|(?<=`,? )and)(?:(?: (?!(?:in|on|to|for|from|at|by|with|without|into|inside|under|as|that|before|after)\b)[a-z`][\w'`/-]*){1,4}?(?=$| unless | without )| (?:assign|set|pass) .*)/i;

/** Where the end of a list of forbidden things cannot be read, the rest still holds. */
function draftClause(written: string, around: Omit<Surroundings, "clause">): ReturnType<Form["draft"]> {
  const drafted = draftWhole(written, around), [last] = LAST_ITEM.exec(written) ?? [];
  if (
    drafted || !last || !(FORBIDS.test(written) || / (?:over|instead of) `/.test(written)) || CONDITIONAL.test(last)
  ) return drafted;
  const rest = written.replace(LAST_ITEM, "").replace(/, ([^,]*)$/, " or $1");
  // "Never commit or share secrets" is not "never commit".
  const part = rest.split(" ").length > 3 || rest.includes("`") ? draftClause(rest, around) : undefined;
  return Array.isArray(part) ? part.map((rule) => ({ ...rule, ...PARTLY })) : part;
}

function draftWhole(written: string, around: Omit<Surroundings, "clause">): ReturnType<Form["draft"]> {
  for (const clause of readingsOf(written)) {
    for (const { words, draft } of FORMS) {
      const parts = words.exec(clause.text)?.slice(1);
      const drafted = parts && draft(parts, { ...around, clause });
      if (drafted) return Array.isArray(drafted) ? drafted.map((rule) => inMode(rule, clause)) : drafted;
    }
  }
}

function inMode({ id, ...rule }: WrittenRule, { asks, isSoft }: Clause): WrittenRule {
  return { id, ...(asks || isSoft) && { mode: isSoft ? "warn" : "ask" }, ...rule };
}

/** Whether a clause that follows a rule gives another, and takes nothing from the first. */
function isOwnOrder(clause: string): boolean {
  const words = masked(clause);
  return FORBIDS.test(words)
    ? !CONDITIONAL.test(words) && !/\bwithout\b/i.test(words)
    : /^(?:add|attach|fix|write|keep) (?!it|them|that)/i.test(words);
}

/** Whether a clause only gives a reason or a remedy. One that comes first sets the scene, so less may stand there. */
function isAside(clause: string, comesFirst: boolean): boolean {
  const words = masked(clause);
  // "It hangs when…" and "use `y` if…" say when something else holds.
  const isOnOther = !comesFirst && !/\b(?:appl|rule|holds)/i.test(words) &&
    /^(?:because|since|as|so|which|it|they|this|these|(?:use|prefer) §+ (?!only))\b/i.test(words);
  if (CONDITIONAL.test(isOnOther ? words.replace(/\b(?:if|when|while|until|otherwise)\b/gi, "") : words)) return false;
  if (FORBIDS.test(words)) return false;
  if (comesFirst) {
    if (/^(?:strict|modern) \w+$|^use \w+ for all code$|^use §+ for (?:every|all) \w+$/i.test(words)) return true;
    return /^(?:always |only )?use (?:§+|(?:(?!for |in |to |on |with )\w+ ){0,2}\w+)$|^(?:\w+ ){0,3}§+(?: (?:files? |directory |folder )?(?:is|are) .*)?$|^stage \w+ (?:files|paths)|^(?:auto-?|re)?generated?\b|^(?:always )?(?:use|create|work (?:on|in)) (?:a )?(?:feature |new )?(?:branch(?:es)?|PRs?|pull requests?)$/i
      .test(words) && !/^(?:in|for|on|inside|under|within) /i.test(words);
  }
  return !/^(?:in|for|on|inside|under|within|from|with|without|outside|after|before|at|to)\b|^(?:\w+ )?(?:tests?|frontend|backend|ci|locally|production|\w+ (?:code|files))$/i
    .test(words) || /^for (?:consistency|readability|clarity|example|instance)/i.test(words);
}
