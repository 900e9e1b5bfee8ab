import { plainLines } from "./markdown.ts";

/** What the log of a knowledge base says. Dates are `YYYY-MM-DD`. */
export interface Log {
  /** What its last `baseline` line recorded. */
  baseline?: { pages?: number; newest?: string };
  /** The date of its newest entry. */
  newest?: string;
}

const DATE = String.raw`(\d{4})[-/.] ?(\d\d?)[-/.] ?(\d\d?)(?!\d)`;
const NUMBER = String.raw`(\d{1,3}(?:,\d{3})+|\d+)`;
const MARKUP = /^(?:[-*+#>|[(_` ]|<!--|\d{1,3}[.)] )*/;
const LEADING_DATE = new RegExp(String.raw`^${DATE}(?:[T ]\d\d?:[\d:.Z+-]+)?`);
const NEWEST = new RegExp(String.raw`\b(?:newest|latest|last)[a-z_ -]{0,12}[^\da-z]{0,5}${DATE}`, "i");
const PAGES = [
  new RegExp(String.raw`\bpages?(?:[_ -]?count)?[*_ ]*[=:][*_ ]*${NUMBER}(?![\d-])`, "i"),
  new RegExp(String.raw`(?<![\d,/.-])${NUMBER} *pages?\b`, "i"),
  new RegExp(String.raw`\bpages +${NUMBER}(?![\d-])`, "i"),
];

/** Reads a log whose entries start with a date, in either order. The baseline with the latest date is the last. */
export function readLog(text: string): Log {
  const dates: string[] = [];
  const log: Log = {};
  let [heading, baselineDate] = ["", ""];
  for (const line of plainLines(text).map((line) => line.replace(/ +/g, " ").replace(MARKUP, ""))) {
    const own = dateIn(LEADING_DATE, line);
    const rest = line.replace(LEADING_DATE, "");
    const count = PAGES.map((form) => form.exec(rest)?.[1]).find(Boolean);
    const newest = dateIn(NEWEST, rest);
    const isBaseline = /^[\W_]*baseline(?![a-z])/i.test(rest) || (/\bbaseline *[:|]/i.test(rest) && !!count);
    if (!isBaseline || !(count || newest || /^[\W_]*baseline[^a-z]*$/i.test(rest))) {
      if (own) dates.push(heading = own);
      continue;
    }
    const date = own ?? dateIn(new RegExp(DATE), rest.replace(NEWEST, "")) ?? newest ?? heading;
    if (date < baselineDate) continue;
    baselineDate = date;
    log.baseline = {
      pages: count ? Number(count.replaceAll(",", "")) : undefined,
      newest: newest ?? (date || undefined),
    };
  }
  return { ...log, newest: dates.sort().at(-1) };
}

/** How a knowledge base of `pages` pages differs from its log's baseline. Empty when it does not. */
export function driftOf({ baseline = {}, newest = "" }: Log, pages: number): string[] {
  return [
    ...(baseline.pages ?? pages) !== pages ? [`its page count is ${pages}, not ${baseline.pages}`] : [],
    ...baseline.newest && newest > baseline.newest ? [`its newest entry is of ${newest}, not ${baseline.newest}`] : [],
  ];
}

function dateIn(form: RegExp, text: string): string | undefined {
  return form.exec(text)?.slice(1, 4).map((part) => part.padStart(2, "0")).join("-");
}
