// The building blocks of the policy's schema. This is the one place that names zod, which the hook's usual path must
// never load. Each block takes a value as people plainly mean it: "true" is true, "3" is 3, "Deny" is deny.
import { z } from "zod";
import { parseDuration } from "../base/duration.ts";
import { quoteValue } from "../base/json.ts";
import { suggest } from "../base/suggest.ts";
import { MODES } from "./mode.ts";
import type { Mode } from "./mode.ts";

export { z };

/** A fault that shows only in the whole policy, such as a name that no file defines. */
export interface CrossFault {
  path: (string | number)[];
  /** Follows the key in the message: `names the check "tset", which is not defined.` */
  message: string;
}

const lowered = (value: unknown) => typeof value === "string" ? value.trim().toLowerCase() : value;

/** True or false. */
export function flag(): z.ZodType<boolean> {
  const meaning = new Map<unknown, boolean>([["true", true], ["false", false]]);
  return z.preprocess((value) => meaning.get(lowered(value)) ?? value, z.boolean());
}

/** A whole number from `least` up. */
export function count(least = 0): z.ZodType<number> {
  const error = ({ input }: { input?: unknown }) =>
    `must be a whole number from ${least} up, got ${quoteValue(input)}.`;
  const plain = (value: unknown) =>
    typeof value === "string" && /^\s*\d+(\.0+)?\s*$/.test(value) ? Number(value) : value;
  return z.preprocess(plain, z.int({ error }).min(least, { error }));
}

/** Text that is not blank. */
export function text(): z.ZodType<string> {
  return z.string().regex(/\S/, { error: "must not be empty." });
}

/** One of a few words, in any letter case. */
export function oneOf<Word extends string>(words: readonly Word[]): z.ZodType<Word> {
  const error = ({ input }: { input?: unknown }) => `cannot be ${quoteValue(input)}. ${suggest(String(input), words)}`;
  const spelled = (value: unknown) => words.find((word) => word.toLowerCase() === lowered(value)) ?? value;
  return z.preprocess(spelled, z.enum(words as [Word, ...Word[]], { error }));
}

/** One of the five modes. */
export function mode(): z.ZodType<Mode> {
  return oneOf(MODES);
}

/** A duration such as "90s", as milliseconds. */
export function duration(): z.ZodType<number> {
  const error = ({ input }: { input?: unknown }) =>
    `must be a duration such as "90s" or "1h", got ${quoteValue(input)}.`;
  return z.string({ error }).refine((value) => Boolean(parseDuration(value)), { error })
    .transform((value) => parseDuration(value)!);
}

/** A list, or one item standing for a list of one. */
export function oneOrMore<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z.union([z.array(item), item.transform((value) => [value])]);
}

/** Path patterns, as `compilePathPatterns` reads them. */
export function paths(): z.ZodType<string[]> {
  const pattern = text()
    .refine((value) => (value.match(/,/g)?.length ?? 0) <= 12 || !value.includes("{"), {
      error: "has too many alternatives in braces. List them as separate patterns.",
    })
    // A backslash before a name is a Windows separator; before a wildcard or bracket it is an escape.
    .transform((value) => value.trim().replace(/\\(?![[\]?])/g, "/"));
  return oneOrMore(pattern);
}

/** An object with known keys. An unknown one is reported with the nearest valid name. */
export function section<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? issue.keys.map((key) => `is not a known name. ${suggest(key, Object.keys(shape))}`).join("\n")
        : undefined,
  });
}
