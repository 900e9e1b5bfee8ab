import { formatDuration, parseDuration } from "../base/duration.ts";
import { GatekitError } from "../base/errors.ts";
import { suggest } from "../base/suggest.ts";
import type { LedgerEntry } from "../ledger/entry.ts";
import { readLedger } from "../ledger/read.ts";
import type { Store } from "../ledger/store.ts";
import { CODE_LENGTH, readGrants, writeGrants } from "./grants.ts";
import type { Proposal, ProposalSource } from "./proposal.ts";

const DAY_MS = 86_400_000;
const MAX_PAUSE_MS = 7 * DAY_MS;
/** How far back the ledger is searched for questions that nobody could answer. */
const QUEUE_MS = 3 * DAY_MS;
const QUEUE_ENTRIES = 20_000;

/** One stopped call, by the code in its message. Calls that would have asked, had someone been there, queue up. */
export const callProposals: ProposalSource = {
  waiting({ project: { store } }) {
    const settled = new Set<unknown>();
    const queue: Proposal[] = [];
    for (const entry of readLedger(store, { newestFirst: true }).take(QUEUE_ENTRIES)) {
      if (Date.parse(entry.time) < Date.now() - QUEUE_MS) break;
      for (const { kind, data } of entry.facts ?? []) if (kind === "approval") settled.add(data?.subject);
      const code = entry.call?.slice(0, CODE_LENGTH);
      const wouldAsk = entry.findings?.some(({ changed }) => changed?.by === "unattended" || changed?.by === "host");
      if (!code || !wouldAsk || settled.has(code)) continue;
      settled.add(code);
      queue.unshift(proposeCall(store, entry));
    }
    return queue;
  },

  named(words, { project: { store } }) {
    const code = codeIn(words), entry = stoppedCall(words, store);
    if (!code) return undefined;
    if (entry) return proposeCall(store, entry);
    throw new GatekitError(`No stopped call has the code ${code}.`, "Copy the code from the message or from the log.");
  },
};

function codeIn(words: string[]): string | undefined {
  return new RegExp(`^[0-9a-f]{${CODE_LENGTH}}$`).exec(words.join(" ").toLowerCase())?.[0];
}

/** The latest call whose code these words are. */
export function stoppedCall(words: string[], store: Store): LedgerEntry | undefined {
  const code = codeIn(words);
  return code ? readLedger(store, { newestFirst: true }).find(({ call }) => call?.startsWith(code)) : undefined;
}

function proposeCall(store: Store, { call, tool, cwd, time, findings = [] }: LedgerEntry): Proposal {
  const objections = findings.filter(({ mode, changed }) =>
    mode === "deny" || mode === "ask" || changed?.by === "approval"
  );
  const gates = [...new Set(objections.map(({ gate }) => gate))];
  const shown = typeof tool?.input?.command === "string" ? tool.input.command : JSON.stringify(tool?.input, null, 2);
  return {
    subject: [call!.slice(0, CODE_LENGTH)],
    title: "Allow this call once",
    details: [
      `${tool?.name} in ${cwd}, stopped at ${time}`,
      ...(shown ?? "").split("\n").map((line) => `> ${line}`),
      ...tool?.cut ? ["The call is longer than the ledger keeps. The rest of it is not shown."] : [],
      ...objections.map(({ gate, cause }) => `[${gate}] ${cause}`),
    ],
    hash: `${call} ${gates}`,
    grant() {
      const grants = readGrants(store);
      grants.calls[call!] = { from: Date.now(), until: Date.now() + DAY_MS, gates };
      writeGrants(store, grants);
    },
  };
}

/** `approve pause GATE DURATION` and `approve resume GATE`. */
export const pauseProposals: ProposalSource = {
  waiting: () => [],

  named([verb, id, ...rest], { project: { store }, gates, inForce: { policy } }) {
    if (verb !== "pause" && verb !== "resume") return undefined;
    const length = verb === "pause" ? parseDuration(rest.join(" ")) : 0;
    if (!id || length === undefined || length > MAX_PAUSE_MS) {
      throw new GatekitError("A pause needs a gate and a time of up to 7 days.", "For example: pause lost-work 30m");
    }
    const gate = gates.find((gate) => gate.id === id);
    const ids = [...gates, ...policy.rules].map(({ id }) => id);
    if (!ids.includes(id)) throw new GatekitError(`There is no gate or rule "${id}".`, suggest(id, ids));
    if (gate && "locked" in gate && gate.locked) {
      throw new GatekitError(`${id} cannot be paused.`, "Make the change yourself, outside the agent.");
    }
    return {
      subject: [verb, id, ...rest],
      title: length ? `Pause ${id} for ${formatDuration(length)}` : `End the pause of ${id}`,
      details: length && gate ? [`Meanwhile this does not hold: ${gate.description}`] : [],
      hash: `${id} ${length}`,
      grant() {
        const grants = readGrants(store);
        grants.pauses[id] = { from: Date.now(), until: Date.now() + length };
        writeGrants(store, grants);
      },
    };
  },
};
