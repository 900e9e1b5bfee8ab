// Notes on the shape of a commit message: "Subject under 50 characters, capitalized, no period".
import { type Form, onRepositoryForm, type Surroundings } from "../form.ts";
import { anyOrder, AT_MOST, NOT } from "../words.ts";
import { isOnCommits, messageRule, messagesAbove, ON_MESSAGES, subjectStarting } from "./message_rules.ts";

const SUBJECT = "subjects?|(?:first|summary) lines?|titles?|header|summary";
const LENGTH = "\\d{2,3}[- ]?(?:char(?:acter)?s?|col(?:umn)?s?)";

/** The messages whose first line a note is on, by its own words or those above it. */
function messagesOf(around: Surroundings): string | undefined {
  const { clause: { text }, sentence, topics } = around, above = messagesAbove(around) ?? "";
  if (/commit|\bPRs?\b|pull request/i.test(text)) return text;
  const said = [sentence.text, ...topics.slice(0, 2)].join();
  if (/\b(?:body|bodies|scopes?|types?|branch\w*|comments?)\b/i.test(`${text} ${topics[0]}`.replace(/\(scope\)/, ""))) {
    return;
  }
  if (/commit/i.test(above) && /subject|first line|summary|header|imperative|description|message/i.test(said)) {
    return "commits";
  }
  return /title/i.test(said) ? above || undefined : undefined;
}

function subjectRule(id: string, subject: string, bad: string, good: string): Form["draft"] {
  return (_, around) => {
    const messages = messagesOf(around);
    return messages ? messageRule(id, messages, { require: { subject } }, bad, good) : undefined;
  };
}

const LETTER =
  `${ON_MESSAGES}|${SUBJECT}|description|first|letter|word|start(?:s|ing)?|begin|after|colon|prefix|\`type[^\`]*\``;

const FORMS: Form[] = [
  {
    words: anyOrder(
      [`${LENGTH}|(?<=wrap(?:ped)? at )\\d{2,3}`, "wrap(?:ped)?|body|(?:every|each|other|per) lines?"],
      `${ON_MESSAGES}|${AT_MOST}|wrap(?:ped)?|body|at|about|around|text|length`,
    ),
    draft([limit], around) {
      const most = parseInt(limit);
      if (!isOnCommits(around)) return undefined;
      // A link cannot be wrapped.
      const says = `^(?!.*://).{${most + 1}}`;
      return messageRule(
        "wrapped-messages",
        "commits",
        { mode: "warn", says },
        `Fix\n\n${"x".repeat(most + 1)}`,
        "Fix",
      );
    },
  },
  {
    words: anyOrder(
      ["blank|empty", "line", "separate|second|between|after"],
      `${ON_MESSAGES}|${SUBJECT}|body|from|leave|by`,
    ),
    draft(_, around) {
      if (!isOnCommits(around)) return undefined;
      return messageRule("blank-second-line", "commits", { says: "(?<![^]).+\\n." }, "Fix\nit", "Fix\n\nit");
    },
  },
  {
    // "`area: summary`", or a sample beside the word "prefix".
    words: anyOrder(
      ["`[<[]?[\\w/ -]+[>\\]]?: [^`]{1,30}`", "format|form|prefix(?:ed)?|as|pattern|(?:\\w+-)?style"],
      `${ON_MESSAGES}|${SUBJECT}|package|component|area|subsystem|directory|module|name|colon|then`,
    ),
    draft: subjectRule(
      "prefixed-subjects",
      subjectStarting("[^:]{1,60}: \\S"),
      "Add it",
      "cli: add it",
    ),
  },
  {
    words: anyOrder(
      ["`\\[[^`\\]]+\\][^`]{0,30}`", "format|form|prefix(?:ed)?|pattern|start"],
      `${ON_MESSAGES}|${SUBJECT}|same|scope|matching|for example|\`\\[[^\`]+\``,
    ),
    draft: subjectRule(
      "bracketed-subjects",
      subjectStarting("\\[[^\\]]+\\]"),
      "Add it",
      "[cli] Add it",
    ),
  },
  {
    words: anyOrder([LENGTH], `${ON_MESSAGES}|${SUBJECT}|${AT_MOST}|length`),
    draft([limit], around) {
      const { sentence, clause: { text } } = around,
        isNamed = new RegExp(SUBJECT, "i").test(sentence.text + around.topics[0]);
      if (!isNamed || !new RegExp(`[<≤]|${AT_MOST}`, "i").test(text) || /[>≥~]/.test(text)) {
        return undefined;
      }
      // Of two limits, the hard one is the rule.
      const [, hard = limit] =
        /(?:cap|hard|limit|max)\D{0,12}(\d+)/i.exec(sentence.text.split(`${parseInt(limit)}`)[1]) ?? [];
      const most = Math.max(parseInt(limit), parseInt(hard));
      return subjectRule("short-subjects", `^.{1,${most}}$`, "x".repeat(most + 1), "Fix")([], around);
    },
  },
  {
    words: anyOrder(
      [`${NOT}|without`, "period|full stop|dot"],
      `${ON_MESSAGES}|${SUBJECT}|trailing|end(?:ing)?|at|on|final`,
    ),
    draft: subjectRule("no-period", "[^.]$", "Fix.", "Fix"),
  },
  {
    words: anyOrder([`lower[- ]?case|(?:${NOT}) capitali[sz](?:e|ation)`], LETTER),
    draft: subjectRule(
      "lowercase-subjects",
      "^(?:Merge |Revert |(?!(?:[^:]{1,40}: )?[A-Z][a-z]+(?: |$)).)",
      "fix: Add it",
      "fix: add it",
    ),
  },
  {
    words: anyOrder(["capitali[sz]ed?|capital|upper[- ]?case|sentence case"], LETTER),
    draft: subjectRule("capitalized-subjects", "^(?:[^:]{1,40}: [^a-z]|[^a-z]|fixup!|squash!)", "add it", "Add it"),
  },
];

/** The forms of a note on the shape of a message. */
export const SUBJECT_FORMS: Form[] = FORMS.map(onRepositoryForm);
