import { compileGlob } from "../../base/glob.ts";
import { checkLimit } from "../limits.ts";

/** A plain glob, or a group such as `!(a|b)`. */
type Term = ((text: string) => boolean) | { operator: string; choices: Term[][] };

/** Whether a pattern holds a wildcard that is not escaped. */
export function hasWildcard(pattern: string): boolean {
  const bare = pattern.replace(/\\./gs, "_"), bracket = bare.indexOf("[");
  return /[*?]|[+@!]\(/.test(bare) || (bracket >= 0 && bare.includes("]", bracket + 2));
}

export function escapePattern(text: string): string {
  return text.replace(/[\\*?[\]()|]/g, "\\$&");
}

export function unescapePattern(pattern: string): string {
  return pattern.replace(/\\(.)/gs, "$1");
}

/** Compiles a bash pattern, extended groups included. */
export function compileBashPattern(pattern: string, ignoreCase = false): (text: string) => boolean {
  if (hasWildcard(pattern)) checkLimit("pattern", pattern.length);
  if (!/[?*+@!]\(/.test(pattern)) return compileGlob(pattern, { ignoreCase });
  let at = 0;
  const sequence = (nested: boolean): Term[] => {
    const terms: Term[] = [];
    let plain = "";
    for (; at < pattern.length && !(nested && "|)".includes(pattern[at])); at++) {
      if (pattern[at] === "\\") plain += pattern[at++] + (pattern[at] ?? "");
      else if (pattern[at + 1] !== "(" || !"?*+@!".includes(pattern[at])) plain += pattern[at];
      else {
        const group = { operator: pattern[at++], choices: [] as Term[][] };
        while (at < pattern.length && pattern[at] !== ")") {
          at++;
          group.choices.push(sequence(true));
        }
        terms.push(compileGlob(plain, { ignoreCase }), group);
        plain = "";
      }
    }
    return [...terms, compileGlob(plain, { ignoreCase })];
  };
  const terms = sequence(false);
  return (text) => new Matcher(text).ends(terms, 0).includes(text.length);
}

/** Works with the set of places where a match can end, and remembers each, so that no pattern makes it branch. */
class Matcher {
  private known = new Map<Term, number[][]>();

  constructor(private text: string) {}

  ends(terms: Term[], start: number): number[] {
    return terms.reduce((starts, term) => [...new Set(starts.flatMap((at) => this.endsOf(term, at)))], [start]);
  }

  private endsOf(term: Term, start: number): number[] {
    return this.known.getOrInsert(term, [])[start] ??= this.search(term, start);
  }

  private search(term: Term, start: number): number[] {
    const all = Array.from({ length: this.text.length - start + 1 }, (_, length) => start + length);
    if (typeof term === "function") return all.filter((end) => term(this.text.slice(start, end)));
    const once = new Set(term.choices.flatMap((choice) => this.ends(choice, start)));
    if (term.operator === "!") return all.filter((end) => !once.has(end));
    const again = "*+".includes(term.operator) ? [...once].filter((end) => end > start) : [];
    const none = "?*".includes(term.operator) ? [start] : [];
    return [...new Set([...none, ...once, ...again.flatMap((end) => this.endsOf(term, end))])];
  }
}
