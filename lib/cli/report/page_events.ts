// The sections of the page on what happened: stops, sessions, pushes and pipelines.
import { basename } from "../../base/path.ts";
import { shellWords } from "../../base/quote.ts";
import { counted, grouped } from "../../base/words.ts";
import { stoppingGates } from "./describe.ts";
import { type Html, markup } from "./html.ts";
import { badge, card, leftOut, modeBadge, pageSection, reason, subject, timeline, when } from "./page_parts.ts";
import type { PipelineRun } from "./pipeline_runs.ts";
import type { Push } from "./pushes.ts";
import type { SessionTimeline } from "./sessions.ts";
import { FOLLOW_UPS, type Stop } from "./stops.ts";
import type { Summary } from "./summary.ts";
import { minuteOf, period, progressText, receiptText } from "./wording.ts";

/** Items beyond these are folded, so that the rest of the page stays near. */
const UNFOLDED = 10;
const STRIP_SLOTS = 100;

function folded(items: Html[], what: string): Html[] {
  if (items.length <= UNFOLDED + 2) return items;
  const label = `${items.length - UNFOLDED} earlier ${what}`;
  const rest = markup`<details class="rest"><summary class="soft">${label}</summary>${items.slice(UNFOLDED)}</details>`;
  return [...items.slice(0, UNFOLDED), rest];
}

/** What was stopped, and what followed. */
export function stopsSection({ stops, totals }: Summary): Html {
  const lead = stops.length
    ? [
      "What the gates held back, and what followed.",
      leftOut(totals.stopped > stops.length, `${stops.length} of ${grouped(totals.stopped)}`),
    ]
    : "Nothing was stopped.";
  return pageSection("stopped", "Stopped", lead, card(folded(stops.map(stopItem), "stops")));
}

function stopItem(stop: Stop): Html {
  const { id, time, session, decision, findings, code, sequel, followedBy, isCall, text } = stop;
  const gates = stoppingGates(findings).join(", ");
  return markup`<details><summary>
      <span class="what">${modeBadge(decision === "ask" ? "ask" : "deny")} ${subject(stop)}</span>${when(time)}
      <span class="wide soft"><b>${gates}</b> · ${FOLLOW_UPS[sequel]}</span>
    </summary><div class="inside">
      ${isCall && markup`<code class="call">${text}</code>`}${findings.map((finding) => reason(finding, true))}
      ${followedBy.length > 0 && markup`<div><p class="soft">What followed</p>${timeline(followedBy, time)}</div>`}
      <p class="wide soft">${session && markup`Session <code>${session.slice(0, 8)}</code> · `}In full:
      <code>gatekit log ${id}</code>${
    code && markup` · To allow it once: <code>gatekit approve ${shellWords([code])}</code>`
  }</p>
    </div></details>`;
}

/** A timeline for each session. */
export function sessionsSection({ sessions, totals }: Summary): Html {
  const shown = sessions.filter(({ session }) => session).length;
  const lead = [
    "Each mark is a call or another event, in order. Open a session for its timeline.",
    leftOut(totals.sessions > shown, `${shown} of ${grouped(totals.sessions)}`),
  ];
  return pageSection("sessions", "Sessions", lead, card(folded(sessions.map(sessionItem), "sessions")));
}

function sessionItem({ session, host, worktree, from, to, calls, stopped, warned, moments }: SessionTimeline): Html {
  const marks = moments.map((entry, index) =>
    typeof entry === "number"
      ? markup`<rect x="${index}" y="1.7" width=".7" height=".6"/>`
      : entry.decision === "pass"
      ? markup`<rect x="${index}" y="1" width=".7" height="2"/>`
      : markup`<rect x="${index}" width=".7" height="4" class="${entry.decision}"/>`
  );
  const name = session ? markup`<b><code>${session.slice(0, 8)}</code></b>` : markup`<b>Outside a session</b>`;
  return markup`<details><summary>
      <span>${name} <span class="soft">${
    [session && host, worktree && `in ${basename(worktree)}`, calls && counted(calls, "call")].filter(Boolean).join(
      " · ",
    )
  }</span>
      ${stopped > 0 && badge("deny", `${grouped(stopped)} stopped`)} ${
    warned > 0 && badge("warn", `${grouped(warned)} warned`)
  }</span>
      <time datetime="${from}">${period(from, to)}</time>
      <svg class="strip wide" aria-hidden="true" preserveAspectRatio="none"
        viewBox="0 0 ${Math.max(STRIP_SLOTS, moments.length)} 4">${marks}</svg>
    </summary><div class="inside">${timeline(moments, from)}
      ${
    session &&
    markup`<p class="wide soft">Every entry: <code>gatekit log --all --session ${shellWords([session])}</code></p>`
  }
    </div></details>`;
}

/** The evidence behind each push. */
export function pushesSection({ pushes, more }: Summary): Html {
  const lead = pushes.length
    ? ["Each push that went ahead, and the checks that it rested on.", leftOut(more.pushes, `${pushes.length}`)]
    : "No push was recorded.";
  return pageSection("pushes", "Pushes", lead, card(folded(pushes.map(pushItem), "pushes")));
}

function pushItem(push: Push): Html {
  const { time, ending, evidence, findings } = push;
  const proofs = evidence.map(({ summary, commit, checks }) =>
    markup`<p class="why soft">${summary}${commit && markup` · commit <code>${commit.slice(0, 10)}</code>`}</p>
      <ul class="chips">${
      checks.map((one) => markup`<li><b class="good">✓ ${one.check}</b> ${receiptText(one, time)}</li>`)
    }</ul>`
  );
  return markup`<div class="pad"><div class="row">
      <span>${evidence.length ? badge("good", "verified") : badge("soft", "no evidence")} ${subject(push)}
      ${ending === "failure" && badge("soft", "failed")}</span>${when(time)}</div>
    ${proofs}${findings.map((finding) => reason(finding))}</div>`;
}

/** How far each run of a pipeline came. */
export function pipelinesSection({ runs, more }: Summary): Html {
  const lead = runs.length
    ? ["How far each run came.", leftOut(more.runs, `${runs.length}`)]
    : "No pipeline was started.";
  return pageSection("pipelines", "Pipelines", lead, card(folded(runs.map(runItem), "runs")));
}

function runItem(run: PipelineRun): Html {
  const steps = run.steps.map(({ step, time, unconfirmed }) =>
    time
      ? markup`<li title="${minuteOf(time)}"><span class="good">✓</span> ${step}${unconfirmed && " (unconfirmed)"}</li>`
      : markup`<li class="todo">${step} (not done)</li>`
  );
  return markup`<div class="pad"><div class="row">
      <span><b>${run.pipeline}</b> ${badge(run.state === "finished" ? "good" : "ask", progressText(run))}
      <code class="soft">${run.session?.slice(0, 8)}</code></span>${when(run.from)}</div>
    <ol class="chips">${steps}</ol></div>`;
}
