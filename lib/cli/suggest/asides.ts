// Whether the clauses beside a rule, which no form reads, leave it as it is.
import { OCCASION } from "./setting.ts";
import { CONDITIONAL, FORBIDS, masked, OPENS_SCENE } from "./words.ts";

/** Whether a clause that follows a rule gives another, and takes nothing from the first. */
export function isOwnOrder(clause: string): boolean {
  const words = masked(clause);
  return FORBIDS.test(words)
    ? !CONDITIONAL.test(words) && !/\bwithout\b/i.test(words)
    : /^(?:add|attach|fix|write|keep) (?!it|them|that)/i.test(words);
}

/** Whether a clause that comes before a rule leaves it as it is. */
export function setsNoScene(clause: string, isOnCode: boolean, isClosed: boolean): boolean {
  const words = masked(clause);
  if (CONDITIONAL.test(words) || FORBIDS.test(words) || OPENS_SCENE.test(words)) return false;
  // "Update a branch by merging, never rebase" is about updating a branch.
  if (/\b(?:by \w+ing|via|through (?!§))/i.test(words) && !/generated/i.test(words)) return false;
  if (/\b(?:front-?end|back-?end|changes)\b/i.test(words)) return false;
  if (isClosed) return !OCCASION.test(words);
  if (!isOnCode) {
    return !OCCASION.test(words) &&
      (words.includes("§") || words.split(" ").length > 2 || /^(?:use|(?:auto-?|re)?generated?)\b/i.test(words));
  }
  return /^(?:strict|modern) \w+$|^use \w+ for all code$|^use §+ for (?:every|all) \w+$|\b(?:prettier|biome|strict mode)\b/i
    .test(words) ||
    /^(?:always |only )?(?:use|prefer) (?:§+|(?:(?!for |in |to |on |with )\w+ ){0,2}\w+)$|^(?:\w+ ){0,3}§+(?: (?:is|are) .*)?$/i
      .test(words);
}

/** Whether a clause that follows a rule only gives a reason or a remedy. */
export function isAside(clause: string): boolean {
  const words = masked(clause);
  if (/^(?:not )?even |^(?:the )?scopes? (?:is |are )?optional$/i.test(words)) return true;
  // "It hangs when…" and "use `y` if…" say when something else holds.
  const isOnOther = !/\b(?:appl|rule|holds)/i.test(words) &&
    /^(?:because|since|as|so|which|it|they|this|these|(?:use|prefer) §+ (?!only))\b/i.test(words);
  if (CONDITIONAL.test(isOnOther ? words.replace(/\b(?:if|when|while|until|otherwise)\b/gi, "") : words)) return false;
  if (FORBIDS.test(words)) return false;
  return !/^(?:in|for|on|inside|under|within|from|with|without|outside|after|before|at|to)\b|^(?:\w+ )?(?:frontend|backend|ci|locally|production)$|^(?!run |lint |format |check |unit |all )(?:\w+ )?(?:tests?|\w+ (?:code|files))$/i
    .test(words) ||
    /^for (?:better|improved|consistency|readability|clarity|type safety|performance|example|instance)|^to (?:avoid|prevent|ensure|keep) /i
      .test(words);
}
