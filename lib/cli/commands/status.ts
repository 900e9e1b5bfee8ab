import { ago } from "../../base/duration.ts";
import { counted, listed } from "../../base/words.ts";
import { committedContent, type Content, stagedContent, workingContent } from "../../contract/content.ts";
import { requiredNow } from "../../contract/owed.ts";
import { withPackages } from "../../contract/packages.ts";
import { currentPlan } from "../../contract/plan_approval.ts";
import { planStatuses } from "../../contract/plan_status.ts";
import { type Act, ACTS, responseTo } from "../../contract/policy.ts";
import { type CheckStatus, checkStatus } from "../../contract/check_status.ts";
import { notAccepted } from "../../contract/weakened/accepted.ts";
import { examine } from "../../contract/weakened/examine.ts";
import { describeWeakening } from "../../weakening/finding.ts";
import { waitingProposals } from "../../engine/proposals.ts";
import { cliCommand } from "../../ledger/launcher.ts";
import { allRuns } from "../../pipeline/runs.ts";
import { POLICY_FILE } from "../../ledger/project.ts";
import { type CliCall, type Command, JSON_FLAG, UsageError } from "../command.ts";
import { projectGates, projectPolicy } from "../policy.ts";
import { markOf, stateWord, statusJson } from "../check_status.ts";
import { asLine, asText, columns, mark, print, printJson, style, titled } from "../terminal.ts";

/** Past this, the checks of packages that never ran are only counted. */
const MAX_IDLE = 8;

export const command: Command = {
  details:
    "It runs nothing. It exits 1 while a check has failed, a required one is not verified, or something waits for a person.",
  flags: { line: { description: "Say it in one line, for a status line or a prompt, and exit 0." }, ...JSON_FLAG },
  readOnly: true,
  examples: [["status", "see what is verified, and what waits for you"]],
  async run(call) {
    if (call.has("line") && call.has("json")) throw new UsageError("--line does not go with --json.", "Give one.");
    const status = await gather(call);
    if (call.has("line")) {
      print(oneLine(status, call));
      return true;
    }
    const { checks, plan } = status;
    if (!call.has("json")) print(...describe(status, call).slice(1));
    else {
      printJson({
        ...status,
        checks: checks.map(statusJson),
        plan: plan && { ...plan, criteria: plan.criteria.map(statusJson) },
      });
    }
    return status.ok;
  },
};

async function gather({ project, cwd }: CliCall) {
  const inForce = await projectPolicy(project);
  const working = workingContent(project), { repo, commit } = working;
  const policy = await withPackages(project, inForce.policy, working);
  const neededBy = async (act: Act, content: Content) => {
    const there = await withPackages(project, inForce.policy, content);
    const needed = await requiredNow(act, project, there, content);
    return Promise.all(needed.map((one) => checkStatus(project, there, one, content)));
  };
  const checks = await Promise.all(
    Object.keys(policy.checks).map((name) => checkStatus(project, policy, name, working)),
  );
  const contents = {
    stop: working,
    commit: repo && stagedContent(repo),
    push: repo && commit ? committedContent(repo, commit) : undefined,
  };
  const acts = [];
  for (const act of ACTS) {
    const content = contents[act], required = policy.require[act];
    if (!content || !required?.length) continue;
    const needed = await neededBy(act, content);
    const unmet = needed.filter(({ state }) => state !== "fresh")
      .map(({ check, state, reason }) => ({ check, state, reason }));
    acts.push({ act, content: content.label, unmet, ...!needed.length && { unaffected: true } });
  }
  const current = await currentPlan(project);
  const criteria = current?.state === "approved" ? await planStatuses(project, policy, current, working) : [];
  const proposals = await waitingProposals({ project, inForce, cwd, gates: await projectGates(project) });
  const required = (await Promise.all(ACTS.map((act) => neededBy(act, working)))).flat();
  return {
    ok: inForce.file === "current" && !proposals.length && checks.every(({ state }) => state !== "failed") &&
      [...required, ...criteria].every(({ state }) => state === "fresh"),
    policy: { file: inForce.file, approved: inForce.approved, notices: inForce.notices },
    checks,
    acts,
    plan: current && { file: current.file, state: current.state, criteria },
    pipelines: allRuns(project, policy),
    weakenings: notAccepted(project, (await examine(project, working)).weakenings).filter(({ kind }) =>
      responseTo(kind, policy) !== "ignore"
    ),
    waiting: proposals.map(({ title, subject }) => ({
      title,
      command: cliCommand(project, ["approve", ...subject], cwd),
    })),
  };
}

function oneLine({ checks, plan, waiting }: Awaited<ReturnType<typeof gather>>, { project }: CliCall): string {
  const parts = [...Map.groupBy(checks, ({ state }) => state)].map(([state, those]) => {
    const names = asLine(listed(those.map(({ check }) => check), 3), 60);
    return `${markOf(those[0])} ${names} ${state === "missing" ? "not run" : stateWord(those[0])}`;
  });
  const met = plan?.criteria.filter(({ state }) => state === "fresh").length;
  if (plan?.criteria.length) parts.push(`plan ${met} of ${plan.criteria.length}`);
  if (waiting.length) {
    parts.push(`${mark.note} ${counted(waiting.length, "thing")} to approve: ${cliCommand(project, ["approve"])}`);
  }
  return `gatekit: ${parts.join(" · ") || "no checks, and nothing waits"}`;
}

function describe(
  { policy, checks, acts, plan, pipelines, weakenings, waiting }: Awaited<ReturnType<typeof gather>>,
  { project, cwd }: CliCall,
): string[] {
  const row = (standing: CheckStatus, name = standing.check) => {
    const when = standing.state === "fresh" && standing.receipt ? `, ${ago(standing.receipt.at)}` : "";
    return [`${markOf(standing)} ${asLine(name, 60)}`, stateWord(standing), asLine(standing.reason + when, 200)];
  };
  const actRows = acts.map(({ act, content, unmet, unaffected }) => [
    `${unmet.length ? mark.note : mark.good} ${act}`,
    content,
    unmet.length
      ? asLine(`needs ${listed(unmet.map(({ check, state }) => `${check} (${state})`), MAX_IDLE)}`)
      : unaffected
      ? "needs no check, as no input has changed"
      : "verified",
  ]);
  const canRun = [...checks, ...plan?.criteria ?? []].some(({ state, approval }) => state !== "fresh" && !approval);
  // In a workspace a bare `verify` would run every package, affected or not.
  const owing = acts.find(({ unmet }) => unmet.some(({ check }) => check.includes("@")));
  const idle = checks.filter(({ check, state }) => state === "missing" && check.includes("@"));
  const [shown, more] = idle.length > MAX_IDLE
    ? [checks.filter((one) => !idle.includes(one)), [
      `  ${mark.note} Not run yet: ${counted(idle.length, "package check")}.`,
    ]]
    : [checks, []];
  return [
    ...titled("Policy", policy.notices.map((notice) => `  ${mark.note} ${asText(notice)}`)),
    ...titled(
      "Checks",
      checks.length
        ? [...columns(shown.map((one) => row(one)), "  "), ...more]
        : [`  None. Add some under "checks" in ${POLICY_FILE}.`],
    ),
    ...titled("Required", columns(actRows, "  ")),
    ...plan
      ? titled(
        `Plan ${asLine(plan.file)}`,
        plan.state === "approved"
          ? columns(plan.criteria.map((one) => row(one, `${one.criterion.number}. ${one.criterion.text}`)), "  ")
          : [`  ${mark.note} It was ${plan.state}, which withdrew its approval.`],
      )
      : [],
    ...titled("Easier to pass", weakenings.map((one) => `  ${mark.note} ${asLine(describeWeakening(one))}`)),
    ...titled("Pipelines", pipelines.map(({ summary }) => `  ${mark.note} ${asLine(summary)}`)),
    ...titled(
      "Waiting for approval",
      waiting.flatMap(({ title, command }) => [`  ${mark.note} ${asLine(title)}`, `    ${style.dim(asLine(command))}`]),
    ),
    ...canRun ? ["", `Next: ${cliCommand(project, ["verify", ...owing ? ["--for", owing.act] : []], cwd)}`] : [],
  ];
}
