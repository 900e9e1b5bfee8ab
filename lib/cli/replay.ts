import { builtinGates } from "../../hooks/catalog.ts";
import { evidenceGates } from "../../hooks/catalog/evidence.ts";
import { lossGates } from "../../hooks/catalog/loss.ts";
import { secretGates } from "../../hooks/catalog/secrets.ts";
import { GatekitError } from "../base/errors.ts";
import { lstat } from "../base/files.ts";
import { relativeTo, resolvePath } from "../base/path.ts";
import { loadGates } from "../engine/context.ts";
import { compilePolicy } from "../policy/compile.ts";
import { type Policy, POLICY_FILE, POLICY_FORMAT } from "../policy/policy.ts";
import { replay } from "../replay/replay.ts";
import { ledgerSource } from "../replay/source.ts";
import { transcriptSource } from "../replay/transcripts.ts";
import { counted } from "../report/describe.ts";
import { type Command, JSON_FLAG, UsageError } from "./command.ts";
import { entryFilter, limitOf, SPAN_FLAGS } from "./entry_filter.ts";
import { projectGates } from "./policy.ts";
import { Progress } from "./progress.ts";
import { replayText } from "./replay_text.ts";
import { print, printJson } from "./terminal.ts";

const LISTED = 20;
const EVERY_PART: (keyof Policy)[] = ["rules", "pipelines", "checks", "require"];

/** The parts of a policy that the built-in gates read besides their own settings. */
const READERS: Record<string, (keyof Policy)[]> = {
  rules: ["rules"],
  pipelines: ["pipelines", "checks"],
  ...Object.fromEntries(evidenceGates.map(({ id }) => [id, ["checks", "require"]])),
};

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
    const [loaded, builtin] = await Promise.all([projectGates(project), loadGates(builtinGates)]);
    const draft = await compilePolicy(project.root, loaded, { file });
    const ownGates = loaded.filter((gate) => !builtin.includes(gate));

    let result;
    {
      using progress = new Progress();
      result = await replay({
        project,
        // The lazy form of a gate rules most calls out cheaply.
        gates: loaded.map((gate) => builtinGates[builtin.indexOf(gate)] ?? gate),
        readers: { ...READERS, ...Object.fromEntries(ownGates.map(({ id }) => [id, EVERY_PART])) },
        treeGates: [...lossGates, ...secretGates, ...evidenceGates].map(({ id }) => id),
        draft,
        recordedUnder: has("transcripts") ? undefined : project.store.read("policy.json", POLICY_FORMAT),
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
