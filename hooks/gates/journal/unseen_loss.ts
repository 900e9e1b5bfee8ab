import { relativeTo } from "../../../lib/base/path.ts";
import { asLine } from "../../../lib/base/text.ts";
import { type GateBody, gateBody } from "../../../lib/engine/gate.ts";
import { type Loss, lossesIn, lostStashes } from "./losses.ts";

const MAX_REMEMBERED = 20;
const MAX_STASHES = 10;

/** Tells the agent and the person when a program has destroyed unsaved work. Its state is the steps that it has judged. */
export const gate: GateBody = gateBody<Record<never, never>, string[]>({
  description: "When a program deletes or replaces a person's unsaved work, both are told how to get it back.",
  why: "A loss that nobody notices is not put right while the copy is still there.",
  turnOff: "If you would rather look at `changes` yourself.",
  async *check(context) {
    const { event, project, state: told = [] } = context,
      checkpoint = await context.checkpoint().catch(() => undefined);
    if (!checkpoint) return;
    const journal = await context.journal();
    const steps = [...new Set([...journal.stepsOfCall(), ...checkpoint.steps])]
      .filter(({ session, id, time }) => session === event.session && !told.includes(`${id} ${time}`));
    const lost: string[] = [];
    for (const [id, ofCall] of Map.groupBy(steps, ({ id }) => id)) {
      const losses = await lossesIn(journal, ofCall, context.deadline);
      const dropped = await lostStashes(journal, ofCall);
      // What the call said that it would do to a stash was judged beforehand.
      const stashes = dropped.length && (await context.actions()).some(({ git }) => git?.name === "stash")
        ? []
        : dropped;
      if (!losses.length && !stashes.length) continue;
      lost.push(...ofCall.map(({ time }) => `${id} ${time}`));
      const { counted, listed } = await import("../../../lib/base/words.ts");
      const { cliCommand } = await import("../../../lib/ledger/launcher.ts");
      const named = (some: Loss[]) => listed(some.map(({ path }) => relativeTo(event.cwd, path)), 5);
      const { deleted, replaced } = Object.groupBy(losses, ({ how }) => how);
      const what = [
        deleted && `deleted ${named(deleted)}`,
        replaced && `replaced ${named(replaced)}`,
        stashes.length && `dropped ${counted(stashes.length, "stash entry", "stash entries")}`,
      ].filter(Boolean);
      const call = `\`${asLine(ofCall[0].call!, 60)}\``;
      const who = ofCall.every(({ by }) => by === "agent") ? call : `${call}, or something else while it ran,`;
      const summary = `${who} ${what.join(" and ")}, with unsaved work that this session did not make.`;
      const gone = losses.filter(({ isHeld }) => !isHeld), rewind = cliCommand(project, ["rewind", id], event.cwd);
      const commands = [
        ...gone.length < losses.length ? [rewind] : [],
        ...stashes.slice(0, MAX_STASHES).map((stash) => `git stash store ${stash.slice(0, 12)}`),
      ];
      const next = !commands.length
        ? "There is no copy, as it was too much to save."
        : `To get it back: \`${commands.join("; ")}\`${gone.length ? ` (there is no copy of ${named(gone)})` : ""}.`;
      yield {
        context: `${summary} ${next} Restore it unless the user asked for this, and tell them either way.`,
        notice: `${summary} ${next}`,
        fact: {
          kind: "loss",
          summary,
          data: { id, paths: losses.slice(0, 10).map(({ path }) => relativeTo(project.root, path)) },
        },
      };
    }
    if (lost.length) yield { state: [...told, ...lost].slice(-MAX_REMEMBERED) };
  },
});
