// The sections of the page on the gates themselves: which are noisy, which are silent, and what they cost.
import { formatDuration } from "../../base/duration.ts";
import { grouped } from "../../base/words.ts";
import { hasFired, NOISY, overridesOf } from "./gate_stats.ts";
import { type Html, type HtmlContent, markup } from "./html.ts";
import { badge, card, pageSection } from "./page_parts.ts";
import type { Summary } from "./summary.ts";
import { overrideWays } from "./wording.ts";

/** A narrow screen does without the columns named in `optional`. */
function gateTable(label: string, head: string[], optional: string[], rows: [string, ...HtmlContent[]][]): HtmlContent {
  const kind = (column: number) => optional.includes(head[column]) ? "optional" : "";
  const body = rows.map(([gate, ...cells]) =>
    markup`<tr><th scope="row"><code>${gate}</code></th>${
      cells.map((cell, column) => markup`<td class="${kind(column)}">${cell}</td>`)
    }</tr>`
  );
  return rows.length > 0 && markup`<div class="card scroll" role="group" tabindex="0" aria-label="${label}"><table>
    <thead><tr><th scope="col">Gate</th>${
    head.map((title, column) => markup`<th scope="col" class="${kind(column)}">${title}</th>`)
  }
    </tr></thead><tbody>${body}</tbody></table></div>`;
}

/** What each gate found, the noisy ones, and those that never fired. */
export function gatesSection({ gates, neverFired }: Summary): Html {
  const count = (value: number) => value ? grouped(value) : markup`<span class="soft">–</span>`;
  const fired = gates.filter(hasFired);
  const table = gateTable(
    "Findings by gate",
    ["Stopped", "Warned", "Recorded", "Overridden"],
    ["Recorded"],
    fired.map((stat) => [stat.gate, ...[stat.stopped, stat.warned, stat.recorded, overridesOf(stat)].map(count)]),
  );
  const noisy = gates.filter((stat) => stat.noisy).map((stat) =>
    markup`<p class="pad"><b>${stat.gate}</b> ${badge("ask", `${Math.round(100 * stat.overriddenShare)}% overridden`)}
      <br><span class="soft">${overrideWays(stat)}</span></p>`
  );
  const names = (title: string, ids: string[]) =>
    ids.length
      ? [
        markup`<div class="pad">${title}<ul class="chips">${
          ids.map((id) => markup`<li><code>${id}</code></li>`)
        }</ul></div>`,
      ]
      : [];
  const silent = [
    ...names("This project's rules", neverFired.rules),
    ...names("Gates that are on, and found or recorded nothing", neverFired.gates),
  ];
  return pageSection("gates", "Gates", fired.length ? "What each gate and rule found." : "No gate found anything.", [
    table,
    markup`<h3 id="noisy">Noisy gates</h3><p class="lead">${
      noisy.length
        ? markup`People often override these. Try a narrower or milder setting with <code>gatekit replay</code>.`
        : `None was overridden ${NOISY.overrides} or more times and in at least ${
          Math.round(100 * NOISY.share)
        }% of its objections.`
    }</p>${card(noisy)}`,
    markup`<h3 id="never">Never fired</h3><p class="lead">${
      silent.length
        ? markup`Either nothing called for these, or they miss what they are for. <code>gatekit test</code> tries a rule's examples.`
        : "Every rule and gate that is on has fired."
    }</p>${card(silent)}`,
  ]);
}

/** Time per gate. */
export function timeSection({ gates }: Summary): Html {
  const timed = gates.flatMap(({ gate, time }) => time ? [{ gate, ...time }] : []).sort((a, b) => b.total - a.total);
  const sum = timed.reduce((all, { total }) => all + total, 0);
  const ms = (value: number) => value < 1000 ? `${value.toFixed(1)} ms` : formatDuration(value).replace(/[a-z]/, " $&");
  const table = gateTable(
    "Time per gate",
    ["Runs", "Mean", "95% within", "Slowest", "Total", "Share"],
    ["95% within", "Slowest", "Share"],
    timed.map(({ gate, runs, total, p95, max }) => [
      gate,
      grouped(runs),
      ...[total / runs, p95, max, total].map(ms),
      markup`<svg class="share" aria-hidden="true" viewBox="0 0 100 1" preserveAspectRatio="none">
        <rect height="1" width="${Math.max(1, Math.round(100 * total / sum) || 0)}"/></svg>`,
    ]),
  );
  const lead = timed.length ? "A gate runs only on the events that could concern it." : "No gate had to run.";
  return pageSection("time", "Time per gate", lead, table);
}
