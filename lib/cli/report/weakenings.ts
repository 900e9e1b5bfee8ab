import { isRecord } from "../../base/json.ts";
import type { LedgerEntry } from "../../ledger/entry.ts";
import { type Html, markup } from "./html.ts";
import { badge, card, leftOut, pageSection, when } from "./page_parts.ts";

/** One thing that a session made easier to pass. */
export interface ListedWeakening {
  time: string;
  kind: string;
  /** The file and line, and the test if it is about one. */
  place: string;
  message: string;
}

export const MAX_WEAKENINGS = 100;

export function weakeningsIn({ time, facts = [] }: LedgerEntry): ListedWeakening[] {
  return facts.flatMap(({ kind, data }) =>
    kind === "weakenings" && Array.isArray(data?.weakenings) ? data.weakenings : []
  )
    .filter(isRecord).map(({ kind, path, line, test, message }) => ({
      time,
      kind: String(kind),
      place: `${path}:${line}${test ? `, ${test}` : ""}`,
      message: String(message),
    }));
}

export function weakeningsSection({ weakenings }: { weakenings: ListedWeakening[] }): Html {
  const lead = weakenings.length
    ? [
      "Changes that made a check easier to pass.",
      leftOut(weakenings.length >= MAX_WEAKENINGS, `${weakenings.length}`),
    ]
    : "No session made a check easier to pass.";
  const items = weakenings.map(({ time, kind, place, message }) =>
    markup`<div class="pad">${when(time)} <code>${place}</code><p class="why">${
      badge("warn", kind)
    } ${message}</p></div>`
  );
  return pageSection("weakenings", "Easier to pass", lead, card(items));
}
