import { readTail } from "../base/tail.ts";

/** The latest response is nearly always in the first. One line can be a whole file that a tool read. */
const TAILS = [2 ** 13, 2 ** 17, 2 ** 21];
const COUNTS = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens"];

/** How full the model's context is, in tokens. */
export interface Usage {
  tokens: number;
  /** The size of the window, where the transcript records it. */
  window?: number;
}

/** The latest usage in a transcript of Claude Code or Codex, and that file's size. Undefined if its end does not say. */
export function latestUsage(transcript: string): Usage & { size: number } | undefined {
  for (const bytes of TAILS) {
    const tail = readTail(transcript, bytes);
    if (!tail) return undefined;
    for (const line of tail.text.split("\n").reverse()) {
      const usage = /usage"|"compact_boundary"|"compacted"/.test(line) && usageIn(line);
      if (usage) return { ...usage, size: tail.size };
    }
    if (tail.isWhole) return undefined;
  }
}

function usageIn(line: string): Usage | undefined {
  let row;
  try {
    row = JSON.parse(line);
  } catch {
    // The host may be in the middle of writing it.
    return undefined;
  }
  if (row?.isSidechain) return undefined;
  if (row?.subtype === "compact_boundary" || row?.type === "compacted") return { tokens: 0 };
  const info = row?.payload?.info;
  const counts = row?.message?.usage ?? info?.last_token_usage;
  const tokens = COUNTS.reduce((sum, key) => sum + (Number(counts?.[key]) || 0), 0);
  // Rows that the host makes up itself, as for an API error, count zero tokens.
  return tokens ? { tokens, window: Number(info?.model_context_window) || undefined } : undefined;
}
