import { dirname, relativeTo } from "../../../lib/base/path.ts";
import { compilePathPatterns } from "../../../lib/base/path_patterns.ts";
import { type CurrentPlan, currentPlan } from "../../../lib/contract/plan_approval.ts";
import { treeAt, treeRootOf } from "../../../lib/contract/trees.ts";
import { type GateBody, gateBody } from "../../../lib/engine/gate.ts";
import { cliCommand } from "../../../lib/ledger/launcher.ts";

/** Writes wait for an approved plan. Reading, and writing the plan, always pass. */
export const gate: GateBody = gateBody({
  description: "Files are written only while a person's approval of a plan holds.",
  why: "An agent starts on a large change before you have agreed what done means.",
  turnOff: "For small changes.",
  options: {
    paths: { type: "paths", default: ["**"], description: "The files that wait for a plan." },
    plans: { type: "paths", default: ["*.md"], description: "Where a plan may be written." },
  },
  catches: ["echo 'export {}' > src/coupons.ts", "sed -i s/a/b/ src/cart.ts"],
  spares: ["echo '# Plan' > docs/plan.md", "mkdir -p docs/plans", "cat src/cart.ts"],
  async *check({ actions, options, project, event, repo }) {
    const isHeld = compilePathPatterns(options.paths, project.root);
    const isPlan = compilePathPatterns(options.plans, project.root);
    const changes = (await actions()).flatMap(({ writes, deletes }) => [
      ...writes.filter(({ kind }) => kind !== "touch"),
      ...deletes,
    ]);
    const plans = new Map<string, CurrentPlan | undefined>();
    for (const { path } of changes) {
      const root = treeRootOf(project, dirname(path)), file = root && relativeTo(root, path);
      if (!root || !file || !isHeld(file) || isPlan(file) || file.startsWith(".git/")) continue;
      if (!plans.has(root)) plans.set(root, await currentPlan(treeAt(project, root)));
      const plan = plans.get(root);
      if (plan?.state === "approved" || plan?.file === file || (await repo(root))?.isIgnored(file)) continue;
      const approve = `\`${cliCommand(project, ["approve", plan?.file ?? "FILE.md"], event.cwd)}\``;
      yield plan
        ? {
          cause: `${file} waits for a plan: ${plan.file} was ${plan.state}, which withdrew its approval.`,
          next: `Put the plan back as it was, or ask the user to run ${approve}.`,
        }
        : {
          cause: `${file} waits until a person has approved a plan.`,
          next: `Write one in Markdown (${options.plans.join(", ")}) with a list under "Acceptance criteria". ` +
            `End each item that a command proves with "Run: \`COMMAND\`". Then ask the user to run ${approve}.`,
        };
      return;
    }
  },
});
