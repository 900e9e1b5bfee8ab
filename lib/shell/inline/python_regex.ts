// Python's `re`.
import { boundedRegex } from "./bounded_regex.ts";
import type { Builtin } from "./language.ts";
import { matches, substitute } from "./text_methods.ts";
import {
  argument,
  derived,
  Instance,
  instance,
  Keywords,
  Library,
  own,
  Pattern,
  positional,
  spelling,
  UNKNOWN,
  type Value,
} from "./values.ts";

const FLAGS: Record<string, string> = { I: "i", IGNORECASE: "i", M: "m", MULTILINE: "m", S: "s", DOTALL: "s" };

function patternOf(source: Value | undefined, flag: Value | undefined, frame = "%", more = ""): Value {
  const text = spelling(source),
    flags = flag === undefined ? "" : flag instanceof Library ? own(FLAGS, flag.name.slice(3)) : undefined;
  if (text === undefined || flags === undefined) return UNKNOWN;
  // Python's `$` also matches before a final line end.
  const ended = flags === "m" ? text : text.replace(/(?<!\\)\$$/, () => "(?=\\n?$)");
  return new Pattern(frame.replace("%", () => ended), flags + more);
}

function search(frame: string): Builtin {
  return (args) => {
    const [source, text] = args, pattern = patternOf(source, argument(args, 2, "flags"), frame);
    const found = pattern instanceof Pattern ? matches(pattern, text) : UNKNOWN;
    return found === false ? null : found === true ? instance({ "#trace": text }) : derived(undefined, text);
  };
}

/** Gives the new text and the number of changes. */
const replace: Builtin = async (args, interpreter) => {
  const [source, to, subject] = args,
    count = argument(args, 3, "count") ?? 0,
    text = spelling(subject),
    put = spelling(to);
  if (typeof to === "function") await interpreter.invoke(derived(undefined, subject), [to]);
  const pattern = count === 0 || count === 1
    ? patternOf(source, argument(args, 4, "flags"), "%", count ? "" : "g")
    : UNKNOWN;
  const regex = pattern instanceof Pattern && text !== undefined && boundedRegex(pattern.source, pattern.flags, text);
  const found = regex ? text.match(regex)?.length ?? 0 : UNKNOWN;
  if (found === 0) return [subject, 0];
  if (put === undefined || /\\[^\dn]/.test(put)) return [substitute(subject, UNKNOWN, to, 0), count ? UNKNOWN : found];
  const template = put.replaceAll("$", "$$$$").replace(/\\(\d)/g, "$$$1").replaceAll("\\n", "\n");
  return [substitute(subject, pattern, derived(template, to), 0), count && regex ? 1 : found];
};

const BY_METHOD: Record<string, Builtin> = {
  search: search("%"),
  match: search("(?<![^])(?:%)"),
  fullmatch: search("^(?:%)$"),
  subn: replace,
  sub: async (args, interpreter) => (await replace(args, interpreter) as Value[])[0],
};

/** Functions by dotted name. */
export const REGEX_FUNCTIONS: Record<string, Builtin> = {
  ...Object.fromEntries(Object.entries(BY_METHOD).map(([name, builtin]) => [`re.${name}`, builtin])),
  "re.compile": (given, interpreter) =>
    new Instance((name) => {
      const method = own(BY_METHOD, name), flags = argument(given, 1, "flags");
      return method && ((args) => {
        const named = new Keywords(args.find((arg) => arg instanceof Keywords));
        return method(
          [given[0], ...positional(args), flags === undefined ? named : named.set("flags", flags)],
          interpreter,
        );
      });
    }),
};
