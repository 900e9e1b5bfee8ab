import { GatekitError } from "../../base/errors.ts";
import { decodeText } from "../../base/files.ts";
import { counted } from "../../base/words.ts";
import { ADD_A_TEST, lacksOnlyNewTest } from "../../contract/advice.ts";
import { committedContent, type Content } from "../../contract/content.ts";
import { requiredNow } from "../../contract/owed.ts";
import { withPackages } from "../../contract/packages.ts";
import { currentPlan, withCriteria } from "../../contract/plan_approval.ts";
import { planStatuses } from "../../contract/plan_status.ts";
import { type Act, ACTS } from "../../contract/policy.ts";
import { commitNamed, requireRepo, selectedContent } from "../../contract/run/target.ts";
import { type Verified, verifyChecks, type VerifyRequest } from "../../contract/verify.ts";
import { inputsOf } from "../../contract/inputs.ts";
import { cliCommand } from "../../ledger/launcher.ts";
import type { Policy } from "../../policy/policy.ts";
import { POLICY_FILE } from "../../ledger/project.ts";
import { type CliCall, type Command, JSON_FLAG, UsageError } from "../command.ts";
import { policyToVerify, projectGates } from "../policy.ts";
import { statusJson } from "../check_status.ts";
import { asLine, asText, mark, print, printError, printJson } from "../terminal.ts";
import { chooseChecks } from "./verify_choice.ts";
import { Progress } from "./verify_progress.ts";

export const command: Command = {
  words: "[CHECK...]",
  details:
    "Without a name it runs every check, and the criteria of an approved plan. A pass on the same inputs is reused.",
  flags: {
    for: {
      value: "ACT",
      choices: ACTS,
      description: "Run just what a stop, commit or push needs now. Those for a push run in order.",
    },
    staged: { description: "Check exactly what is staged." },
    rev: { value: "REV", description: "Check exactly this commit." },
    wait: { description: "Join a run that is in progress." },
    force: { description: "Run checks that have already passed." },
    jobs: { value: "N", description: "How many checks run side by side. Default: 4." },
    "policy-from": { value: "REF", description: "For CI: judge by the policy, tasks and test files of this branch." },
    ...JSON_FLAG,
  },
  examples: [
    ["verify", "run every check that has not passed on the files as they are"],
    ["verify test lint", "run two, and those that they need"],
    ["verify --for push --rev topic", "do what a push of another branch requires"],
    ["verify docs/plan.md", "prove the criteria of the approved plan"],
    ["verify --policy-from origin/main", "judge a branch by its base's policy"],
  ],
  async run(call) {
    const { project } = call, ref = call.value("policy-from");
    const options = readOptions(call);
    const { policy: own, base } = ref
      ? await policyFrom(ref, call)
      : { policy: await policyInForce(call), base: undefined };
    const plan = ref ? undefined : await currentPlan(project);
    const content = selectedContent(project, options), act = call.value("for") as Act | undefined;
    const policy = await withPackages(
      project,
      plan?.state === "approved" ? withCriteria(own, plan) : own,
      content,
      base,
    );
    const required = act ? await requiredNow(act, project, policy, content, base) : [];
    const { checks, withPlan } = chooseChecks(call, policy, required, plan);

    const results = await watched(call, async (watch, show) => {
      const results = await verifyChecks(project, policy, { ...options, ...watch, checks, base });
      const criteria = withPlan ? await planStatuses(project, own, plan!, selectedContent(project, options)) : [];
      const signed = criteria.filter(({ criterion }) => !criterion.run).map((one) => ({ ...one, ran: false }));
      signed.forEach(show);
      return [...results, ...signed];
    });
    const unmet = results.filter(({ state }) => state !== "fresh");
    const spared = (act && policy.require[act] || []).filter(({ check }) =>
      !results.some((one) => one.check === check)
    );
    const notes = [
      ...emptyInputs(call, policy, results),
      ...ref ? [`${mark.note} Only checks were judged. For the branch's rules and secrets, run \`scan --base\`.`] : [],
      ...spared.length ? [`${mark.note} Not affected, and so not run: ${counted(spared.length, "check")}.`] : [],
    ];
    if (call.has("json")) printJson({ ok: !unmet.length, checks: results.map(statusJson) });
    else print(...notes, "", ...conclusion(call, unmet, results.length).map(asText));
    return !unmet.length;
  },
};

function readOptions({ has, value }: CliCall): VerifyRequest {
  if (has("staged") && has("rev")) {
    throw new UsageError("--staged and --rev name different content.", "Give one of them.");
  }
  const jobs = value("jobs");
  if (jobs && !/^[1-9]\d*$/.test(jobs)) {
    throw new UsageError(`--jobs cannot be "${jobs}".`, "Give a whole number from 1 up.");
  }
  const switches = { staged: has("staged"), wait: has("wait"), force: has("force"), inOrder: value("for") === "push" };
  return { ...switches, rev: value("rev"), jobs: jobs ? Number(jobs) : undefined };
}

async function policyInForce({ project }: CliCall): Promise<Policy> {
  const inForce = await policyToVerify(project);
  if (inForce.file !== "current") printError(...inForce.notices.map(asText));
  return inForce.policy;
}

/** Tasks and test files are compared with where the branch left its base, so that the base moving on is no fault. */
async function policyFrom(ref: string, call: CliCall): Promise<{ policy: Policy; base: Content }> {
  const repo = requireRepo(call.project);
  const tip = commitNamed(repo, ref), head = commitNamed(repo, call.value("rev") ?? "HEAD");
  if (!repo.readFile(tip, POLICY_FILE)) {
    throw new GatekitError(`${ref} has no ${POLICY_FILE}.`, "Merge a policy into it first.");
  }
  const read = (file: string) => {
    const bytes = repo.readFile(tip, file);
    return bytes && decodeText(bytes).replace(/\r\n?/g, "\n");
  };
  const { compilePolicy } = await import("../../policy/compile.ts");
  const { policy } = await compilePolicy(repo.root, await projectGates(call.project), { read });
  return { policy, base: committedContent(repo, repo.history.mergeBase(tip, head) ?? tip) };
}

/** Runs `work` with progress shown, and with Ctrl-C ending the checks in good order. */
async function watched(
  { has }: CliCall,
  work: (watch: VerifyRequest, show: (result: Verified) => void) => Promise<Verified[]>,
): Promise<Verified[]> {
  using progress = has("json") ? undefined : new Progress();
  const interrupted = new AbortController();
  const interrupt = () => interrupted.abort();
  const signals: Deno.Signal[] = Deno.build.os === "windows" ? ["SIGINT", "SIGBREAK"] : ["SIGINT", "SIGTERM", "SIGHUP"];
  for (const signal of signals) Deno.addSignalListener(signal, interrupt);
  const show = (result: Verified) => progress?.result(result);
  try {
    return await work({ signal: interrupted.signal, onProgress: progress?.step.bind(progress), onResult: show }, show);
  } finally {
    for (const signal of signals) Deno.removeSignalListener(signal, interrupt);
  }
}

/** A mistyped pattern would keep a receipt fresh for ever. */
function emptyInputs(call: CliCall, policy: Policy, results: Verified[]): string[] {
  const scoped = results.filter(({ check, ran }) => ran && policy.checks[check].inputs);
  const content = scoped.length ? selectedContent(call.project, readOptions(call)) : undefined;
  return scoped.filter(({ check }) => !inputsOf(policy.checks[check], policy, content!).length)
    .map(({ check }) => `${mark.note} The inputs of "${asLine(check)}" match no file that git would track.`);
}

function conclusion({ project, cwd, has }: CliCall, unmet: Verified[], total: number): string[] {
  if (!unmet.length) return [total ? `Verified: ${counted(total, "check")}.` : "Nothing is required."];
  const offers = has("policy-from") ? [] : unmet.filter(({ approval }) => approval).map((one) => {
    const when = lacksOnlyNewTest(one) ? "If behaviour is not meant to change" : "If the change is meant";
    return `${when}, only a person can accept it: ${cliCommand(project, ["approve", ...one.approval!], cwd)}`;
  });
  return [
    `Not verified: ${unmet.map(({ check }) => check).join(", ")}.`,
    ...unmet.some(({ weakenings }) => weakenings?.some(({ path }) => path))
      ? ["Put back what was weakened, and fix the code instead."]
      : [],
    ...unmet.some(lacksOnlyNewTest) ? [`${ADD_A_TEST}.`] : [],
    ...offers,
    ...unmet.some(({ state }) => state === "running") ? ["Add --wait to join the run in progress."] : [],
  ];
}
