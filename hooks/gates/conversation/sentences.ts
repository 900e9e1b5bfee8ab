import type { Deadline } from "../../../lib/base/errors.ts";
import { firstMatch } from "../../../lib/rules/pattern.ts";
import type { Pattern } from "../../../lib/rules/rule.ts";
import { proseLines } from "./markdown.ts";

/** The phrases of one kind that a policy asks for. */
export interface Phrases {
  /** Whether the English and Korean ones count. */
  builtIn: boolean;
  own: readonly Pattern[];
  deadline: Deadline;
}

const QUOTED = /`[^`]*`|"[^"]*"|“[^“”]*”|‘[^‘’]*’(?!\w)|「[^「」]*」|『[^『』]*』|(?<![\p{L}\d])'[^']*'(?![a-z])/gu;
const MAX_SENTENCE = 400;
const MAX_LINES = 400;

/** The sentences of a text, each as it was `written` and as it is `said`: without markup and without what it quotes. */
export function sentencesOf(text: string): { written: string; said: string }[] {
  const lines = proseLines(text);
  if (lines.length > MAX_LINES) lines.splice(MAX_LINES / 2, lines.length - MAX_LINES);
  return lines.flatMap((line) => {
    const plain = line.replace(/^(?:(?:[-*+•]|\d+[.)]|#+) )+/, "").replace(/\*+|(?<=\w)_+\b|\b_+/g, "");
    // A mask of the same length keeps the two forms in step.
    const masked = plain.replace(QUOTED, (quotation) => "§".repeat(quotation.length)).replaceAll("’", "'");
    let start = 0;
    return masked.split(/(?<=[.!?。？！] )/).map((part) => ({
      written: plain.slice(start, start += part.length).trim(),
      said: part.replace(/§+/g, "§").trim().slice(0, MAX_SENTENCE),
    }));
  });
}

/** Whether a sentence holds one of the built-in phrases, or of the policy's own. */
export function says(sentence: string, known: readonly RegExp[], { builtIn, own, deadline }: Phrases): boolean {
  return (builtIn && known.some((phrase) => phrase.test(sentence))) || !!firstMatch(own, sentence, deadline);
}

/** A phrase in any letter case, written over several lines. */
export function phrase(...parts: string[]): RegExp {
  return new RegExp(parts.join(""), "i");
}
