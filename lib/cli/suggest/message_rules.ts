// Rules on what a commit or pull request says: "Use conventional commits", "No Co-authored-by lines".
import { ifVisible, readText } from "../../base/files.ts";
import { shellWords } from "../../base/quote.ts";
import { type Form, onRepositoryForm, type Surroundings } from "./form.ts";
import { sentencesOf } from "./markdown.ts";
import { idFrom, type WrittenRule } from "./statement.ts";
import { ALWAYS, EMOJI, listOf, NEVER, whole } from "./words.ts";

const MESSAGES = listOf(
  "(?:(?:all|every|each|an?|the|your|git) )*(?:commit messages?|commit (?:titles?|subjects?)|commits?|" +
    "(?:PR|pull request)(?:s| titles?| descriptions?| body| bodies)?)",
);
const CONVENTIONAL =
  "(?:the (?:same |existing )?)?(?:(?:conventional|semantic)[- ]commits?|(?:conventional|semantic)(?= (?:format|style)))" +
  "(?: (?:message )?(?:format|style|spec|specification|standard|conventions?|messages?|prefixes))?(?: as commits)?";
const SAMPLES = "(?:,? (?:like|such as|with (?:an? )?(?:optional )?(?:scopes?|types?|prefix(?:es)?))\\b.*)?";
const QUOTED = '"[^"]+"|`[^`]+`';
const AI = "(?:ai|claude(?: code)?|agent|llm|assistant)";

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
    "(?i)^Co-authored-by:.*\\b(?:claude|codex|copilot|cursor|gemini)\\b|Generated with \\[?(?:claude|codex)",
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
function messagesAbove({ topics }: Surroundings): string | undefined {
  return topics.slice(0, 2).find((topic) => /\bcommits?\b|\bPRs?\b|pull request/i.test(topic));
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
  return [{ id, runs: runs.length > 1 ? runs : runs[0], ...parts, catches: examples(bad), spares: examples(good) }];
}

const FORMS: Form[] = [
  {
    words: whole(
      `(?:${ALWAYS}(?:use|follow|write) |(?:we|this (?:project|repo|repository)) (?:uses?|follows?) |)` +
        `${CONVENTIONAL}(?: (?:for|in) (${MESSAGES})| when committing(?: changes)?)?(?: (?:is|are) (?:required|enforced))?${SAMPLES}|` +
        `(${MESSAGES})(?: (?:must|should))?(?: always)? (?:follows?|uses?|be(?: in)?|are) ${CONVENTIONAL}${SAMPLES}|` +
        `${ALWAYS}use (?:a )?(?:semantic|conventional) ((?:PR|pull request) titles?)|` +
        "(?:use |follow )?`<?type>?\\(<?scope>?\\)!?: [^`]+`",
    ),
    draft(named, around) {
      const above = messagesAbove(around) ?? "",
        isOnTitles = /\bPRs?\b|pull request/i.test(above) && !/commit/i.test(above);
      if (!/conventional|semantic/i.test(around.clause.text) && !above) return undefined;
      // git writes the other subjects itself.
      const require = { subject: "^(?:[A-Za-z]+(?:\\([^()]+\\))?!?: \\S|Merge |Revert |fixup! |squash! )" };
      const messages = named.find(Boolean) ?? (isOnTitles ? "PRs" : "commits");
      return messageRule("conventional-commits", messages, { require }, "Add coupons", "feat: add coupons");
    },
  },
  {
    words: whole(`(?:${NEVER} use|no) ${CONVENTIONAL}|(${MESSAGES}) (?:must|should) not use ${CONVENTIONAL}`),
    draft([messages = "commits"]) {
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
      const says = found.map((one, at) => one?.[2] ?? { text: quotes[at] });
      const [id, , , sample] = found[0] ?? [quotes[0]!, , , quotes[0]];
      return messageRule(
        idFrom("no", id),
        messages,
        { says: says.length > 1 ? says : says[0] },
        `Fix\n\n${sample}`,
        "Fix",
      );
    },
  },
  {
    words: whole(
      "(?:(?:keep|limit) )?(?:the )?(commit )?(?:subject(?: lines?)?|first line|summary line)s?(?: (?:must|should) be)? " +
        "(?:to|under|below|at most|max(?:imum)?|<=?|≤) ?(\\d{2,3}) char(?:acter)?s(?: or (?:less|fewer))?",
    ),
    draft([commit, most], { topics, sentence }) {
      if (/(?:cap|hard|limit)\D{0,12}\d/i.test(sentence.text.split(most)[1])) return "it gives two limits";
      if (!commit && !topics.some((topic) => /commit/i.test(topic))) return undefined;
      const require = { subject: `^.{1,${most}}$` };
      return messageRule("short-subjects", "commits", { require }, "x".repeat(+most + 1), "Fix");
    },
  },
];

/** The sections of the project's template for pull requests, less those that it calls optional. */
function templateSections({ files, root }: Surroundings): string[] {
  const file = files.find((file) => /^(\.github\/|docs\/)?pull_request_template\.md$/i.test(file));
  const text = file && ifVisible(() => readText(`${root}/${file}`)) || "";
  return sentencesOf(text, "", { folder: "" }).filter(({ kind }) => kind === "heading").filter(({ section }) =>
    !section.slice(0, 2).some(({ text }) => /\b(if|optional)\b|\((?:for|when)/i.test(text))
  ).map(({ text }) => text);
}

const TEMPLATE =
  "(?:the )?(?:(?:(?:PR|pull request) )?template(?: (?:at|in))? )?`[\\w./]*pull_request_template\\.md`|" +
  "the (?:PR|pull request) template";
const FOLLOWS_TEMPLATE: Form = {
  words: whole(
    `${ALWAYS}(?:use|follow|fill(?: in| out)?) (?:${TEMPLATE})(?: (?:for|into|in) ${MESSAGES}| when (?:opening|creating) ${MESSAGES})?`,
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
