import type { FileChange } from "../../../lib/base/change.ts";
import { GatekitError } from "../../../lib/base/errors.ts";
import { lstat, readSmallText } from "../../../lib/base/files.ts";
import { isWithin } from "../../../lib/base/path.ts";
import { firstFew } from "../../../lib/base/words.ts";
import { responseTo } from "../../../lib/contract/policy.ts";
import { ownChanges, stateAt, takesInHistory } from "../../../lib/contract/weakened/session.ts";
import { type GateBody, gateBody, type GateContext, type Outcome } from "../../../lib/engine/gate.ts";
import { findWeakenings } from "../../../lib/weakening/find_weakenings.ts";
import { describeWeakening, type Weakening } from "../../../lib/weakening/finding.ts";
import type { Past } from "../../../lib/weakening/past.ts";

/** What the person has been told of. */
type Told = string[];
type Context = GateContext<unknown, Told>;

const SHOWN = 5;
const MAX_RECORDED = 50;
/** A notice may not use up the time of the gates that can hold a stop. */
const NOTICE_MS = 7000;

/** Tells the agent and the person what makes checks easier to pass. Keeping a check unverified is `verify`'s part. */
export const gate: GateBody = gateBody<Record<never, never>, Told>({
  description:
    "New suppressions, loosened settings and changed expectations are pointed out to the agent, and listed for the person at a stop.",
  why: "Silencing a tool is quicker than fixing what it found, and is easy to miss in a review.",
  turnOff: "If you want no such notices. A weakened test still leaves its check unverified.",
  check(context) {
    if (context.event.stop) return atStop(context);
    return context.event.name === "PreToolUse" ? beforeCall(context) : afterCall(context);
  },
});

function listOf(found: Weakening[], separator: string): string {
  return firstFew(found, SHOWN, describeWeakening).join(separator);
}

function inTree({ tree }: Context, changes: FileChange[]): FileChange[] {
  return changes.filter(({ path }) => isWithin(tree().root, path));
}

async function* beforeCall(context: Context): AsyncGenerator<Outcome<Told>> {
  const { policy, deadline, event, tree } = context;
  const { predictedChanges } = await import("../../../lib/simulate/changes.ts");
  const predicted = inTree(context, predictedChanges(await context.actions(), deadline, tree().root));
  const denied = async (changes: FileChange[], past?: Past) =>
    (await findWeakenings(tree().root, changes, { past, deadline })).filter(({ kind }) =>
      responseTo(kind, policy) === "deny"
    );
  if (!(await denied(predicted)).length) return;
  // Judged from the session's start, what it made itself is free, and so is putting things back.
  const journal = await context.journal(), own = ownChanges(journal, event.session);
  const earlier = await sessionChanges(context), paths = new Set(predicted.map(({ path }) => path));
  const past = await sessionPast(context);
  const known = new Set((await denied(earlier, past)).map(({ path, message }) => path + message));
  const found = (await denied([
    ...earlier.filter(({ path }) => !paths.has(path)),
    ...predicted.map((one) =>
      own.has(one.path) ? { ...one, before: stateAt(journal, one.path, own.get(one.path)!.before) } : one
    ),
  ], past)).filter(({ path, message }) => !known.has(path + message));
  if (!found.length) return;
  yield {
    cause: `This project's policy does not let checks be weakened: ${listOf(found, "; ")}.`,
    next: "Fix what the check reports instead.",
  };
}

async function* afterCall(context: Context): AsyncGenerator<Outcome<Told>> {
  const { policy, deadline, tree } = context;
  const changes = inTree(context, (await context.observed()).filter(({ ignored }) => !ignored));
  const found = (await findWeakenings(tree().root, changes, { tests: false, deadline }))
    .filter(({ kind }) => kind !== "snapshot" && responseTo(kind, policy) !== "ignore");
  if (!found.length || (await context.journal()).stepsOfCall().some(takesInHistory)) return;
  // Taking back what the session itself tightened loosens nothing.
  const net = await findWeakenings(tree().root, await sessionChanges(context), { tests: false, deadline });
  const standing = found.filter((one) => net.some(({ kind, path }) => kind === one.kind && path === one.path));
  if (!standing.length) return;
  const holds = Object.keys(policy.checks).length > 0 &&
    standing.some(({ kind }) => responseTo(kind, policy) !== "notice");
  const consequence = holds
    ? "A check that this concerns stays unverified until it is put back or the user approves."
    : "The user will be shown this.";
  yield {
    context: `This weakens a check: ${listOf(standing, "; ")}. ${consequence} If you can, fix the cause instead.`,
  };
}

async function* atStop(context: Context): AsyncGenerator<Outcome<Told>> {
  const { policy, project, tree, state: told = [] } = context;
  const end = performance.now() + NOTICE_MS;
  const deadline = () => {
    context.deadline();
    if (performance.now() <= end) return;
    throw new GatekitError(
      `Searching the session's changes took over ${NOTICE_MS / 1000} seconds.`,
      "`gatekit status` lists what weakens checks.",
    );
  };
  const changes = await sessionChanges(context);
  const all = await findWeakenings(tree().root, changes, { past: await sessionPast(context), deadline });
  if (!all.length) return;
  const { notAccepted, weakeningKey } = await import("../../../lib/contract/weakened/accepted.ts");
  const found = notAccepted(project, all).filter((one) =>
    responseTo(one.kind, policy) !== "ignore" && !told.includes(weakeningKey(one))
  );
  if (!found.length) return;
  const notice = `These changes of the session may have weakened checks:\n- ${listOf(found, "\n- ")}`;
  const weakenings = found.slice(0, MAX_RECORDED).map(({ kind, path, line, test, message }) => ({
    kind,
    path,
    line,
    test,
    message,
  }));
  yield {
    notice: found.length > SHOWN ? `${notice}, which \`gatekit status\` lists` : notice,
    fact: { kind: "weakenings", summary: `Weakened: ${listOf(found, "; ")}`, data: { weakenings } },
    state: [...told, ...found.map(weakeningKey)],
    only: ["pass", "warn"],
  };
}

async function sessionPast(context: Context): Promise<Past | undefined> {
  const repo = await context.repo(context.tree().root), head = repo?.head();
  if (!repo || !head) return;
  const { beforeOwnCommits } = await import("../../../lib/contract/weakened/start.ts");
  return { repo, commit: beforeOwnCommits(repo, head, await context.journal()) };
}

/** From what the session found to what is on disk now. */
async function sessionChanges(context: Context): Promise<FileChange[]> {
  const journal = await context.journal();
  return inTree(
    context,
    [...ownChanges(journal, context.event.session)].map(([path, { before }]) => ({
      path,
      before: stateAt(journal, path, before),
      after: lstat(path)?.isFile ? { text: () => Promise.resolve(readSmallText(path)) } : undefined,
    })),
  );
}
