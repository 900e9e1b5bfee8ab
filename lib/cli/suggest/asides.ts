// Whether the clauses beside a rule, which no form reads, leave it as it is.
import { OCCASION } from "./setting.ts";
import { CONDITIONAL, FORBIDS, masked, OPENS_SCENE, PLACE, PURPOSE } from "./words.ts";

/** Whether a clause that follows a rule gives another, and takes nothing from the first. */
export function isOwnOrder(clause: string): boolean {
  const words = masked(clause);
  return FORBIDS.test(words)
    ? !CONDITIONAL.test(words) && !/\bwithout\b/i.test(words)
    : /^(?:add|attach|fix|write|keep) (?!it|them|that)/i.test(words);
}

const ANY_PURPOSE = new RegExp(` (?:${PURPOSE})$| (?:via|with|by) (?:prettier|biome|ruff|black|eslint)\\b`, "i");
/** A part of a program, to which what follows may be limited. */
const SUBJECT_MATTER =
  /\b(?:tests?|components?|handlers?|schemas?|routes?|servers?|clients?|scripts?|hooks?|models?|migrations?|apis?|public|errors?|strings?|messages?|props?|queries|files?|names?)\b/i;

/** Whether a clause that comes before a rule leaves it as it is. */
export function setsNoScene(clause: string, isOnCode: boolean, isClosed: boolean): boolean {
  const words = masked(clause).replace(ANY_PURPOSE, "");
  if (CONDITIONAL.test(words) || OPENS_SCENE.test(words)) return false;
  if (/^(?:keep (?:it|them) )?(?:short|concise|imperative)$/i.test(words)) return true;
  if (/^(?:code )?(?:formatting|style) (?:is )?(?:enforced|handled|managed|done)$/i.test(words)) return true;
  const isPlaceless = !PLACE.test(words) && !OCCASION.test(words) && !SUBJECT_MATTER.test(words);
  if (FORBIDS.test(words)) return isPlaceless && words.split(" ").length < 3;
  // "Update a branch by merging, never rebase" is about updating a branch.
  if (/\b(?:by \w+ing|via|through (?!§))/i.test(words) && !/generated/i.test(words)) return false;
  if (/\b(?:front-?end|back-?end|changes)\b/i.test(words)) return false;
  if (isClosed) return !OCCASION.test(words);
  if (!isOnCode) {
    return !OCCASION.test(words) &&
      (words.includes("§") || words.split(" ").length > 2 || /attribution|^critical$/i.test(words) ||
        /^(?:use|(?:auto-?|re)?generated?)\b/i.test(words));
  }
  return isPlaceless && /^(?:use|prefer|keep|write|follow|be|ruff|black)\b|\d/i.test(words) ||
    /^(?:strict|modern) \w+$|^use \w+ for all code$|^use §+ for (?:every|all) \w+$|\b(?:prettier|biome|strict mode)\b/i
      .test(words) ||
    /^(?:always |only )?(?:use|prefer) (?:§+|(?:(?!for |in |to |on |with )\w+ ){0,2}\w+)$|^(?:\w+ ){0,3}§+(?: (?:is|are) .*)?$/i
      .test(words);
}

/** Whether a clause that follows a rule only gives a reason or a remedy. */
export function isAside(clause: string): boolean {
  const words = masked(clause);
  if (/^(?:not )?even |^(?:the )?scopes? (?:is |are )?optional$/i.test(words)) return true;
  if (/^(?:PRs?|pull requests?|always (?:\w+ ){1,4}) ?only$|^(?:do not|don't) rely on CI\b/i.test(words)) return true;
  // "It hangs when…" and "use `y` if…" say when something else holds.
  const isOnOther = !/\b(?:appl|rule|holds)/i.test(words) &&
    /^(?:because|since|as|so|which|it|they|this|these|the \w+|ci|(?:use|prefer) §+ (?!only))\b/i.test(words);
  const others = /\b(?:if|when|while|until|otherwise|(?<=\b(?:is|are|has|runs?|works?) )only)\b/gi;
  if (CONDITIONAL.test(isOnOther ? words.replace(others, "") : words)) return false;
  if (FORBIDS.test(words) || /^(?:reserve|keep §+ for)\b/i.test(words)) return false;
  return !/^(?:in|for|on|inside|under|within|from|with|without|outside|after|before|at|to)\b|^(?:\w+ )?(?:frontend|backend|ci|locally|production)$|^(?!run |lint |format |check |unit |all |\w+s )(?:\w+ )?(?:tests?|\w+ (?:code|files))$/i
    .test(words) ||
    /^for (?:better|improved|consistency|readability|clarity|type safety|performance|example|instance)|^to (?:avoid|prevent|ensure|keep) |^from \w+$/i
      .test(words);
}
