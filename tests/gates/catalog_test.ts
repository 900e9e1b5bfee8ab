import { builtinGates } from "../../hooks/catalog.ts";
import { loadGates } from "../../lib/engine/context.ts";
import { Agent, approvePolicy } from "../support/agent.ts";
import { assertEquals } from "../support/assert.ts";
import { shop } from "../support/sandbox.ts";

const gates = await loadGates(builtinGates);

Deno.test("the catalog says of each gate what the gate says of itself", () => {
  const facts = ({ id, on, mode }: { id: string; on: unknown; mode: string }) => [id, [on].flat().sort(), mode];
  assertEquals(builtinGates.map(facts), gates.map(facts));
  assertEquals(new Set(gates.map(({ id }) => id)).size, gates.length);
});

Deno.test("a gate's module exports the gate alone", async () => {
  for (const { id } of gates) {
    const exported = Object.values<{ id: string }>(await import(`../../hooks/gates/${id.replaceAll("-", "_")}.ts`));
    assertEquals(exported.map((gate) => gate.id), [id]);
  }
});

Deno.test("each gate catches and spares its own examples", async () => {
  using sandbox = await shop();
  const wrong = [];
  await approvePolicy(sandbox, {});
  for (const { id, mode, catches = [], spares = [] } of gates) {
    if (mode === "off") await approvePolicy(sandbox, { gates: { [id]: true } });
    for (const example of [...catches, ...spares]) {
      const isCaught = (await new Agent(sandbox).tries(example)).findings.some(({ gate }) => gate === id);
      if (isCaught !== catches.includes(example)) {
        wrong.push(`${id} ${isCaught ? "caught" : "missed"} ${JSON.stringify(example)}`);
      }
    }
  }
  assertEquals(wrong, []);
});
