import { readTail } from "./tail.ts";

/** The latest response is nearly always in the first. One line can be a whole file that a tool read. */
const TAILS = [2 ** 13, 2 ** 17, 2 ** 21];
const COUNTS = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens"];

/** The tokens in the model's context, by the end of its transcript, and that file's size. Undefined if it does not say. */
export function latestUsage(transcript: string): { tokens: number; size: number } | undefined {
  for (const bytes of TAILS) {
    const tail = readTail(transcript, bytes);
    for (const line of tail?.text.split("\n").reverse() ?? []) {
      const tokens = line.includes('"usage"') || line.includes('"compact_boundary"') ? tokensIn(line) : undefined;
      if (tokens !== undefined) return { tokens, size: tail!.size };
    }
    if (!tail || tail.isWhole) return undefined;
  }
}

function tokensIn(line: string): number | undefined {
  let row;
  try {
    row = JSON.parse(line);
  } catch {
    // The host may be in the middle of writing it.
    return undefined;
  }
  if (row?.isSidechain) return undefined;
  if (row?.subtype === "compact_boundary") return Number(row.compactMetadata?.postTokens) || 0;
  // Rows that the host makes up itself, as for an API error, count zero tokens.
  return COUNTS.reduce((sum, key) => sum + (Number(row?.message?.usage?.[key]) || 0), 0) || undefined;
}
