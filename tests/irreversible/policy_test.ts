import { agentWith, assertVerdicts } from "../secrets/verdicts.ts";
import { approvePolicy } from "../support/agent.ts";
import { folder } from "../support/sandbox.ts";

Deno.test("a policy adds providers, verbs, containers and commands, and makes exceptions", async () => {
  using project = folder();
  const agent = agentWith(project, "irreversible", "affects-others");
  const added = [
    "shopctl catalog delete spring",
    "aws workmail decommission-mailbox --id 7",
    "mailctl mailbox purge sam",
    "shopctl reseed",
    "npx firebase deploy",
    { tool: "mcp__mail__delete_mailbox", input: { id: 7 } },
    { tool: "mcp__mail__send", input: { to: "all" } },
  ];
  const excepted = ["helm uninstall preview-12", "npm publish", { tool: "mcp__ci__delete_project", input: { id: 7 } }];
  await assertVerdicts(agent, "pass", added);
  await assertVerdicts(agent, "ask", excepted);

  await approvePolicy(project, {
    gates: {
      "irreversible": {
        providers: ["shopctl"],
        verbs: ["decommission"],
        containers: ["mailbox"],
        commands: ["shopctl reseed"],
        except: ["helm uninstall preview-*", "mcp__ci__delete_project"],
      },
      "affects-others": { commands: ["firebase deploy", "mcp__mail__send"], except: ["npm publish"] },
    },
  });

  await assertVerdicts(agent, "ask", [...added, "helm uninstall shop"]);
  await assertVerdicts(agent, "pass", [...excepted, "shopctl catalog list", "shopctl reseed --dry-run"]);
});
