import { GatekitError } from "../base/errors.ts";
import { suggest } from "../base/suggest.ts";
import type { ProposalSource } from "./proposal.ts";
import { abandon, allRuns } from "../pipeline/runs.ts";

/** `approve abandon NAME [SESSION]` ends a pipeline's runs: all, or those of the session whose id starts so. */
export const pipelineProposals: ProposalSource = {
  waiting: () => [],

  named(words, { project, inForce: { policy } }) {
    const [verb, name, session = "", ...rest] = words;
    if (verb !== "abandon") return undefined;
    const names = Object.keys(policy.pipelines);
    if (!name || rest.length) throw new GatekitError("Name one pipeline to abandon.", suggest("", names));
    if (!names.includes(name)) throw new GatekitError(`There is no pipeline "${name}".`, suggest(name, names));
    const runs = allRuns(project, policy).filter((run) => run.name === name && run.session.startsWith(session));
    if (!runs.length) {
      const where = session && ` in a session whose id starts with ${session}`;
      throw new GatekitError(`No run of "${name}" is under way${where}.`, "There is nothing to abandon.");
    }
    const ids = runs.map(({ id }) => id);
    return {
      subject: words,
      title: `Abandon ${runs.length === 1 ? "the run" : `${runs.length} runs`} of the pipeline ${name}`,
      details: runs.map((run) => `Session ${run.session}, since ${run.since}. Not done: ${run.remaining.join(", ")}.`),
      hash: ids.join(" "),
      grant: () => abandon(project.store, ids),
    };
  },
};
