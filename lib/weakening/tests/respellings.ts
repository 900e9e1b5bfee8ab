// Assertions of different sorts that say the same.
import { canonical, once } from "../text.ts";
import type { Assertion } from "./outline.ts";

/** A pattern for canonical code, and what code that fits it means, in terms of the pattern's groups. */
const MEANINGS: [RegExp, string][] = [
  [/^if(err\w*)!=((?:\w+\.)?Err\w+|io\.EOF)\{[\w.]+\}$/, "$1 is $2"],
  [/^if!errors\.Is\((\w+),([\w.]+)\)\{[\w.]+\}$/, "$1 is $2"],
  [/^(?:assert|require)\.ErrorIsf?\(\w+,(\w+),([\w.]+)[,)].*/, "$1 is $2"],
  [/^if_,(\w+):=(.+)\.\((\*?)(.+)\)!\1\{[\w.]+\}$/, "$2 has type $3$4"],
  [/^(?:assert|require)\.IsType\(\w+,&([^{]+)\{\},(.+)\)$/, "$2 has type *$1"],
  [/^(?:assert|require)\.IsType\(\w+,([^{]+)\{\},(.+)\)$/, "$2 has type $1"],
  [/^assert!\((.+)\.windows\(2\)\.all\(\|(\w+)\|\2\[0\]([<>]=?)\2\[1\]\)[,)].*/, "$1 is ordered by $3"],
  [/^assert!\((.+)\.is_sorted_by\(\|(\w+),(\w+)\|\2([<>]=?)\3\)[,)].*/, "$1 is ordered by $4"],
  [/^assert!\((.+)\.is_sorted\(\)[,)].*/, "$1 is ordered by <="],
];

const meaningOf = once(({ code }: Assertion) => {
  const text = canonical(code), row = MEANINGS.find(([pattern]) => pattern.test(text));
  return row && text.replace(...row);
});

export function isRespelt(was: Assertion, is: Assertion): boolean {
  return meaningOf(was) !== undefined && meaningOf(was) === meaningOf(is);
}
