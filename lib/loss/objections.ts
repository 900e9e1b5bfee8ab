import { UnreadableRepo } from "../git/unreadable.ts";
import { lostWork } from "./lost_work.ts";
import { type Objection, objections } from "./messages.ts";
import { type CallContext, situationOf } from "./situation.ts";

/** What a call would lose, in words. */
export function objectionsTo(context: CallContext): Promise<Objection[]> {
  return orAsk(async () => [...objections(await lostWork(await situationOf(context)), context.event.cwd)]);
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
