// Tells the sentences that give a rule from those that only describe the project.
import type { Sentence } from "./statement.ts";
import { masked } from "./words.ts";

const ORDER = new RegExp(
  "\\b(?:never|always|must|should(?:n't)?|do not|don['’]t|avoid|prefer|forbidden|prohibited|banned|not allowed|" +
    "instead of|make sure|required to|only use|before (?:commit|push|open|finish)\\w*)\\b|" +
    "^\\W*(?:[\\w ]{1,30}: )?(?:no|only|use|keep|" +
    "run|follow|ensure|write|add|put|place|name|include|update|ask|limit|max\\w*|wrap|import|sign)\\s|^\\s*[❌🚫⛔]",
  "iu",
);
const ENGLISH = /\b(?:the|and|is|are|to|of|for|with|use|not|this|that|run|never|always|before|when)\b/i;

/** Those that read like rules. In a file that is not in English that cannot be told, so all its sentences count. */
export function directivesAmong(sentences: Sentence[]): Set<Sentence> {
  const found = new Set<Sentence>();
  for (const own of Map.groupBy(sentences, ({ file }) => file).values()) {
    const prose = own.filter(({ kind, text }) =>
      kind === "sentence" && /\p{L}{2}/u.test(masked(text)) && text[0] !== "@"
    );
    const isEnglish = prose.filter(({ text }) => ENGLISH.test(masked(text))).length >= prose.length / 4;
    const isForeign = (text: string) => !isEnglish || /[^\P{L}\p{Script=Latin}]{2}/u.test(text);
    for (const sentence of own) {
      const { kind, text, lead, headings, block } = sentence, words = masked(text);
      if (kind === "heading" || (/[:：]$/.test(text) && text.split(" ").length < 4)) continue;
      const title = (lead ?? headings.at(-1))?.text ?? "";
      const isEntry = (kind === "command" || block[0] === sentence) &&
        /^\W*(?:never|do not|don['’]?ts?|avoid|forbidden|before (?:\w+ )?(?:commit|push))/i.test(title);
      const isProse = kind === "sentence" && /\p{L}{2}/u.test(words) && text[0] !== "@";
      if (isEntry || (kind !== "command" && ORDER.test(words)) || (isProse && isForeign(words))) found.add(sentence);
    }
  }
  return found;
}
