// Rules on what a commit or pull request says: "Use conventional commits", "No Co-authored-by lines".
import { ifVisible, readText } from "../../../base/files.ts";
import { shellWords } from "../../../base/quote.ts";
import { type Form, onRepositoryForm, type Surroundings } from "../form.ts";
import { sentencesOf } from "../markdown.ts";
import { idFrom, oneOrList, type WrittenRule } from "../statement.ts";
import { anyOrder, EMOJI, listOf, masked, NEVER, NOT, whole } from "../words.ts";

const MESSAGES = listOf(
  "(?:(?:all|every|each|an?|the|your|git) )*(?:commit messages?|commit (?:titles?|subjects?)|commits?|" +
    "(?:PR|pull request)(?:s| titles?| descriptions?| body| bodies)?)",
);
const CONVENTIONAL =
  "(?:conventional|semantic)[- ]commits?|(?:conventional|semantic)(?= (?:format|style|prefix|PR|pull))";
const TYPE = "`(?:feat|fix|docs|chore|refactor|test|perf|ci|build|style|revert)(?:\\([^`)]*\\))?!?(?::[^`]*)?`";
const TEMPLATE_OF_SUBJECT = "`<?type>?[([][^`]*: [^`]+`|`<?type>?: [^`]+`";
/** Words that any rule on a message may have. */
export const ON_MESSAGES: string =
  "(?:when )?commit(?:s|ting)?|git|messages?|subjects?|titles?|lines?|PRs?|pull requests?|write|written|keep|" +
  "changes|short|concise|clear|imperative|mood|or|present tense";
const ON_FORMAT =
  `${ON_MESSAGES}|${TYPE}|${TEMPLATE_OF_SUBJECT}|prefer|same|existing|format(?:ted)?|style|spec(?:ification)?|` +
  "standard|conventions?|" +
  "prefix(?:es|ed)?|start|scope[sd]?|types?|optional|adhere|conform|for example|valid|only|listed|allowed|both|" +
  "standards|guidelines|by commitlint|(?:feat|fix|docs|chore|refactor|test)(?! )";
const QUOTED = '"[^"]+"|`[^`]+`';
const AI = "(?:ai|claude(?: code)?|agent|llm|assistant)";
const AI_AUTHOR = "(?i)^Co-authored-by:.*\\b(?:claude|codex|copilot|cursor|gemini)\\b";

/** What a message can be told not to have. */
const CONTENTS: [id: string, words: string, pattern: string, sample: string][] = [
  [
    "co-authored-by",
    '[`"]?co-authored[- ]by:?[`"]?(?: (?:lines?|trailers?|footers?|tags?|attribution))?',
    "(?i)^Co-authored-by:",
    "Co-Authored-By: A <a@example.com>",
  ],
  [
    "attribution",
    `(?:(?:${AI}[/ -])+${
      listOf("advertising|attributions?|co-?authors?(?:hip)?|signatures?")
    }|co-?author)(?: (?:lines?|trailers?|footers?))?|` +
    `(?:yourself|${AI}) as (?:a )?co-?author|(?:tools(?: or |/))?${AI}(?: (?:assistants?|tools?))?`,
    `${AI_AUTHOR}|Generated with \\[?(?:claude|codex)`,
    "Co-Authored-By: Claude <a@example.com>",
  ],
  ["test-plan", '(?:separate )?"?test plan"?(?: sections?)?', "(?i)^\\W*test plan\\W*$", "## Test plan"],
  ["emoji", "emojis?", EMOJI, "🎉"],
  ["em-dash", "em[- ]?dash(?:es)?", "—", "A — b"],
];
const CONTENT = `(?:an? |any |the )?(?:${
  CONTENTS.map(([, words]) => words).join("|")
}|(?:${QUOTED})(?: (?:lines?|footers?|trailers?))?)`;

/** The messages that the headings or labels above a sentence name, if they name any. */
export function messagesAbove({ topics }: Surroundings): string | undefined {
  return topics.slice(0, 3).find((topic) =>
    /\bcommits?\b|\bPRs?\b|pull request/i.test(topic) && !/review|comment/i.test(topic)
  );
}

/** Whether a clause, or what stands above it, speaks of commits. */
export function isOnCommits(around: Surroundings): boolean {
  return /commit/i.test(around.clause.text + messagesAbove(around));
}

/** The pattern of a subject that starts in some way. git writes the others itself. */
export function subjectStarting(start: string): string {
  return `^(?:${start}|Merge |Revert |fixup! |squash! )`;
}

/** `bad` and `good` are a first line, and after a blank line the rest. */
export function messageRule(id: string, messages: string, parts: object, bad: string, good: string): WrittenRule[] {
  const commands: [runs: string, flags: (message: string) => string[]][] = [];
  if (/commit/i.test(messages)) commands.push(["git commit", (message) => ["-m", message]]);
  if (/\bPRs?\b|pull request/i.test(messages)) {
    commands.push(["gh pr create", (message) => ["--title", message.split("\n")[0], "--body", message]]);
  }
  const runs = commands.map(([runs]) => runs);
  const examples = (message: string) => commands.map(([runs, flags]) => `${runs} ${shellWords(flags(message))}`);
  return [{ id, runs: oneOrList(runs), ...parts, catches: examples(bad), spares: examples(good) }];
}

const FORMS: Form[] = [
  {
    words: anyOrder([`${CONVENTIONAL}|${TEMPLATE_OF_SUBJECT}|${TYPE}(?:, | ?/ ?)${TYPE}`], ON_FORMAT),
    draft([key], around) {
      const said = masked(around.clause.text.replace(key, "")), above = messagesAbove(around) ?? "";
      const named = /commit|\bPRs?\b|pull request/i.test(said) ? said : undefined;
      const isOnTitles = /\bPRs?\b|pull request/i.test(above) && !/commit/i.test(above);
      // Samples alone do not say that there are no other kinds.
      if (key.startsWith("`") && !/type/.test(key) && !/prefix|start|types|format/i.test(said)) return undefined;
      if (!/commit/i.test(key) && !(named ?? above)) return undefined;
      const require = { subject: subjectStarting("[A-Za-z]+(?:\\([^()]+\\)|\\[[^\\]]+\\])?!?: \\S") };
      const messages = named ?? (isOnTitles ? "PRs" : "commits");
      return messageRule("conventional-commits", messages, { require }, "Add coupons", "feat: add coupons");
    },
  },
  {
    words: anyOrder(
      [NOT, `${CONVENTIONAL}|${TYPE}(?:, | ?/ ?)${TYPE}(?=.* prefix)`],
      `${ON_MESSAGES}|${TYPE}|format|style|prefixes`,
    ),
    draft([, key], { clause }) {
      const messages = /\bPRs?\b|pull request/i.test(clause.text) ? clause.text.replace(key, "") : "commits";
      const require = {
        subject: "^(?!(?:feat|fix|chore|docs|refactor|test|ci|build|perf|style)(?:\\([^()]+\\))?!?: ).",
      };
      return messageRule("plain-subjects", messages, { require }, "feat: add coupons", "Add coupons");
    },
  },
  {
    words: whole(
      `(?:${NEVER} (?:add|include|use|put|mention|append|list)|no) (${
        listOf(CONTENT)
      })(?: (?:in|to|on) (${MESSAGES}))?`,
    ),
    draft([list, named], around) {
      const items = list.match(new RegExp(CONTENT, "gi"))!;
      const found = items.map((item) =>
        CONTENTS.find(([, words]) => whole(`(?:an? |any |the )?(?:${words})`).test(item))
      );
      const isTrailer = /author|attribution/i.test(list);
      // A code span under a heading on commits is more often a command or a flag.
      const above = isTrailer || found.every(Boolean) ? messagesAbove(around) : undefined;
      const messages = named ?? above ?? (isTrailer ? "commits" : undefined);
      const quotes = items.map((item) => /["`](.*)["`]/.exec(item)?.[1]);
      if (!messages || /title|subject/i.test(messages)) return undefined;
      if (quotes.some((text, at) => !found[at] && /^-|^(git|gh) |\.\.\.|…|<.*>|\d/.test(text!))) return undefined;
      const says = found.map((one, at) =>
        one === CONTENTS[1] && /co-?author/i.test(items[at]) && !/attribution/i.test(items[at])
          ? AI_AUTHOR
          : one?.[2] ?? { text: quotes[at] }
      );
      const [id, , , sample] = found[0] ?? [quotes[0]!, , , quotes[0]];
      return messageRule(
        idFrom("no", id),
        messages,
        { says: oneOrList(says) },
        `Fix\n\n${sample}`,
        "Fix",
      );
    },
  },
  {
    words: anyOrder(
      [
        NOT,
        `${AI}[- ](?:attribution|signature)s?|[\`"]?co-?author(?:s|ed[- ]by)?(?::[^\`"]*[\`"]|[\`"])?|attributions?`,
      ],
      `${ON_MESSAGES}|${AI}|anthropic|codex|yourself|add|include|append|put|list|trailers?|footers?|tags?|` +
        "bod(?:y|ies)|descriptions?|" +
        'attribution|[`"](?:🤖 )?generated (?:with|by)[^`"]*[`"]|similar|other|no|copilot|cursor|llms?|tools?|assistants?|agents|mention|footer|sign|credit|lines',
    ),
    draft(_, around) {
      const { text } = around.clause;
      const isOfAi = new RegExp(`\\b(?:${AI}|yourself|codex|cursor|copilot)\\b`, "i").test(text);
      if (!isOfAi && !/author/i.test(text)) return undefined;
      // A footer that names the tool is no co-author.
      const isOnAuthors = isOfAi && !/attribution|signature|generated|mention|credit/i.test(text);
      const [id, , pattern, sample] = CONTENTS[+isOfAi],
        says = isOnAuthors ? AI_AUTHOR : pattern,
        messages = /commit|\bPRs?\b|pull request/i.test(text) ? text : messagesAbove(around) ?? "commits";
      return messageRule(`no-${id}`, messages, { says }, `Fix\n\n${sample}`, "Fix");
    },
  },
  {
    words: anyOrder(
      ["include|add|end|carry|append|requires?|disclose|always use", "`(?:co-authored|assisted|generated)-by[^`]*`"],
      `${ON_MESSAGES}|${AI}|trailers?|line|footer|co-authorship|made|assist(?:ance|ed)|generated|authored|` +
        "attribution|" +
        "(?:naming|identifying) [\\w ]+",
    ),
    draft([, span], around) {
      const name = /[\w-]+/.exec(span)![0];
      if (!isOnCommits(around)) return undefined;
      return messageRule(idFrom(name), "commits", { require: { text: `(?i)^${name}:` } }, "Fix", `Fix\n\n${name}: A`);
    },
  },
  {
    words: anyOrder(
      ["disclos(?:e|ed|ure)|state|mention", `${AI}|agent`, "PRs?|pull requests?"],
      `${AI}|assist(?:ance|ed)|usage|tools?|generated|contributions?|involvement|was|descriptions?|bod(?:y|ies)|` +
        "clearly|messages|commit",
    ),
    draft: () =>
      messageRule(
        "discloses-ai",
        "PRs",
        { require: { text: "(?i)\\b(?:AI|LLM|agent|claude|codex|copilot|cursor|gemini)\\b" } },
        "Fix",
        "Fix\n\nWritten with AI.",
      ),
  },
  {
    words: anyOrder(
      ["PRs?|pull requests?", "(?:must|always|should) (?:reference|link|be linked)", "issue"],
      "github|description|body|approved|existing|open|tracking|number",
    ),
    draft: () =>
      messageRule(
        "names-an-issue",
        "PRs",
        { require: { text: "#\\d|/issues?/|[A-Z]-\\d" } },
        "Fix",
        "Fix\n\nCloses #1",
      ),
  },
];

/** The sections of the project's template for pull requests, less those that it calls optional. */
function templateSections({ files, root }: Surroundings): string[] {
  const file = files.find((file) => /^(\.github\/|docs\/)?pull_request_template\.md$/i.test(file));
  const text = file && ifVisible(() => readText(`${root}/${file}`)) || "";
  // What says so is mostly a comment.
  const visible = text.replace(/<!--|-->/g, "");
  const headings = sentencesOf(text, "", { folder: "" }).filter(({ kind }) => kind === "heading").map(({ text }) =>
    text
  );
  return headings.filter((heading, at) => {
    const start = visible.indexOf(heading), end = visible.indexOf(headings[at + 1] ?? "\0", start + 1);
    const own = visible.slice(start, end < 0 ? undefined : end);
    return !/\b(?:if|optional)\b|\((?:for|when)/i.test(own.slice(0, 200)) && !/\b(?:delete|remove) this\b/i.test(own);
  });
}

const FOLLOWS_TEMPLATE: Form = {
  words: anyOrder(
    [
      "use|follow|fill(?: in| out)?|complete|include",
      "`[\\w./]*pull_request_template\\.md`|(?:PR|pull request) template",
    ],
    "(?:when )?(?:you )?(?:open|creat|submitt?)(?:e|ing)?|PRs?|pull requests?|template|at|into|descriptions?|" +
      "bod(?:y|ies)|sections?|repo's|repository's|" +
      "base|github|exactly|structure|format|out|from|`[\\w./]*pull_request_template\\.md`",
  ),
  draft(_, around) {
    const sections = templateSections(around);
    if (!sections.length) return "the template has no headings that it plainly requires";
    const filled = ["Fix", ...sections.map((name) => `## ${name}`)].join("\n\n");
    // Whether a section may be left out is seldom written down.
    return messageRule("pull-request-template", "PRs", { mode: "warn", require: { sections } }, "Fix", filled);
  },
};

/** The forms of a rule on messages. */
export const MESSAGE_FORMS: Form[] = [...FORMS, FOLLOWS_TEMPLATE].map(onRepositoryForm);
