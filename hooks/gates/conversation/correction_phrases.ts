import { phrase, type Phrases, says, sentencesOf } from "./sentences.ts";

const CORRECTION = [
  /^(?:no+|nope|wrong)[,.!:—-]+ *(?!thank|that's (?:all|fine|ok)|it's (?:fine|ok)|go ahead|not (?:now|yet))\w+ \S/i,
  /\bI(?:'ve| have)? (?:already |just )?(?:told|asked) you\b|\b(?:I (?:already |just )?said|how many times (?:do|have) I)\b/i,
  /\b(?:that|this)(?:'s| is| was) (?:wrong|incorrect|not (?:right|correct|what I|how we))\b|\bnot what I (?:asked|meant|wanted)/i,
  /\byou (?:forgot|ignored|broke|keep \w+ing|shouldn't have|should not have|should have|were(?:n't| not)? supposed to)\b/i,
  /\bwhy (?:did|are|would) you (?!think|cho)|\bI (?:didn't|did not|never) (?:ask|say|tell)\b|\bfrom now on\b/i,
  phrase(
    "^(?:(?:please|again|and|also|but|actually|remember)[,:]? )*",
    "(?:(?:don't|dont|do not|never) (?!worry|mind|know|forget|hesitate|bother|care|think|see)|stop \\w+ing\\b|always (?:use|run)\\b)",
  ),
  /^(?:actually|again)[,:]? use\b|^(?:we )?use [\w.@/-]+(?: here)?,? (?:not|instead of) /i,
  /^아니(?:야|요|지)?[,.! ] *(?!괜찮|됐)\S+ \S|그게 아니|틀렸|잘못 ?(?:했|됐|이해)|했잖|[라다]니까|지 ?(?:마(?:[.!,라세요 ]|$)|말[고아라])|말고 .{1,30}(?:써|사용)/,
];
const ONLY_NO = /^(?:no+|nope|wrong|아니[야요]?)[.!]+$/i;
const FILLER = new Set(
  ("no nope not don dont do doe did didn never stop please again told said asked alway already just instead of the an " +
    "to for in on with and or it is that thi you we me ve us use ever time how many have from now here wrong actually " +
    "why what was should keep but also project repo 아니 아니야 아니요 말고 말라고 마세요 했잖아 제발 다시").split(" "),
);
const MAX_WORDS = 20;

/** The words with which a prompt corrects the agent. What it quotes or pastes in a block does not count. */
export function correctionIn(prompt: string, phrases: Phrases): string | undefined {
  const sentences = sentencesOf(prompt);
  const at = sentences.findIndex(({ said }, at) =>
    says(ONLY_NO.test(said) ? `${said} ${sentences[at + 1]?.said ?? ""}` : said, CORRECTION, phrases)
  );
  if (at < 0) return undefined;
  // After "That's wrong." the substance is in the next sentence.
  const count = tellingWords(sentences[at].written).length < 2 ? 2 : 1;
  return sentences.slice(at, at + count).map(({ written }) => written).join(" ");
}

/** What a correction is about, without the words that any correction has and without endings. */
export function tellingWords(text: string): string[] {
  const words = text.toLowerCase().match(/[a-z\d]+|[^\P{L}a-z]+/gu) ?? [];
  const stems = words.filter((word) => !FILLER.has(word)).map((word) =>
    word.replace(/(?<=\w\w)(?:ing|ed|s)$|(?<=..)(?:을|를|은|는|이|가|으로|로|에서|에|하지|해)$/, "")
  );
  const telling = stems.filter((stem) => stem.length > 1 && !FILLER.has(stem));
  return [...new Set(telling.map((stem) => stem.replace(/(?<=\w\w)e$|(?<=(\w))\1$/, "")))].slice(0, MAX_WORDS);
}
