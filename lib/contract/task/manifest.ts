import { isRecord, parseOrNothing } from "../../base/json.ts";

/** The fields of a `package.json` or `deno.json`. One that does not parse has none, and no runner would run it. */
export async function manifestFields(text: string | undefined): Promise<Record<string, unknown>> {
  if (text === undefined) return {};
  const value = parseOrNothing(text) ?? (await import("../../base/jsonc.ts")).parseJsonc(text).value;
  return isRecord(value) ? value : {};
}

/** The entries of a field such as `scripts`. */
export function entriesOf(field: unknown): [string, unknown][] {
  return isRecord(field) ? Object.entries(field) : [];
}
