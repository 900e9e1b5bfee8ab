import { Agent } from "../support/agent.ts";
import { assertEquals, assertMatch } from "../support/assert.ts";
import { hook, preToolUse } from "../support/process.ts";
import { shop } from "../support/sandbox.ts";

const TIDY = `const fs = require("fs");
for (const name of fs.readdirSync("notes")) fs.renameSync(\`notes/\${name}\`, "notes/note.md");
`;

Deno.test("a script that the session wrote is stopped when it is sure to lose work", async () => {
  using project = await shop();
  const agent = new Agent(project, "s1");
  await agent.writes("tidy.cjs", TIDY);
  const { decision, reason } = await hook(project, preToolUse(project, "node tidy.cjs"));
  assertEquals(decision, "deny");
  assertMatch(reason, /\[lost-work\].*notes\//s);

  const code = "import shutil, sys\nshutil.rmtree(sys.argv[1])\n";
  await agent.does(`cat > wipe.py <<'EOF'\n${code}EOF`, () => project.write({ "wipe.py": code }));
  assertMatch((await agent.tries("python3 wipe.py notes")).reason, /\[lost-work\]/);
  assertEquals((await agent.tries("python3 wipe.py dist")).reason, "");
  assertEquals((await agent.tries('python3 wipe.py "$OUT"')).reason, "");
  assertEquals((await new Agent(project).tries("node tidy.cjs")).reason, "", "another session did not write it");
});
