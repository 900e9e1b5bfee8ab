import { isWithin, relativeTo } from "../../../lib/base/path.ts";
import { forbiddenPaths, saving } from "../../../lib/engine/checkpoints.ts";
import type { GateBody, GateContext } from "../../../lib/engine/gate.ts";
import type { Checkpoint } from "../../../lib/journal/checkpoint.ts";
import { runsUnseen } from "../../../lib/journal/may_change.ts";
import { fileOnly } from "../../../lib/journal/step.ts";
import { GOES_AHEAD } from "../../../lib/schema/mode.ts";
import { type Fingerprints, fingerprints } from "./fingerprints.ts";

interface Watch {
  prints: Fingerprints;
  /** When the prints were taken, in milliseconds since 1970. */
  taken: number;
  /** The journal's steps up to this time have been seen. */
  seen?: number;
  /** The calls that may still be running. */
  calls: { id?: string; program: string; until: number; background: boolean }[];
  /** Paths that a call changes in plain sight, where the other gates have judged it. */
  expected: string[];
}
type Context = GateContext<{ watchFor: number }, Watch>;

/** The end of the key under which one grant has its print. */
const GRANT = /(?<=\/grants\.json)#.*/;

/** Reports a protected file that changed while a program ran which gatekit could not see into. */
export const gate: GateBody = {
  description: "A protected file that an opaque program changed is reported afterwards.",
  why: "A program that gatekit cannot see into can change what the agent may not.",
  notes: [
    "It watches the hosts' settings, git's hooks, the team's entry script, the policy in force, your approvals," +
    " the env files in the root, and the paths of plain `writes` rules that deny or ask. It watches an ignored " +
    "path only if the rule's pattern starts with its folder.",
    'Changes that the call announced, recorded approvals and the narrow permissions that a host adds for "do ' +
    'not ask again" are left out. Your own edit during the call is reported too.',
  ],
  turnOff: "If your own tools rewrite these files all the time.",
  options: {
    watchFor: { type: "duration", default: 1_800_000, description: "How long a program in the background is watched." },
  },
  async *check(given) {
    const context = given as Context, { event, state, options } = context;
    const prints = await fingerprints(context, state?.prints), taken = Date.now();
    const hasRules = forbiddenPaths(context.policy.rules).length > 0;
    const checkpoint = hasRules ? await context.checkpoint().catch(() => undefined) : undefined;
    const seen = checkpoint?.time ?? state?.seen ?? state?.taken;
    if (checkpoint) yield* saving(checkpoint);
    const found = state
      ? [...await unexplained(state, prints, context), ...await underRules(state, context, checkpoint)]
      : [];
    const changed = [...new Set(found)];
    if (changed.length) {
      const programs = [...new Set(state!.calls.map(({ program }) => `\`${program}\``))].join(" or ");
      const paths = changed.map((path) => relativeTo(context.project.root, path));
      const { listed } = await import("../../../lib/base/words.ts");
      const summary = `Protected files changed while ${programs} ran: ${listed(paths, 10)}.`;
      yield {
        context: `${summary} Tell the user, and do not rely on the change until they have seen it.`,
        notice: `${summary} Check that you want that.`,
        fact: { kind: "protected-change", summary, data: { paths: paths.slice(0, 10) } },
      };
    }

    const calls = state?.calls.flatMap((call) => stillRunning(call, context)) ?? [];
    const expected = event.name === "PreToolUse" ? state?.expected ?? [] : [];
    if (state) yield { state: calls.length ? { prints, taken, seen, calls, expected } : null };
    if (event.name !== "PreToolUse") return;

    const actions = await context.actions();
    const unseen = actions.filter(runsUnseen);
    const started = unseen.slice(0, 1).map(({ argv, via }) => ({
      id: event.tool!.id,
      program: (via[0]?.argv ?? argv).slice(0, 2).join(" ").slice(0, 60) || "a command",
      until: taken + options.watchFor,
      background: event.tool!.background || unseen.some(({ background }) => background),
    }));
    const paths = actions.flatMap(({ writes, deletes }) => [...writes, ...deletes].map(({ path }) => path));
    const watch = {
      prints,
      taken,
      seen,
      calls: [...calls, ...started].slice(-10),
      expected: [...expected, ...paths].slice(-500),
    };
    if (watch.calls.length) yield { state: watch, only: GOES_AHEAD };
  },
};

function stillRunning(call: Watch["calls"][number], { event }: Context): Watch["calls"] {
  if (Date.now() > call.until) return [];
  if (call.background) return [call];
  if (event.result && event.tool!.id === call.id) {
    return event.result.outcome === "unknown" ? [{ ...call, background: true }] : [];
  }
  return event.tool || event.agent ? [call] : [];
}

async function unexplained(watch: Watch, now: Fingerprints, context: Context): Promise<string[]> {
  const { project, inForce } = context;
  const isLost = (path: string) => !(path in now) && !GRANT.test(path);
  const differing = [
    ...Object.keys(now).filter((path) => now[path] !== watch.prints[path]),
    ...Object.keys(watch.prints).filter(isLost),
  ];
  const changed = [...new Set(differing.map((path) => path.replace(GRANT, "")))]
    .filter((path) => !watch.expected.some((expected) => isWithin(expected, path)));
  if (!changed.some((path) => isWithin(project.store.dir, path))) return changed;
  const policyFile = `${project.store.dir}/policy.json`, policyChanged = changed.includes(policyFile);
  // A new policy protects other paths, whose prints cannot be compared.
  const comparable = policyChanged ? changed.filter((path) => path in now && path in watch.prints) : changed;
  if (await wasApproved(context, watch.taken)) return comparable.filter((path) => !isWithin(project.store.dir, path));
  return inForce.save ? comparable.filter((path) => path !== policyFile) : comparable;
}

/** The files that changed although a rule forbids writing to them. */
async function underRules(watch: Watch, { policy, project }: Context, checkpoint?: Checkpoint): Promise<string[]> {
  const sets = forbiddenPaths(policy.rules), seen = watch.seen ?? watch.taken;
  if (!checkpoint || (!checkpoint.steps.length && (checkpoint.state.lastStep ?? 0) <= seen)) return [];
  const { Journal } = await import("../../../lib/journal/journal.ts");
  const { compilePathPatterns } = await import("../../../lib/base/path_patterns.ts");
  const journal = new Journal(project, checkpoint);
  const tests = sets.map(({ patterns }) => compilePathPatterns(patterns, project.root));
  return journal.stepsAfter(seen).filter(({ by }) => by === "agent" || by === "unknown").flatMap((step) =>
    step.changes.filter(({ before, after, predicted }) => !predicted && (fileOnly(before) || fileOnly(after)))
      .filter(({ path }) => tests.some((holds) => holds(path))).map((change) => journal.pathOf(step, change))
  ).filter((path) => !watch.expected.some((expected) => isWithin(expected, path)));
}

async function wasApproved({ project }: Context, since: number): Promise<boolean> {
  const { readLedger } = await import("../../../lib/ledger/read.ts");
  for (const { time, event, facts } of readLedger(project.store, { newestFirst: true })) {
    if (Date.parse(time) < since) break;
    if (event === "approve" || event === "init" || facts?.some(({ gate }) => gate === "approval-request")) return true;
  }
  return false;
}
