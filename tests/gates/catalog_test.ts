import { builtinGates } from "../../hooks/catalog.ts";
import { loadGates } from "../../lib/engine/context.ts";
import { Agent, approvePolicy } from "../support/agent.ts";
import { assertEquals } from "../support/assert.ts";
import { shop } from "../support/sandbox.ts";

const gates = await loadGates(builtinGates);

Deno.test("no two families use one id", () => {
  assertEquals(new Set(gates.map(({ id }) => id)).size, gates.length);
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

Deno.test("each gate says why it exists and when to turn it off", () => {
  assertEquals(gates.filter(({ why, turnOff }) => !why || !turnOff).map(({ id }) => id), []);
});
