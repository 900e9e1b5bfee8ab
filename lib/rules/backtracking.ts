// A backtracking search is slow when one text can reach one place in the expression in many ways. This builds the
// expression's position automaton and counts those ways, which finds exponential and polynomial cases alike.
// Of the libraries, `recheck` cannot load without the environment, `scslre` misses 9 of 18 slow expressions in the
// tests, such as (a|a)*b, and `redos-detector` refuses safe ones that policies hold, such as (?:\w+\.)+\w+\(.
import { choicesOf, type PatternNode } from "./regex_tree.ts";

const MAX_WAYS = 16;
const MAX_PLACES = 4000;
const MAX_STATES = 1500;
/** A repeat with more optional rounds than this counts as unbounded. */
const MAX_ROUNDS = 10;

/** The number of ways to each place. */
type Ways = Map<number, number>;

interface Fragment {
  first: Ways;
  last: Ways;
  /** The number of ways to match nothing. */
  empty: number;
  /** The last places after which no assertion can fail. */
  sure: number[];
  /** It can match nothing without passing an assertion. */
  optional: boolean;
}

interface Place {
  /** One character, class or escape. */
  source: string;
  next: Ways;
}

const NOTHING: Fragment = { first: new Map(), last: new Map(), empty: 1, sure: [], optional: true };

/** Whether some text makes this expression take more than linear time from one starting position. */
export function backtracksBadly(nodes: PatternNode[], flags: string): boolean {
  const places: Place[] = [];
  const { first, last, sure, empty } = build(nodes[0], places);
  if (places.length > MAX_PLACES || Math.max(empty, ...last.values()) > MAX_WAYS) return true;
  const alphabet = characterKinds(nodes, places, flags.replace("g", ""));
  const ends = new Set(sure);
  const seen: Ways[] = [];
  for (const waiting = [first]; waiting.length;) {
    const offered = waiting.pop()!;
    if (Math.max(...offered.values()) > MAX_WAYS) return true;
    for (const accepts of alphabet) {
      // The first way that reaches the end is a match, and the others are never tried.
      const ways = [...offered].filter(([place]) => accepts.has(places[place].source))
        .map(([place, count]) => [place, ends.has(place) ? 1 : count] as const);
      if (seen.some((old) => ways.every(([place, count]) => count <= (old.get(place) ?? 0)))) continue;
      if (seen.push(new Map(ways)) > MAX_STATES) return true;
      waiting.push(ways.reduce((next, [place, count]) => add(next, places[place].next, count), new Map() as Ways));
    }
  }
  return false;
}

function add(to: Ways, more: Ways, times = 1): Ways {
  if (times) more.forEach((count, place) => to.set(place, (to.get(place) ?? 0) + count * times));
  return to;
}

function build(root: PatternNode, places: Place[]): Fragment {
  const open = new Set<PatternNode>();
  const link = (from: Fragment, to: Fragment) =>
    from.last.forEach((count, place) => add(places[place].next, to.first, count));

  function join(a: Fragment, b: Fragment): Fragment {
    link(a, b);
    return {
      first: add(new Map(a.first), b.first, a.empty),
      last: add(new Map(b.last), a.last, b.empty),
      empty: a.empty * b.empty,
      sure: b.optional ? [...a.sure, ...b.sure] : b.sure,
      optional: a.optional && b.optional,
    };
  }

  function either(node: PatternNode): Fragment {
    // A group that refers to itself matches nothing there.
    if (open.has(node)) return NOTHING;
    open.add(node);
    const choices = choicesOf(node)!.map(({ elements }) => elements.map(fragmentOf).reduce(join, NOTHING));
    open.delete(node);
    return choices.reduce((a, b) => ({
      first: add(new Map(a.first), b.first),
      last: add(new Map(a.last), b.last),
      empty: a.empty + b.empty,
      sure: [...a.sure, ...b.sure],
      optional: a.optional || b.optional,
    }));
  }

  function repeat({ element, min, max }: PatternNode & { type: "Quantifier" }): Fragment {
    // An optional round that matches nothing is rejected, so there is one way to skip it.
    const skippable = (part: Fragment) => ({ ...part, empty: 1, optional: true });
    let whole = NOTHING, tail = NOTHING;
    for (let round = 0; round < Math.min(min, MAX_PLACES) && places.length <= MAX_PLACES; round++) {
      whole = join(whole, fragmentOf(element));
    }
    if (max - min > MAX_ROUNDS) {
      tail = skippable(fragmentOf(element));
      link(tail, tail);
    } else {
      for (let round = min; round < max; round++) tail = skippable(join({ ...fragmentOf(element), empty: 0 }, tail));
    }
    return join(whole, tail);
  }

  function fragmentOf(node: PatternNode): Fragment {
    if (places.length > MAX_PLACES) return NOTHING;
    if (node.type === "Group" || node.type === "CapturingGroup") return either(node);
    if (node.type === "Quantifier") return repeat(node);
    if (node.type === "Backreference") return { ...either([node.resolved].flat()[0]), sure: [], optional: false };
    if (node.type === "Assertion") {
      // What a lookaround reads is a dead end beside the main path.
      return { ...NOTHING, optional: false, ...node.alternatives && { first: either(node).first } };
    }
    const source = node.type === "Character" && node.value <= 0xffff
      ? `\\u${node.value.toString(16).padStart(4, "0")}`
      : node.raw;
    const place = places.push({ source, next: new Map() }) - 1;
    return { first: new Map([[place, 1]]), last: new Map([[place, 1]]), empty: 0, sure: [place], optional: false };
  }

  return either(root);
}

/** For each kind of character, the sources that accept it. Two ranges overlap at an end of one, so those are tried. */
function characterKinds(nodes: PatternNode[], places: Place[], flags: string): Set<string>[] {
  const samples = new Set([..."éÉßжλ中한あア٣€\u00a0\u0301\u2028\u3000😀"].map((char) => char.codePointAt(0)!));
  for (let code = 0; code < 128; code++) samples.add(code);
  for (const node of nodes) if (node.type === "Character") [-1, 0, 1].forEach((step) => samples.add(node.value + step));
  const tests = [...new Set(places.map(({ source }) => source))]
    .map((source) => ({ source, expression: new RegExp(source, flags) }));
  const kinds = new Map<string, Set<string>>();
  for (const code of samples) {
    if (code < 0 || code > 0x10ffff) continue;
    const char = String.fromCodePoint(code);
    const accepting = tests.filter(({ expression }) => expression.test(char)).map(({ source }) => source);
    if (accepting.length) kinds.set(accepting.join("\n"), new Set(accepting));
  }
  return [...kinds.values()];
}
