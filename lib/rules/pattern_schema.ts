import { flag, oneOrMore, section, text, z } from "../schema/values.ts";
import { escapeRegex } from "../shell/text/regex.ts";
import { compilePattern } from "./compile_pattern.ts";
import type { Pattern } from "./rule.ts";

/** Reports a fault from inside a transform. `path` leads on from the value in hand. */
export function refuse(context: z.core.ParsePayload, message: string, ...path: (string | number)[]): never {
  context.issues.push({ code: "custom", input: context.value, message, path });
  return z.NEVER;
}

/** A list of patterns, or one alone. Each is `"pattern"`, `["pattern", "reason"]` inside the list, or an object. */
export function patterns(): z.ZodType<Pattern[]> {
  const source = () => z.string().min(1, { error: "must not be empty." });
  const object = section({
    pattern: source().optional().describe("A JavaScript regular expression. ^ and $ match at each line."),
    text: source().optional().describe("Plain text to look for, in place of a pattern."),
    reason: text().optional().describe("Why it matters. It goes into the message."),
    ignoreCase: flag().optional().describe("Letter case makes no difference."),
    within: source().optional().describe("A match counts only inside a match of this expression."),
    except: oneOrMore(source()).optional().describe("A match does not count when one of these is on its line."),
  });
  const compile = (written: string | [string, string] | z.output<typeof object>, context: z.core.ParsePayload) => {
    const parts: z.output<typeof object> = typeof written === "string"
      ? { pattern: written }
      : Array.isArray(written)
      ? { pattern: written[0], reason: written[1] }
      : written;
    const { pattern, text, reason, ignoreCase, within, except } = parts;
    if ((pattern === undefined) === (text === undefined)) return refuse(context, 'needs either "pattern" or "text".');
    const checked = (source: string, key: string) => {
      const result = compilePattern(source, ignoreCase);
      return typeof result === "string" ? refuse(context, result, ...parts === written ? [key] : []) : result;
    };
    return {
      ...checked(pattern ?? escapeRegex(text!), "pattern"),
      ...reason && { reason },
      ...within && { within: checked(within, "within") },
      ...except && { except: except.map((source) => checked(source, "except")) },
    };
  };
  return z.union([
    z.array(z.union([source(), z.tuple([source(), text()]), object]).transform(compile)),
    z.union([source(), object]).transform((one, context) => [compile(one, context)]),
  ]);
}
