import type { JudgedFinding } from "../../ledger/entry.ts";
import { counted } from "../../base/words.ts";
import { localTime } from "./describe.ts";
import { type Html, type HtmlContent, markup } from "./html.ts";
import type { ShownEntry } from "./shown_entry.ts";
import { minuteOf } from "./wording.ts";

const EVENT_WORDS = new Map([
  ["Stop", "Ending the turn"],
  ["SubagentStop", "Ending a subagent's work"],
  ["SessionStart", "The session starts"],
  ["SessionEnd", "The session ends"],
  ["UserPromptSubmit", "A prompt"],
  ["pre-commit", "A commit, in git's own hook"],
  ["pre-push", "A push, in git's own hook"],
]);
const MODE_WORDS = { deny: "denied", ask: "asked", warn: "warned", observe: "recorded" };

/** A part of the page that the navigation leads to. */
export function pageSection(id: string, title: string, lead: HtmlContent, body: HtmlContent): Html {
  return markup`<section id="${id}" aria-labelledby="${id}-title">
    <h2 id="${id}-title">${title}</h2><p class="lead">${lead}</p>${body}</section>`;
}

/** Items in one box, or nothing when there are none. */
export function card(items: Html[]): HtmlContent {
  return items.length > 0 && markup`<div class="card">${items}</div>`;
}

/** The date and minute. */
export function when(time: string): Html {
  return markup`<time datetime="${time}">${minuteOf(time)}</time>`;
}

/** A word in the colour of `tone`. The word carries the meaning, so the colour need not be seen. */
export function badge(tone: string, word: string): Html {
  return markup`<span class="tag ${tone}">${word}</span>`;
}

/** How a finding or an event ended. */
export function modeBadge(mode: JudgedFinding["mode"]): Html {
  return badge(mode === "observe" ? "soft" : mode, MODE_WORDS[mode]);
}

/** A call as code, and any other event by its name. */
export function subject({ isCall, text }: ShownEntry): Html {
  return isCall ? markup`<code>${text}</code>` : markup`<span>${EVENT_WORDS.get(text) ?? text}</span>`;
}

/** A gate's reason, with its next step if `inFull`. */
export function reason({ gate, mode, cause, next, changed }: JudgedFinding, inFull = false): Html {
  const rest = [inFull && next, changed?.note].filter(Boolean).join(" ");
  return markup`<p class="why">${modeBadge(mode)} <b>${gate}</b> ${cause} <span class="soft">${rest}</span></p>`;
}

/** Entries in order, down a line. A number stands for that many that were left out. */
export function timeline(entries: (ShownEntry | number)[], startedAt: string): Html {
  let day = localTime(startedAt).slice(0, 10);
  const rows = entries.map((entry) => {
    if (typeof entry === "number") return markup`<li class="gap">${counted(entry, "entry", "entries")} left out</li>`;
    const { time, decision, ending, findings, notes } = entry;
    const [date, clock] = localTime(time).split(" ");
    const isNewDay = day !== date;
    day = date;
    return markup`${isNewDay && markup`<li class="gap">${date}</li>`}<li class="${decision}">
      <time datetime="${time}">${clock}</time><div>${subject(entry)} ${ending === "failure" && badge("soft", "failed")}
      ${findings.map((finding) => reason(finding))}${notes.map((note) => markup`<p class="why soft">${note}</p>`)}
      </div></li>`;
  });
  return markup`<ol class="moments">${rows}</ol>`;
}

/** Says what a list leaves out, and how to see it. */
export function leftOut(isCut: boolean, what: string): HtmlContent {
  return isCut &&
    markup` Only the latest ${what} are listed; <code>--until</code> or <code>--session</code> reaches earlier ones.`;
}
