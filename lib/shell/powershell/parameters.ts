import { Library, type Value } from "../inline/values.ts";
import { isTrue } from "./objects.ts";

const COMMON_VALUES = "erroraction warningaction informationaction progressaction errorvariable outvariable " +
  "pipelinevariable encoding credential ea wa ev ov";
const COMMON_SWITCHES = "whatif confirm verbose debug passthru";
const ALIASES = new Map([["lp", "literalpath"], ["pspath", "literalpath"], ["wi", "whatif"], ["cf", "confirm"]]);

/** The name of a parameter, with its dash, if the word is one. */
export function parameterName(word: Value | undefined): string | undefined {
  return word instanceof Library && word.name[0] === "-" ? word.name : undefined;
}

/** A cmdlet's words, bound to its parameters by their lower-case names. */
export class Parameters {
  /** The values that no parameter took. */
  readonly rest: Value[] = [];
  /** Parameters that the cmdlet lacks, or that could be more than one of its own. */
  readonly strange: string[] = [];
  private readonly values = new Map<string, Value>();

  /** `table` has three lists apart by `|`: parameters that go by position too, others with a value, and switches. */
  constructor(words: Value[], table: string) {
    const [byPosition = [], valued = [], switches = []] = table.split("|").map((part) =>
      part.split(" ").filter(Boolean)
    );
    const own = [...switches, ...byPosition, ...valued], common = `${COMMON_SWITCHES} ${COMMON_VALUES}`.split(" ");
    const takesValue = new Set([...byPosition, ...valued, ...COMMON_VALUES.split(" ")]);
    for (let at = 0; at < words.length; at++) {
      const written = parameterName(words[at])?.toLowerCase();
      if (!written) {
        this.rest.push(words[at]);
        continue;
      }
      const spelled = written.replace(/^-|:$/g, ""), start = ALIASES.get(spelled) ?? spelled;
      const fitting = [own, common].map((names) => names.filter((name) => name.startsWith(start))).find((names) =>
        names.length
      );
      const name = [...own, ...common].includes(start) ? start : fitting?.[0] ?? start;
      if (!fitting || (fitting.length > 1 && name !== start)) this.strange.push(written);
      this.values.set(name, written.endsWith(":") || takesValue.has(name) ? words[++at] ?? null : true);
    }
    for (const name of byPosition) {
      const isGiven = this.values.has(name) ||
        (name.endsWith("path") && name === byPosition[0] && this.values.has("literalpath"));
      if (!isGiven && this.rest.length) this.values.set(name, this.rest.shift()!);
    }
  }

  /** The value of the first of `names` that was given. */
  get(...names: string[]): Value | undefined {
    return names.map((name) => this.values.get(name)).find((value) => value !== undefined);
  }

  /** Whether a switch is on, or may be. */
  has(name: string): boolean {
    return isTrue(this.values.get(name)) !== false;
  }
}
