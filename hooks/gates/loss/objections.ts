import { relativeTo } from "../../../lib/base/path.ts";
import { listed } from "../../../lib/base/words.ts";
import type { Change, EventContext } from "../../../lib/engine/gate.ts";
import { UnreadableRepo } from "../../../lib/git/unreadable.ts";
import { cliCommand } from "../../../lib/ledger/launcher.ts";
import { GOES_AHEAD } from "../../../lib/schema/mode.ts";
import { coursesOf, lostWork } from "./find_losses.ts";
import { type Objection, objections } from "./messages.ts";
import { judgedCallOf } from "./judged_call.ts";
import type { OwnFile } from "./own_work.ts";

/** What a call would lose, in words. */
export async function objectionsTo(context: EventContext): Promise<(Objection | Change<never>)[]> {
  const letGo = new Map<string, OwnFile>();
  const found = await orAsk(async () => {
    const found: Objection[] = [];
    for (const course of coursesOf(await judgedCallOf(context))) {
      const failed = course.failed?.argv.slice(0, 2).join(" "), lost = await lostWork(course);
      const when = failed ? ` That part runs when \`${failed}\` fails.` : "";
      for (const objection of objections(lost, context.event.cwd)) {
        if (!failed || !objection.atMost) found.push({ ...objection, cause: objection.cause + when });
      }
      for (const file of lost.ownFiles) if (file.changedDuring) letGo.set(file.path, file);
      if (found.some(({ atMost }) => !atMost)) break;
    }
    return found;
  });
  return letGo.size ? [...found, doubtNotice([...letGo.values()], context)] : found;
}

/** Tells the person of files that are taken for the agent's, but that they may have saved while a program ran. */
function doubtNotice(files: OwnFile[], { project }: EventContext): Change<never> {
  const names = files.map(({ path }) => relativeTo(project.root, path));
  const call = files[0].changedDuring!.split("\n", 1)[0].slice(0, 60);
  const undo = cliCommand(project, ["undo", ...names.length > 1 ? [] : names]);
  return {
    notice: `The agent is discarding ${listed(names, 5)}, which changed while \`${call}\` ran. ` +
      `If that was your edit, \`${undo}\` brings it back.`,
    only: GOES_AHEAD,
  };
}

/** The result of `judge`, or a question when it meets a repository that cannot be read. */
export async function orAsk(judge: () => Promise<Objection[]>): Promise<Objection[]> {
  try {
    return await judge();
  } catch (error) {
    if (!(error instanceof UnreadableRepo)) throw error;
    return [{ cause: `${error.message} So it cannot tell what this would lose.`, next: error.next, atMost: "ask" }];
  }
}
