import { GatekitError } from "../../base/errors.ts";
import type { Choice } from "../../journal/rewind.ts";
import { fileOnly, type Step } from "../../journal/step.ts";
import { cliCommand } from "../../ledger/launcher.ts";
import { type CliCall, UsageError } from "../command.ts";
import { chosenSession, isOfSession, type OpenJournal } from "../journals.ts";
import { asLine } from "../terminal.ts";

const SHORTEST_ID = 4;

/** Reads the words of a `rewind`. */
export function choose(call: CliCall, journals: OpenJournal[]): Choice {
  const { words } = call, [what, number] = words, steps = journals.flatMap(({ journal }) => journal.steps());
  const next = `\`${
    cliCommand(call.project, ["changes"], call.cwd)
  }\` shows the turns and calls, and names other sessions.`;
  if (!what || words.length > (what === "turn" && /^\d+$/.test(number) ? 2 : 1)) {
    throw new UsageError("Say what to take back: `turn`, `session`, or the id of one call.", next);
  }
  if (what !== "turn" && what !== "session") {
    const found = steps.filter(({ id, by }) => what.length >= SHORTEST_ID && id.startsWith(what) && by !== "person");
    if (!found.length) throw new GatekitError(`The journal has no call "${what}".`, next);
    const [{ id, call: label = "" }] = found;
    if (found.some((step) => step.id !== id)) {
      throw new UsageError(`"${what}" starts several ids.`, "Give the whole id.");
    }
    // While a background job runs, what the person edits between turns is noted under its call too.
    const hasSure = found.some(({ by }) => by !== "unknown");
    const takes = ({ by, via }: Step) => by !== "unknown" || !via || !hasSure;
    return { title: `${id} (${asLine(label, 60)})`, names: (step) => step.id === id, takes };
  }

  const session = chosenSession(call, journals);
  if (session === undefined) {
    throw new GatekitError("The journal has no session yet.", "There is nothing to take back.");
  }
  const isOwn = (step: Step) => isOfSession(step) && step.session === session, takes = ({ by }: Step) => by === "agent";
  const name = `session ${asLine(session)}`, own = steps.filter(isOwn);
  const changing = own.filter(({ changes }) =>
    changes.some(({ before, after }) => fileOnly(before) || fileOnly(after))
  );
  const turn = number ? Number(number) : Math.max(...(changing.length ? changing : own).map(({ turn = 0 }) => turn));
  const names = what === "session" ? isOwn : (step: Step) => isOwn(step) && step.turn === turn;
  if (!own.some(names)) {
    throw new GatekitError(`${number ? `Turn ${number} of` : "The"} ${name} changed nothing.`, next);
  }
  return { title: what === "session" ? name : `turn ${turn} of ${name}`, names, takes };
}
