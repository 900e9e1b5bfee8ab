import { projectGates, projectPolicy } from "../../lib/cli/policy.ts";
import { pinTasks } from "../../lib/contract/pins.ts";
import { contractProposals } from "../../lib/policy/check_proposals.ts";
import { checkStatus } from "../../lib/contract/check_status.ts";
import { verifyChecks, type VerifyRequest } from "../../lib/contract/verify.ts";
import { approvePolicy, projectOf } from "../support/agent.ts";
import { repository, type Sandbox } from "../support/sandbox.ts";

/** A suite in shell, which is quick: each line of `tests/*.test.sh` is a test, and the output is TAP. */
export const SUITE = {
  "deno.json": JSON.stringify({ tasks: { test: "sh run.sh", other: "true" } }),
  "run.sh": `n=0 status=0
t() { n=$((n + 1)); name=$1; shift; if "$@"; then echo "ok $n - $name"; else echo "not ok $n - $name"; status=1; fi; }
skip() { n=$((n + 1)); echo "ok $n - $1 # SKIP"; }
for file in tests/*.test.sh; do [ ! -f "$file" ] || . "./$file"; done
echo "1..$n"
exit $status
`,
  "src/cart.txt": "good\n",
  "tests/cart.test.sh": "t totals grep -q good src/cart.txt\nt exists test -f src/cart.txt\n",
  "tests/tax.test.sh": "t tax true\n",
  "README.md": "# Shop\n",
};

export const TESTED = { checks: { test: "sh run.sh" }, require: { stop: ["test"], commit: ["test"], push: ["test"] } };

export async function policyOf(sandbox: Sandbox) {
  return (await projectPolicy(projectOf(sandbox))).policy;
}

/** A repository with the suite and a policy, approved and committed, and an `origin` to push to. */
export async function project(policy: object | string = TESTED, files: Record<string, string> = {}) {
  const sandbox = await approvePolicy(repository({ ...SUITE, ...files }), policy);
  await pinTasks(projectOf(sandbox), await policyOf(sandbox));
  sandbox.git("remote", "add", "origin", `${sandbox.home}/origin.git`);
  return sandbox.commit("Add the policy");
}

export async function verify(sandbox: Sandbox, options?: VerifyRequest) {
  return verifyChecks(projectOf(sandbox), await policyOf(sandbox), options);
}

/** Verifies, and gives `state: reason` of the last check. */
export async function verdict(sandbox: Sandbox, options?: VerifyRequest) {
  const { state, reason } = (await verify(sandbox, options)).at(-1)!;
  return `${state}: ${reason}`;
}

export async function stateOf(sandbox: Sandbox, check = "test") {
  return (await checkStatus(projectOf(sandbox), await policyOf(sandbox), check)).state;
}

async function proposalContext(sandbox: Sandbox) {
  const project = projectOf(sandbox);
  return { project, cwd: sandbox.root, inForce: await projectPolicy(project), gates: await projectGates(project) };
}

export async function waiting(sandbox: Sandbox) {
  return (await contractProposals.waiting(await proposalContext(sandbox))).map(({ subject }) => subject.join(" "));
}

/** Grants what `approve ...words` names, as a person's yes does. */
export async function approve(sandbox: Sandbox, ...words: string[]) {
  const proposal = (await contractProposals.named(words, await proposalContext(sandbox)))!;
  await projectOf(sandbox).store.locked(proposal.grant);
  return proposal;
}

/** Lets the file system's clock, which is coarser than the program's, move on. */
export function tick() {
  return new Promise((resume) => setTimeout(resume, 15));
}
