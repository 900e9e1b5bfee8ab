// The lines with which a model stands in for text that it did not write out. The trigger of `elided-code` asks here too.
import type { Write } from "../../../lib/shell/action.ts";

/** A line that is all comment, or that starts with dots or a bracket. */
const ASIDE = /^[ \t]*(?:\/\/+|\{?\/\*+|#|--|;+|%|<!--|[*_]?[[(]|(?=\.\.\.\s|…))(.{4,140})$/gm;
const DOTS = /^\W*(?:\.\.\.|…)|(?:\.\.\.|…)\W*$/;
const PART = "(?:code|file|content|implementation|logic|class|module|component|config\\w*|doc\\w*|\\w+s)";
const OTHERS = "(?:rest|remainder|remaining|others?|existing|previous|original|everything else)";
const UNCHANGED = "(?:unchanged|unmodified|untouched|omitted|(?:the )?same(?: as (?:before|above))?|" +
  "as (?:before|is|it (?:is|was)|they (?:are|were))|(?:goes? )?here)";
const LEAD = "^(?:(?:keep|leave|all|the|of|your) )*";

/** With dots, it is enough to point at other text or to call it unchanged. */
const WITH_DOTS = new RegExp(`${LEAD}${OTHERS}\\b|\\b(?:unchanged|omitted|same as before|as before|for brevity)\\b`);
/** Without them, the comment must say that and nothing else. */
const WITHOUT_DOTS = new RegExp(
  `${LEAD}(?:${OTHERS}(?: \\w+){0,6} ${UNCHANGED}|(?:rest|remainder) of (?:the |this |your )?(?:\\w+ )?${PART}|` +
    `(?:existing|unchanged) code|${PART} (?:remains? |stays? )?unchanged)$|\\b(?:omitted|truncated) for brevity$`,
);

/** The placeholders among the lines of a text, trimmed. */
export function placeholdersIn(text: string): string[] {
  return Array.from(text.matchAll(ASIDE)).filter(([, said]) => {
    const words = said.toLowerCase().match(/[a-z0-9]+/g)?.join(" ") ?? "";
    return (DOTS.test(said) && WITH_DOTS.test(words)) || WITHOUT_DOTS.test(words);
  }).map(([line]) => line.trim());
}

/** What a write puts in place of other text, as far as that is spelled out. */
export function writtenText({ kind, text, draft }: Write): string {
  return kind === "replace" || kind === "edit" ? text ?? draft ?? "" : "";
}
