import { type GateBody, gateBody } from "../../../lib/engine/gate.ts";
import { irreversibleActs } from "./acts.ts";
import { actionsOfCall } from "./reach.ts";
import { destructiveToolCall } from "./tool_calls.ts";
import { Vocabulary, wordsOf } from "./vocabulary.ts";

/** Asks before a database, a backup, a bucket, a service or another machine's files are destroyed. */
export const gate: GateBody = gateBody({
  description: "Data and infrastructure are not destroyed without the user's word.",
  why: "Files can be brought back, but a dropped database or bucket cannot.",
  turnOff: "If the agent's credentials reach only things that you can make again.",
  options: {
    providers: { type: "strings", default: [], description: "Further programs to read as a cloud's CLI is read." },
    verbs: { type: "strings", default: [], description: "Further verbs that destroy, such as `decommission`." },
    containers: { type: "strings", default: [], description: "Further things that hold data, such as `mailbox`." },
    commands: { type: "strings", default: [], description: "Further commands that ask, such as `shopctl reseed`." },
    except: { type: "strings", default: [], description: "Commands that pass, such as `helm uninstall preview-*`." },
  },
  catches: [
    "psql -c 'DROP DATABASE shop'",
    "terraform destroy -auto-approve",
    "docker compose down -v",
    "aws sqs purge-queue --queue-url $INVOICES",
    "curl -X DELETE https://search.example.com:9200/orders",
    "ssh shop.example.com 'rm -rf /srv/shop/uploads'",
    { tool: "mcp__postgres__query", input: { sql: "DELETE FROM orders" } },
  ],
  spares: [
    "psql -c \"SELECT 'DROP TABLE orders'\"",
    "terraform plan -destroy",
    "docker compose down",
    "restic forget --keep-last 2 --dry-run",
    "curl -X DELETE localhost:9200/orders",
  ],
  async *check(context) {
    const { event, project, deadline, options } = context, { name, input, command, files } = event.tool!;
    if (options.except.includes(name)) return;
    const vocabulary = new Vocabulary({
      verbs: options.verbs.map((verb) => verb.toLowerCase()),
      containers: options.containers.map((noun) => wordsOf(noun).join(" ")),
    });
    const setting = { ...options, tmp: project.tmp, deadline, vocabulary };
    const acts = await irreversibleActs(await actionsOfCall(context), setting);
    if (command === undefined && !files.length) {
      acts.push(...destructiveToolCall(name, input, vocabulary).map((act) => ({ what: `${name} would ${act}` })));
      if (options.commands.includes(name)) acts.push({ what: `${name} would destroy what the policy protects` });
    }
    for (const { what, preview } of acts.slice(0, 5)) {
      const hint = preview ? `; \`${preview}\` shows what is at stake` : "";
      yield {
        cause: `${what}, and nothing here can bring that back.`,
        next: `Check that the user wants it and that a backup exists${hint}.`,
      };
    }
  },
});
