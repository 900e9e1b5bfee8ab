import { isRecord } from "../../base/json.ts";

/** The fields of a `package.json` or `deno.json`. One that does not parse has none, and no runner would run it. */
export async function manifestFields(text: string | undefined): Promise<Record<string, unknown>> {
  let value: unknown;
  try {
    value = JSON.parse(text ?? "{}");
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    value = (await import("../../base/jsonc.ts")).parseJsonc(text!).value;
  }
  return isRecord(value) ? value : {};
}

/** The entries of a field such as `scripts`. */
export function entriesOf(field: unknown): [string, unknown][] {
  return isRecord(field) ? Object.entries(field) : [];
}
