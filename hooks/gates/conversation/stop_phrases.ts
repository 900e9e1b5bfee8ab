import { phrase, type Phrases, says } from "./sentences.ts";

const DONE =
  "(?:done|completed?|finished|implemented|addressed|resolved|wrapped up|checked off|in place|ready to (?:merge|ship))";
const WHOLE = "(?:tasks?|work|job|implementation|feature|changes?|refactor(?:ing)?|migration|fix(?:es)?|plan|request)";
const ALL = "(?:everything|all)";

/** Each speaks of the whole work. "Step 1 is done" does not. */
const COMPLETION = [
  /^\W*(?:(?:ok(?:ay)?|great|perfect)\W+)?(?:done|finished|completed?)(?: now)? ?(?:[^\w\s§]|$)/i,
  /\ball (?:done|set|finished|complete)\b|\bthat(?:'s| is) (?:everything|all of (?:it|them))\b/i,
  phrase(
    `\\b${ALL}\\b(?: [\\w'-]+){0,5} ${DONE}\\b|\\beverything(?:'s ${DONE}| (?:now )?works| is (?:now )?(?:working|ready))`,
  ),
  phrase(`\\b${WHOLE}(?: (?:is|are|has been|have been))?(?: now| fully| all| successfully){0,2} ${DONE}\\b`),
  phrase(
    `\\b(?:I'm|I am|we're|we are|it's|it is|this is)(?: now| all)? (?:done|finished|complete)\\b(?! with (?!everything|all))`,
  ),
  phrase(
    `\\b(?:completed|completes|finished|implemented|addressed|done) `,
    `(?:${ALL}\\b|(?:the|your|this) (?:whole |entire |requested )?${WHOLE}\\b)`,
  ),
  phrase(`\\b${WHOLE} (?:is|are) (?:now )?ready\\b|\\bfinished \\w+ing (?:${ALL}|(?:the|your) ${WHOLE})\\b`),
  /\b(?:I|we)(?:'ve| have) (?:now )?(?:finished|completed it)[.!]|\bfully (?:implemented|complete)\b/i,
  /(?:모두|모든|전부|전체|(?:^| )다 ).{0,20}(?:완료|완성|끝냈|끝났|마쳤|마무리했|구현했|처리했|했습니다|됐|되었)/,
  /(?:작업|구현|수정|요청|개발|리팩[터토]링).{0,6}(?:완료|완성|끝냈|끝났|마쳤)|^\W{0,3}(?:완료|끝났|끝냈)(?:[했됐되입습어]|[.!]|$)/,
];
const NOTHING_LEFT = /\b(?:nothing|no \w+(?: \w+)?) (?:is |are )?(?:left|remain\w*)\b|\b(?:all|the) remaining\b/gi;
const NOT_A_CLAIM = [
  /^\W*no\b|\b(?:said|says|claim(?:s|ed)?)\b/i,
  /\b(?:not|never|none|cannot|unable|almost|nearly|partly|partially|mostly|half|yet|except|apart from|other than)\b|n't\b/i,
  /\b(?:once|when|after|until|before|if|unless|whether|will|would|should|must|needs? to|far from|so far)\b|'ll\b|[?？]/i,
  /\b(?:but|remains?|remaining|left|still)\b|\b(?:first|second|third|next|one|two|three|\d+ of \d+) (?:tasks?|fix|changes?)\b(?<!all \w+ \w+)/i,
  /않|못|아직|미완|아니|아닙|(?:^| )안 ?[됐되끝했]|[되하나으]면|려면|예정|겠|거의|일부|제외|남았|남아|지만|(?:완료|완성) ?(?:후|전)|번째|\d ?단계/,
];

const ASKS = "(?:(?:shall|should|may|can) (?:I|we)|(?:want|like|need) me to|(?:ok(?:ay)?|ready|good)(?: for me)? to)";
const GOES_ON = "(?:continue|go on|keep going|keep working|carry on|move on|resume|finish)";
const THE_REST = "(?:next|rest|remaining|others|other (?:two|three|four|\\d+|\\w+s)|(?:step|phase|part) \\d)";
const GO_ON = [
  phrase(
    `^ready for (?:the )?${THE_REST}.*\\?|\\bI (?:can|could) ${GOES_ON}\\b.{0,60}\\bif you(?:'d)? (?:like|want|wish)`,
  ),
  /원하시면.{0,15}(?:계속|이어서|나머지)/,
  phrase(`\\b${ASKS}(?: now| just)? (?:${GOES_ON}|proceed|go ahead|\\w+(?: on| with)?(?: the)? ${THE_REST})\\b`),
  phrase(
    `\\b(?:let me know|tell me|say the word|just say)\\b.{0,40}\\b(?:to|I'll|I will|I should) (?:${GOES_ON}|proceed)\\b`,
  ),
  phrase(
    `^\\W*(?:${GOES_ON}|proceed)\\b[\\w ]{0,40}\\?|\\b(?:do you want|would you like) to (?:${GOES_ON}|proceed)\\b`,
  ),
  /(?:계속|이어서|진행|넘어|나머지|마저).{0,15}(?:까요|[해가]도 (?:되|될|괜찮)|하시겠|원하시)/,
];
const NOT_AN_OFFER = /\b(?:not|never|without) (?:\w+ )?ask|n't (?:\w+ )?ask|묻지 않/i;
const A_CHOICE =
  /\b(?:which|what|how|where)\b|\bor (?!(?:\w+ ){0,4}(?:stop|pause|wait|not)\b)|아니면|어느|어떤|어떻게|무엇/i;
const AT_STAKE = phrase(
  "\\b(?:delet|drop|destr[ou]|overwrit|irreversib|permanent|production|deploy|publish|push|charg|credential|breaking)",
  "|\\bcannot be undone|\\bdata loss|삭제|배포|운영|되돌릴|덮어|결제|푸시",
);
const UNDER_WAY = phrase(`\\b(?:${GOES_ON}|${THE_REST}|remains?|so far)\\b|계속|이어서|다음|나머지|남은|마저`);

/** Whether a message says that the whole work is done. */
export function claimsCompletion(sentences: string[], phrases: Phrases): boolean {
  return sentences.some((sentence) =>
    sentence.split(/[;—]| - |,? and (?=I\b)/).some((clause) =>
      says(clause.trim(), COMPLETION, phrases) && !NOT_A_CLAIM.some((no) => no.test(clause.replace(NOTHING_LEFT, "")))
    )
  );
}

/** How a message ends: asking only for leave to go on, with a question that needs the user's answer, or with neither. */
export function closingQuestion(sentences: string[], phrases: Phrases): "go-on" | "real" | undefined {
  const closing = sentences.slice(-3);
  const offers = closing.filter((one) => says(one, GO_ON, phrases) && !NOT_AN_OFFER.test(one) && !A_CHOICE.test(one));
  const isCourtesy = (one: string) =>
    /\banything else\b|\bany (?:other )?questions\b|더 필요|다른 .{0,10}있/i.test(one);
  if (closing.some((one) => /[?？]\W*$/.test(one) && !offers.includes(one) && !isCourtesy(one))) return "real";
  if (!offers.length) return undefined;
  const before = closing[closing.indexOf(offers[0]) - 1] ?? "";
  // "I deleted the old file" reports; "this will delete the table" asks for consent.
  const warnings =
    /\b(?:will|would|next|requires?|means)\b|'ll\b|^(?:this|that|it)\b|됩니다|합니다|없습니다/i.test(before)
      ? [before]
      : [];
  return [...offers, ...warnings].some((one) => AT_STAKE.test(one)) ? "real" : "go-on";
}

/** Whether a message itself shows that work has begun and more is left. */
export function speaksOfMore(sentences: string[]): boolean {
  return sentences.slice(-3).some((sentence) => UNDER_WAY.test(sentence));
}
