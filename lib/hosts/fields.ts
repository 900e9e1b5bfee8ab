import { GatekitError } from "../base/errors.ts";
import { isRecord, quoteValue } from "../base/json.ts";

type Fields = Record<string, unknown>;

/** The error for a payload that is not what a host sends. */
export function unreadable(problem: string): GatekitError {
  return new GatekitError(
    `The hook's input cannot be read: ${problem}.`,
    "Make the call again; if it fails the same way, tell the user to run gatekit's doctor.",
  );
}

function mistyped(key: string, expected: string, value: unknown): GatekitError {
  return unreadable(`"${key}" must be ${expected}, got ${quoteValue(value)}`);
}

/** A string field that may be absent or null. */
export function optionalText(fields: Fields, key: string): string | undefined {
  const value = fields[key] ?? undefined;
  if (value === undefined || typeof value === "string") return value;
  throw mistyped(key, "a string", value);
}

/** A string field that must be there. */
export function requiredText(fields: Fields, key: string): string {
  const value = optionalText(fields, key);
  if (value === undefined) throw mistyped(key, "a string", fields[key]);
  return value;
}

/** An object field that must be there. */
export function requiredRecord(fields: Fields, key: string): Fields {
  const value = fields[key];
  if (!isRecord(value)) throw mistyped(key, "an object", value);
  return value;
}
