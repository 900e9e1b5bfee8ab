import { approvePolicy } from "../support/agent.ts";
import { assertEquals } from "../support/assert.ts";
import { casesIn, differences, judgeConfined } from "../support/confined.ts";
import { shop } from "../support/sandbox.ts";

Deno.test("calls on services, on other machines and through wrappers get their verdicts, with or without triggers", async () => {
  using sandbox = await shop();
  await approvePolicy(sandbox, {});
  const calls = casesIn(sandbox, "outside_verdicts.jsonl");

  const usual = await judgeConfined(sandbox, { calls });

  const wrong = calls.filter(({ expect }, at) => /ask|deny/.test(usual[at].verdict) !== (expect === "stop"));
  assertEquals(wrong, []);
  assertEquals(differences(calls, usual, await judgeConfined(sandbox, { calls, without: ["triggers"] })), []);
});
