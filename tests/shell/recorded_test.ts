import { effectsOf } from "../../lib/simulate/effects_of.ts";
import { assertEquals } from "../support/assert.ts";
import { CHECKOUT, shop } from "../support/sandbox.ts";
import { differences, filesIn } from "./compare.ts";

Deno.test("effectsOf() gives what real bash did, in every recorded case", async () => {
  using sandbox = await shop();
  const { root } = sandbox, existing = filesIn(root), wrong: string[] = [];
  for (const file of ["effects.jsonl", "more_effects.jsonl"]) {
    for (const line of Deno.readTextFileSync(`${CHECKOUT}/tests/cases/${file}`).trim().split("\n")) {
      const recorded = JSON.parse(line);
      const found = differences(recorded, await effectsOf(recorded.command, { cwd: root }), root, existing);
      if (found.length) wrong.push(`${recorded.id} ${recorded.command}: ${found.join(", ")}`);
    }
  }
  assertEquals(wrong, []);
});
