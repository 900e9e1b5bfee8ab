// Whose change it is. Where that cannot be told the answer is `unknown`, which every reader treats as a person's.
import type { HookEvent } from "../hosts/event.ts";
import { covers } from "./entry.ts";
import type { OpenCall, SessionState } from "./state.ts";
import type { Author } from "./step.ts";

/** Hosts end a call by this time, so an older one has lost its after-event. */
const STALE_MS = 11 * 60_000;

/** The moment at which changes were found. */
export interface Circumstances {
  sessions: SessionState[];
  tree?: string;
  now: number;
  /** Undefined for a look by the command line. */
  event?: HookEvent;
  /** The call that the event ends. */
  ending?: OpenCall;
}

/** A call that is taken to have made a change. */
export interface Attribution {
  call: OpenCall;
  author: Author;
  predicted?: boolean;
}

/** The call behind a change to a path, or without one to the repository. Undefined when none was running. */
export function attribute(given: Circumstances, path?: string, isFolder = false): Attribution | undefined {
  const { sessions, tree, now, event, ending } = given;
  const calls = sessions.flatMap((one) => one.calls).filter((call) => call.tree === tree)
    .sort((a, b) => Number(b === ending) - Number(a === ending) || b.started - a.started);
  const foreground = calls.filter((call) => !call.ended || !call.background);
  // A prompt with a call still open follows an interruption, after which the person had all the time they wanted.
  const isDoubtful = (call: OpenCall) =>
    call !== ending && !call.ended &&
    (call.overtaken || now - call.started > STALE_MS ||
      (event?.name === "UserPromptSubmit" && event.session === call.author.session && !call.author.agent));
  const names = (call: OpenCall) =>
    path !== undefined && call.paths.some((named) => covers(named, path) || (isFolder && covers(path, named)));
  const sure = (call: OpenCall): Attribution => ({ call, author: call.author });
  const unsure = (call: OpenCall): Attribution => ({ call, author: { ...call.author, by: "unknown" } });

  const running = foreground.filter((call) => !isDoubtful(call));
  const predicting = running.find(names);
  if (predicting) return { ...sure(predicting), predicted: true };
  const unseen = running.filter((call) => call.unseen);
  if (unseen.length) {
    const isOneSession = unseen.every(({ author }) => author.session === unseen[0].author.session);
    return isOneSession ? sure(unseen[0]) : unsure(unseen[0]);
  }

  const jobs = calls.filter((call) => call.ended && call.background);
  const writes = (call: OpenCall) => names(call) || !!call.wrote?.includes(path ?? "");
  const job = jobs.find(writes) ?? jobs.find((call) => call.unseen);
  if (job) {
    // A server outlives its turn, and then most changes are the person's.
    const { active, turn } = sessions.find(({ id }) => id === job.author.session)!;
    const isInTurn = active && turn === job.author.turn && event?.name !== "UserPromptSubmit";
    return { call: job, author: { ...(isInTurn || writes(job) ? sure : unsure)(job).author, via: "background" } };
  }
  const possible = foreground.find(names) ??
    foreground.find((call) => call.unseen || (call.shell && !isDoubtful(call)));
  return possible && unsure(possible);
}
