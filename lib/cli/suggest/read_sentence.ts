// Reads one sentence. A rule is drafted only when every word is accounted for, or is plainly a reason or a remedy.
import { isAside, isOwnOrder, setsNoScene } from "./asides.ts";
import { clausesOf } from "./clauses.ts";
import { readingsOf } from "./endings.ts";
import { PARTLY } from "./form.ts";
import { withSpans } from "./programs.ts";
import { draftClause, draftWhole } from "./read_clause.ts";
import { rowAsSentence } from "./rows.ts";
import { bare, type Setting, settingOf } from "./setting.ts";
import { asMessage, type Reading, type Sentence, type WrittenRule } from "./statement.ts";
import { masked, NEGATIVE, spansIn } from "./words.ts";

const MAX_LENGTH = 500;
/** The reason for a sentence that no form fits. */
export const NOT_PLAIN = "it is not in a form that suggest reads";

/** What a sentence comes to. `files` are the project's. */
export function readSentence(sentence: Sentence, files: string[], root: string): Reading {
  const isRow = sentence.kind === "row" && !rowAsSentence(sentence);
  if ((isRow && !sentence.text.startsWith("`")) || sentence.text.length > MAX_LENGTH) return { left: NOT_PLAIN };
  const setting = settingOf(sentence);
  const { text, label, topics, completedBy }: Setting = typeof setting === "string"
    ? { text: bare(sentence.text), topics: [] }
    : setting;
  const { block, scope } = sentence, spanned = withSpans(text);
  const before = block.slice(0, block.indexOf(sentence)).map(({ text }) => text).reverse();
  const neighbours = block.filter((other) => other !== sentence).map(({ text }) => text);
  let clauses = clausesOf(spanned);
  const remedies = [...clauses, ...neighbours].filter((words) =>
    /\b(use|run|prefer)\b/i.test(masked(words)) && !NEGATIVE.test(words)
  ).flatMap(spansIn);
  const around = { sentence, scope, topics, remedies, files, root, earlier: before };
  let drafts = clauses.map((clause, at) => {
    // A cell speaks of its row's first, under a header that is not read.
    if (isRow && clause.includes("`") && !(completedBy && !at)) return undefined;
    const start = spanned.indexOf(clause), own = start > 0 ? spanned.slice(0, start) : clauses.slice(0, at).join(" - ");
    return draftClause(clause, { ...around, earlier: own ? [own, ...before] : before }) ??
      (label && !at ? draftClause(`${label}: ${clause}`, around) : undefined);
  });
  // "No trailers: never add …" is a title, and then the rule.
  if (/^no(?: [\w-]+){1,3}: /i.test(spanned) && drafts.slice(1).some(Array.isArray)) {
    [clauses, drafts] = [clauses.slice(1), drafts.slice(1)];
  }
  // Forms that take their words in any order also take them across a colon or a bracket.
  const asOne = clauses.length > 1 && !isRow && draftWhole(readingsOf(spanned), around);
  if (asOne && (typeof asOne !== "string" || !drafts.some(Boolean))) [clauses, drafts] = [[spanned], [asOne]];
  const first = drafts.findIndex(Boolean);
  if (first < 0) return { left: NOT_PLAIN };
  // A gate holds under any heading.
  const gate = drafts.length === 1 && typeof drafts[0] === "object" && "gate" in drafts[0] && drafts[0];
  if (gate) return gate;
  if (typeof setting === "string") return { left: setting };
  if (sentence.scope.isOptional) return { left: "the host reads its file only on request" };

  const refusal = drafts.find((draft) => typeof draft === "string");
  if (refusal) return { left: refusal };
  // "No `var`, use `const`" says one thing twice.
  const rules = (drafts.filter(Array.isArray).flat() as WrittenRule[])
    .filter(({ adds }, at, all) =>
      !adds || all.findIndex((other) => other.adds === adds && `${other.writes}` === `${all[at].writes}`) === at
    );
  // What comes before a rule on code often says which code. A command, a path or a message is the same everywhere.
  const isOnCode = rules.some((rule) => "adds" in rule || "named" in rule);
  // What a semicolon closes is a sentence of its own.
  const closed = spanned.slice(0, masked(spanned).lastIndexOf("; ", spanned.indexOf(clauses[first])) + 1);
  const unread = clauses.filter((clause, at) =>
    !drafts[at] && !(at < first ? setsNoScene(clause, isOnCode, closed.includes(`${clause};`)) : isAside(clause))
  );
  const odd = unread.find((clause) => clauses.indexOf(clause) < first || !isOwnOrder(clause));
  const choice = rules.some((rule) => "require" in rule) && clauses.find((clause) => /^or\b.*`/i.test(clause));
  if (/\bunless\b[^;]*(?:\(e\.g|such as|for example)/i.test(masked(spanned))) return { left: "it names exceptions" };
  if (choice) return { left: `"${choice}" offers another way` };
  if (odd) return { left: `"${odd}" may limit it` };
  if (!rules.length) return drafts[first] as { gate: string };
  const remedy = sentence.block[sentence.block.indexOf(sentence) + 1];
  const said = [
    completedBy ? `${text}.` : sentence.text,
    remedy?.kind === "sentence" && remedy.text.length < 200 ? remedy.text : [],
  ];
  const message = asMessage(`${sentence.file} says: ${said.flat().join(" ")}`);
  return { rules: rules.map((rule) => ({ ...rule, ...unread.length && PARTLY, message })), alsoCites: completedBy };
}
