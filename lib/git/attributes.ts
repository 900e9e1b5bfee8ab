import type { Config } from "./config.ts";
import { compileRule, ruleLines } from "./ignore.ts";
import type { RepoLocation } from "./locate.ts";
import { parentOf } from "./paths.ts";

/** A file's attributes: `text` is true, `-text` false, and `eol=lf` a string. */
export type AttributeValues = Map<string, string | boolean | undefined>;

interface Rule {
  matches(path: string): boolean;
  settings: string[];
}

/** What the `.gitattributes` files say of each path. */
export class Attributes {
  readonly #root: string;
  readonly #ignoreCase: boolean;
  readonly #macros = new Map([["binary", ["-diff", "-merge", "-text"]]]);
  readonly #rules = new Map<string, Rule[]>();
  readonly #weakest: Rule[];
  readonly #strongest: Rule[];

  constructor({ root, commonDir }: RepoLocation, config: Config) {
    this.#root = root;
    this.#ignoreCase = config.flag("core.ignoreCase");
    this.#weakest = this.#compile(ruleLines(config.file("core.attributesFile", "attributes"), true), "");
    this.#strongest = this.#compile(ruleLines(`${commonDir}/info/attributes`, true), "");
  }

  /** The attributes of a file. */
  of(path: string): AttributeValues {
    const values: AttributeValues = new Map();
    const apply = (settings: string[]) => {
      for (const setting of settings.toReversed()) {
        const [, sign, name, value] = /^([-!]?)([^=]*)(?:=(.*))?/.exec(setting)!;
        if (values.has(name)) continue;
        values.set(name, sign === "!" ? undefined : sign === "-" ? false : value ?? true);
        if (values.get(name) === true) apply(this.#macros.get(name) ?? []);
      }
    };
    for (const rule of [...this.#rulesIn(parentOf(path)), ...this.#strongest].reverse()) {
      if (rule.matches(path)) apply(rule.settings);
    }
    return values;
  }

  #rulesIn(dir: string): Rule[] {
    return this.#rules.getOrInsertComputed(dir, () => {
      const own = this.#compile(ruleLines(`${this.#root}/${dir}/.gitattributes`), dir);
      return [...dir ? this.#rulesIn(parentOf(dir)) : this.#weakest, ...own];
    });
  }

  #compile(lines: string[], dir: string): Rule[] {
    return lines.flatMap((line) => {
      const [written = "#", ...settings] = line.match(/"(?:[^"\\]|\\.)*"|\S+/g) ?? [];
      if (written.startsWith("[attr]") && !dir) this.#macros.set(written.slice(6), settings);
      if (/^(#|!|\[attr\])/.test(written)) return [];
      const test = compileRule(written.replace(/^"(.*)"$/, "$1"), this.#ignoreCase);
      return { settings, matches: (path: string) => test(dir ? path.slice(dir.length + 1) : path, false) };
    });
  }
}
