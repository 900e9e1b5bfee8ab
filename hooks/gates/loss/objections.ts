import { UnreadableRepo } from "../../../lib/git/unreadable.ts";
import { coursesOf, lostWork } from "./find_losses.ts";
import { type Objection, objections } from "./messages.ts";
import { type CallContext, judgedCallOf } from "./judged_call.ts";

/** What a call would lose, in words. */
export function objectionsTo(context: CallContext): Promise<Objection[]> {
  return orAsk(async () => {
    const found: Objection[] = [];
    for (const course of coursesOf(await judgedCallOf(context))) {
      const failed = course.failed?.argv.slice(0, 2).join(" ");
      const when = failed ? ` That part runs when \`${failed}\` fails.` : "";
      for (const objection of objections(await lostWork(course), context.event.cwd)) {
        if (!failed || !objection.atMost) found.push({ ...objection, cause: objection.cause + when });
      }
      if (found.some(({ atMost }) => !atMost)) break;
    }
    return found;
  });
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
