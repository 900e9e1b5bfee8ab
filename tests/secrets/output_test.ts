import { approvePolicy, type Call, toolFields } from "../support/agent.ts";
import { assertEquals, assertMatch, assertNotMatch } from "../support/assert.ts";
import { repository } from "../support/sandbox.ts";
import { GITHUB, PASSWORD, PRIVATE_KEY, SESSION } from "./fakes.ts";
import { agentWith } from "./verdicts.ts";

Deno.test("secret-output", async (t) => {
  using project = repository({ ".gitignore": ".env\n", ".env": `PORT=3000\nSESSION_SECRET=${SESSION}\n` });
  const agent = agentWith(project, "secret-read", "secret-output");
  const after = (call: Call, tool_response: unknown, tool_use_id = "t1") =>
    agent.send("PostToolUse", { ...toolFields(call), tool_response, tool_use_id });

  await t.step("masks secrets and keeps the output's shape and lines", async () => {
    const shapes = (secret: string): [Call, unknown][] => [
      ["npm start", { stdout: `port 3000\nusing ${secret}\n`, stderr: secret, interrupted: false }],
      [{ tool: "Read", input: { file_path: "a.ts" } }, {
        type: "text",
        file: { content: `use("${secret}")`, numLines: 1 },
      }],
      [{ tool: "mcp__ci__get_log", input: {} }, [{ type: "text", text: secret }]],
    ];
    for (const secret of [GITHUB, SESSION, btoa(GITHUB), new TextEncoder().encode(SESSION).toHex()]) {
      for (const [at, [call, output]] of shapes(secret).entries()) {
        assertEquals((await after(call, output)).answer.output, shapes("[redacted]")[at][1]);
      }
    }
    const { answer, context } = await after("make", { stdout: `${PRIVATE_KEY}\npassword: ${PASSWORD}` });
    assertEquals(answer.output, { stdout: `${PRIVATE_KEY.replace(/^\w+$/gm, "[redacted]")}\npassword: [redacted]` });
    assertMatch(context, /a private key/);
  });

  await t.step("says nothing of ordinary output and pictures", async () => {
    assertEquals((await after("git log", { stdout: project.git("log") })).answer, {});
    assertEquals((await after("shot", [{ type: "image", data: btoa(GITHUB) }])).answer, {});
  });

  await t.step("tells the person of a secret in a failed call's output", async () => {
    const { notice, answer } = await agent.send("PostToolUseFailure", { ...toolFields("npm start"), error: SESSION });
    assertMatch(notice, /the value of SESSION_SECRET from \.env.*cannot be masked/);
    assertNotMatch(JSON.stringify(answer), new RegExp(SESSION));
  });

  await t.step("does not hide what a person agreed to show", async () => {
    await approvePolicy(project, { gates: { "secret-read": "ask" } });
    assertEquals((await agent.tries("cat .env", { tool_use_id: "t2" })).verdict, "ask");
    assertEquals((await after("cat .env", { stdout: SESSION }, "t2")).answer.output, undefined);
    assertEquals((await after("npm start", { stdout: SESSION }, "t3")).answer.output, { stdout: "[redacted]" });
  });
});
