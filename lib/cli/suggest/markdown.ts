import { Lexer, type MarkedToken, type Token } from "marked";
import type { Scope, Sentence } from "./statement.ts";

const SEGMENTER = new Intl.Segmenter("en", { granularity: "sentence" });
const SHELL_FENCE = /^(sh|bash|zsh|shell|console|)$/;
/** Bullets that a word processor leaves, which are not Markdown's. */
const TYPED_BULLET = /^([ \t]*)[•●▪◦–—][ \t]+/gm;

/** A prohibition that is joined to another order is a rule of its own. */
const OWN_ORDER =
  /(?<=; )(?=(?:never|do not|don't|no|avoid) (?!X|npm|yarn|pip|pnpm))|(?<=, )(?=and (?:never|do not) [a-z])/;

/** The sentences, headings, table rows and fenced commands of a Markdown text, in order. */
export function sentencesOf(markdown: string, file: string, scope: Scope): Sentence[] {
  const text = markdown.normalize().replace(/[\u200b\ufeff]/g, "").replace(/\p{Zs}/gu, " ")
    .replace(TYPED_BULLET, "$1- ");
  const lines = text.split("\n").map(squeezed);
  const all: Sentence[] = [];
  let trail: Sentence[] = [], section: Sentence[] = [], cursor = 0;

  /** Tokens have no position, so each is looked for from where the last one ended. */
  function lineOf(raw: string): number {
    const own = raw.trim().split("\n"), first = squeezed(own[0]);
    let at = cursor;
    while (at < lines.length && !lines[at].includes(first)) at++;
    if (at === lines.length) return cursor + 1;
    cursor = at + own.length;
    return at + 1;
  }

  function add(kind: Sentence["kind"], words: string, line: number, block: Sentence[], lead?: Sentence): Sentence {
    const sentence = { file, line, text: squeezed(words), kind, scope, headings: trail, lead, block, section, all };
    if (sentence.text) { for (const list of [all, block, section]) list.push(sentence); }
    return sentence;
  }

  /** `item` collects what a list item says, with all that is nested in it. */
  function walk(tokens: Token[], outerLead?: Sentence, item?: Sentence[]): void {
    let lead = outerLead;
    for (const token of tokens as MarkedToken[]) {
      if (token.type === "heading") {
        [trail, section, lead] = [trail.filter(({ depth }) => depth! < token.depth), [], outerLead];
        trail = [
          ...trail,
          Object.assign(add("heading", plain(token.tokens), lineOf(token.raw), []), { depth: token.depth }),
        ];
      } else if (token.type === "paragraph" || token.type === "text") {
        const words = plain(token.tokens ?? []), line = lineOf(token.raw), block = item ?? [];
        const last = split(words).map((part) => add("sentence", part.text, line + part.line, block, outerLead)).at(-1);
        const isLabel = token.tokens?.length === 1 && token.tokens[0].type === "strong";
        lead = item || isLabel || /[:：]\s*$|\b(these|the following)\b[^.]*\.?\s*$/i.test(words) ? last : outerLead;
      } else if (token.type === "list") {
        for (const { tokens } of token.items) {
          const own: Sentence[] = [];
          walk(tokens, lead, own);
          item?.push(...own);
        }
      } else if (token.type === "blockquote") walk(token.tokens, outerLead, item);
      else if (token.type === "table") {
        const line = lineOf(token.raw) + 2;
        const [columns, ...rows] = [token.header, ...token.rows].map((row) => row.map(({ tokens }) => plain(tokens)));
        rows.forEach((row, at) => Object.assign(add("row", row.join(" | "), line + at, [], lead), { columns }));
      } else if (token.type === "code") {
        const line = lineOf(token.raw) + (token.codeBlockStyle ? 0 : 1);
        if (!SHELL_FENCE.test(token.lang ?? "")) continue;
        // A comment may say when a command is due, or that it is only sometimes.
        let above = "";
        token.text.split("\n").forEach((written, at) => {
          const [command, beside] = written.replace(/^\$ /, "").split(/(?:^|\s)#+(.*)/).map((part) => part.trim());
          if (!command) above = beside === undefined ? "" : `${above} ${beside}`.trim();
          else {add(
              "command",
              [`\`${command}\``, above, beside].filter(Boolean).join(" - "),
              line + at,
              item ?? [],
              lead,
            );}
        });
      } else if (token.type === "html") {
        // Rules are often wrapped in a tag such as <important>.
        const inner = token.raw.replace(/<!--[^]*?(-->|$)|^[ \t]*<\/?[\w-]+>[ \t]*$/gm, (part) => {
          return part.startsWith("<!--") && !part.endsWith("-->") ? "\0" : "";
        });
        if (inner !== token.raw && !inner.includes("\0")) walk(Lexer.lex(inner), lead, item);
      }
    }
  }

  walk(Lexer.lex(text));
  return all;
}

function squeezed(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** Inline Markdown as words and code spans. What is struck out no longer holds. */
function plain(tokens: Token[]): string {
  return (tokens as MarkedToken[]).map((token) => {
    if (token.type === "codespan") return token.text.includes("`") ? token.raw : `\`${token.text}\``;
    if (token.type === "br") return "\n";
    if (token.type === "del") return token.raw.startsWith("~~") ? "" : token.raw;
    if (token.type === "image" || (token.type === "html" && token.raw.startsWith("<!--"))) return "";
    // `__init__.py` is a name, not stress.
    if (token.type === "strong" && /^__\w+__$/.test(token.raw) && /^[a-z]/.test(token.text)) return token.raw;
    return "tokens" in token && token.tokens ? plain(token.tokens) : "text" in token ? token.text : "";
  }).join("");
}

/** The sentences of a paragraph, each with the number of line breaks before it. */
function split(paragraph: string): { text: string; line: number }[] {
  // Neither a wrapped line nor a full stop in code ends a sentence, and code may start one.
  const masked = paragraph.replace(/`[^`]*`|\b(?:e\.g|i\.e|vs)\.|[.!?]+(?=[\w/])/gi, (part) => "X".repeat(part.length))
    .replace(/\n(?!@|(?:NEVER|Never|ALWAYS|Always|Do not|Do NOT|DO NOT|Don't|Use) )/g, " ");
  let line = 0;
  const segments = [...SEGMENTER.segment(masked)].flatMap(({ segment }) => segment.split(OWN_ORDER));
  let index = 0;
  return segments.map((segment) => {
    const text = paragraph.slice(index, index += segment.length), part = { text, line };
    line += text.split("\n").length - 1;
    return part;
  });
}
