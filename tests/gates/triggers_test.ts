// The quick half of `tests/e2e/shortcuts_test.ts`.
import { approvePolicy } from "../support/agent.ts";
import { assert, assertEquals } from "../support/assert.ts";
import { differences, judgeConfined } from "../support/confined.ts";
import { shop } from "../support/sandbox.ts";
import { exampleCalls, tableCalls } from "./table_calls.ts";

Deno.test("no trigger changes the decision on a gate's example or on a row of its tables", async () => {
  using sandbox = await shop();
  await approvePolicy(sandbox, {});
  const tables = tableCalls(sandbox), calls = [...Object.values(tables).flat(), ...await exampleCalls()];

  const usual = await judgeConfined(sandbox, { calls });
  const thorough = await judgeConfined(sandbox, { calls, without: ["triggers"] });

  assertEquals(differences(calls, usual, thorough), []);
  // Equal decisions prove nothing unless the generated calls are really caught.
  for (const [table, rows] of Object.entries(tables)) {
    const missed = rows.filter((row) => usual[calls.indexOf(row)].verdict === "pass");
    assert(missed.length < rows.length / 5, `${table}: ${JSON.stringify(missed.map(({ input }) => input))}`);
  }
});
