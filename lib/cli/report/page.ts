import { VERSION } from "../../base/version.ts";
import { counted, grouped } from "../../base/words.ts";
import { skippedLines } from "./describe.ts";
import { Html, type HtmlContent, markup } from "./html.ts";
import { changesSection } from "./page_changes.ts";
import { pipelinesSection, pushesSection, sessionsSection, stopsSection } from "./page_events.ts";
import { gatesSection, timeSection } from "./page_gates.ts";
import { pageSection } from "./page_parts.ts";
import { PAGE_STYLE } from "./page_style.ts";
import type { Summary } from "./summary.ts";
import { weakeningsSection } from "./weakenings.ts";
import { period, timeZone } from "./wording.ts";

const DAY_MS = 86_400_000;
const MAX_DAYS = 60;
const SECTIONS = {
  stopped: "Stopped",
  sessions: "Sessions",
  changes: "Changes",
  pushes: "Pushes",
  weakenings: "Easier to pass",
  pipelines: "Pipelines",
  gates: "Gates",
  time: "Time per gate",
};

/** The report as one page. It has no script, and its content security policy lets it load nothing. */
export async function reportPage(summary: Summary, isFiltered: boolean): Promise<string> {
  const { project, from, to, totals } = summary;
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(PAGE_STYLE)));
  const styleHash = btoa(String.fromCharCode(...digest));
  const policy = new Html(`default-src 'none'; style-src 'sha256-${styleHash}'; base-uri 'none'; form-action 'none'`);
  const themes = ["Auto", "Light", "Dark"].map((name, index) =>
    markup`<label><input type="radio" name="theme" id="${name.toLowerCase()}" ${!index && "checked"}> ${name}</label>`
  );
  return markup`<!doctype html>
    <html lang="en"><head><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${project}: gatekit report</title><style>${new Html(PAGE_STYLE)}</style></head>
    <body><header><div><h1>${project}</h1>
      <p class="soft">What the gates did${from && `, ${period(from, to!)}`}${
    isFiltered && " (a part of the ledger)"
  }</p></div>
      <fieldset aria-label="Colours">${themes}</fieldset></header>
    ${from ? contents(summary) : markup`<main>${emptyNotice(isFiltered)}</main>`}
    <footer>Made by gatekit ${VERSION} from ${counted(totals.entries, "entry", "entries")}. Times are in ${timeZone()}.
      ${totals.skipped > 0 && skippedLines(totals.skipped)}</footer>
    </body></html>`.markup;
}

function contents(summary: Summary): Html {
  const { calls, sessions, stopped, warned, overridden } = summary.totals;
  const tiles = Object.entries({
    Calls: calls,
    Sessions: sessions,
    Stopped: stopped,
    Warned: warned,
    Overridden: overridden,
  })
    .map(([label, count]) => markup`<div class="card pad"><dt>${label}</dt><dd>${grouped(count)}</dd></div>`);
  const links = Object.entries(SECTIONS).map(([id, title]) => markup`<a href="#${id}">${title}</a>`);
  const sections = [
    stopsSection,
    sessionsSection,
    changesSection,
    pushesSection,
    weakeningsSection,
    pipelinesSection,
    gatesSection,
    timeSection,
  ];
  return markup`<nav aria-label="Sections">${links}</nav>
    <main><dl class="totals">${tiles}</dl>${dayChart(summary)}${sections.map((make) => make(summary))}</main>`;
}

/** Calls a day, with the stopped ones at the foot of each bar. One day alone needs no chart. */
function dayChart({ days }: Summary): HtmlContent {
  const last = Date.parse(days.at(-1)?.day ?? "");
  const shown = days.filter(({ day }) => Date.parse(day) > last - MAX_DAYS * DAY_MS);
  if (shown.length < 2) return false;
  const place = (day: string) => (Date.parse(day) - Date.parse(shown[0].day)) / DAY_MS;
  const most = Math.max(1, ...shown.map(({ calls }) => calls));
  const bars = shown.map(({ day, calls, stopped }) => {
    const bar = (count: number, tone: string) => {
      const height = count && Math.min(100, Math.max(3, Math.round(100 * count / most)));
      return markup`<rect class="${tone}" x="${place(day)}.1" width=".8" y="${100 - height}" height="${height}"/>`;
    };
    return markup`<g><title>${day}: ${counted(calls, "call")}, ${grouped(stopped)} stopped</title>
      ${bar(calls, "pass")}${bar(stopped, "deny")}</g>`;
  });
  const caption = `Calls a day, up to ${grouped(most)}`;
  return markup`<figure class="card pad">
    <figcaption>${caption}, with the <span class="deny">stopped</span> ones at the foot</figcaption>
    <svg class="days" role="img" aria-label="${caption}" preserveAspectRatio="none"
      viewBox="0 0 ${place(shown.at(-1)!.day) + 1} 100">${bars}</svg>
    <div class="ends"><time>${shown[0].day}</time><time>${shown.at(-1)!.day}</time></div></figure>`;
}

function emptyNotice(isFiltered: boolean): Html {
  if (isFiltered) return pageSection("empty", "No entry matches", "Widen the time, or leave out the session.", false);
  const steps = Object.entries({
    "gatekit init": "wires the gates into this project's coding agents.",
    "gatekit doctor": "checks that the hooks really run.",
    "gatekit replay --transcripts": "shows what the gates would have done in your earlier sessions.",
    "gatekit demo": "shows them at work in a throwaway repository.",
  }).map(([command, meaning]) => markup`<p class="pad"><b><code>${command}</code></b> ${meaning}</p>`);
  const lead = "The ledger is empty. It fills as an agent works in this project.";
  return pageSection("empty", "Nothing is recorded yet", lead, markup`<div class="card">${steps}</div>`);
}
