import { GatekitError } from "../../base/errors.ts";
import { lstat } from "../../base/files.ts";
import { relativeTo, resolvePath } from "../../base/path.ts";
import { personalProject, POLICY_FILE, type Project } from "../../ledger/project.ts";
import { asIfApproved, compilePolicy } from "../../policy/compile.ts";
import { overPersonal } from "../../policy/personal.ts";
import { POLICY_FORMAT } from "../../policy/in_force.ts";
import type { PolicyInForce } from "../../policy/policy.ts";
import { replay } from "../replay/replay.ts";
import { ledgerSource } from "../replay/source.ts";
import { transcriptSource } from "../replay/transcripts.ts";
import { counted } from "../../base/words.ts";
import { type Command, JSON_FLAG, UsageError } from "../command.ts";
import { entryFilter, limitOf, SPAN_FLAGS } from "../entry_filter.ts";
import { projectGates } from "../policy.ts";
import { replayedGates } from "../replay/gate_comparison.ts";
import { ProgressBar } from "../replay/progress.ts";
import { replayText } from "../replay/text.ts";
import { print, printJson } from "../terminal.ts";

const LISTED = 20;

export const command: Command = {
  words: "[PATH...]",
  details: "Tool calls are judged again, on the files as they are now. Nothing is run, recorded or approved.",
  flags: {
    policy: { value: "FILE", description: `The draft. The default is ${POLICY_FILE} as it is on disk.` },
    transcripts: {
      description: "Use the sessions that Claude Code and Codex stored for this project, or those in PATH.",
    },
    ...SPAN_FLAGS,
    limit: { value: "N", description: `List up to N different calls for each rule. The default is ${LISTED}.` },
    ...JSON_FLAG,
  },
  examples: [
    ["replay", "what the edited policy would have changed"],
    ["replay --transcripts", "try gatekit on past sessions, before installing it"],
    ["replay --policy strict.jsonc --since 7d", "try another draft on the last week"],
  ],
  readOnly: true,
  async run(call) {
    const { words, has, value, cwd, project } = call;
    if (words.length && !has("transcripts")) {
      throw new UsageError(`replay takes "${words[0]}" only with --transcripts.`, "A draft goes after --policy.");
    }
    const [filter, limit] = [entryFilter(call), limitOf(call, LISTED)];
    const existing = (written: string) => {
      if (lstat(resolvePath(cwd, written))) return resolvePath(cwd, written);
      throw new GatekitError(`${written} does not exist.`, "Give its path from this directory.");
    };
    const file = has("policy") ? relativeTo(project.root, existing(value("policy")!)) : POLICY_FILE;
    const gates = await projectGates(project);
    const draft = withPersonal(project, asIfApproved(await compilePolicy(project.root, gates, { file })));

    let result;
    {
      using progress = new ProgressBar();
      result = await replay({
        project,
        ...replayedGates(gates),
        draft,
        recordedUnder: has("transcripts") ? undefined : recordingPolicy(project),
        source: has("transcripts") ? transcriptSource(project, words.map(existing)) : ledgerSource(project.store),
        wants: filter.matches,
        limit,
        onProgress: (fraction, calls) => progress.show(fraction, () => `${counted(calls, "call")} replayed`),
      });
    }
    const policy = file in draft.sources ? file : undefined;
    if (has("json")) printJson({ policy: policy ?? null, ...result });
    else print(...replayText(result, policy ?? "the default policy"));
    return true;
  },
};

/** A policy as the hook would judge by it, over the user's personal one. */
function withPersonal(project: Project, own: PolicyInForce): PolicyInForce {
  const personal = personalProject(project, true);
  return personal && personal.root !== project.root ? overPersonal(own, personal) : own;
}

/** Going back to a branch brings an old approval into force again, so the file's own time says since when it judges. */
function recordingPolicy(project: Project): PolicyInForce | undefined {
  const stored = project.store.read("policy.json", POLICY_FORMAT);
  const since = lstat(project.store.path("policy.json"))?.mtime?.toISOString();
  return stored && withPersonal(project, { ...stored, since: since ?? stored.since, file: "current", notices: [] });
}
