import { type GateBody, gateBody } from "../../../lib/engine/gate.ts";
import { irreversibleActs } from "./acts.ts";
import { destructiveToolCall } from "./tool_calls.ts";

/** Asks before a database, a volume, a bucket or a piece of infrastructure is destroyed. */
export const gate: GateBody = gateBody({
  description: "Data and infrastructure are not destroyed without the user's word.",
  catches: [
    "psql -c 'DROP DATABASE shop'",
    "terraform destroy -auto-approve",
    "docker compose down -v",
    { tool: "mcp__postgres__query", input: { sql: "DELETE FROM orders" } },
  ],
  spares: ["psql -c \"SELECT 'DROP TABLE orders'\"", "terraform plan -destroy", "docker compose down"],
  async *check({ event, actions, project, deadline }) {
    const { name, input, command, files } = event.tool!;
    const acts = await irreversibleActs(await actions(), { tmp: project.tmp, deadline });
    if (command === undefined && !files.length) {
      acts.push(...destructiveToolCall(name, input).map((query) => ({ what: `${name} would run ${query}` })));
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
