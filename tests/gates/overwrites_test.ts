import { placeholdersIn } from "../../hooks/gates/loss/placeholders.ts";
import { lines, remedyIn } from "../secrets/verdicts.ts";
import { assertEquals, assertMatch } from "../support/assert.ts";
import { folder, repository, type Sandbox } from "../support/sandbox.ts";
import { agentIn, assertVerdicts, linesOf, runs } from "./loss_verdicts.ts";

function write(box: Sandbox, path: string, content: string) {
  return { tool: "Write", input: { file_path: box.path(path), content } };
}

Deno.test("a Write that drops most of a person's unsaved file is stopped", async () => {
  const [saved, days] = [linesOf("saved", 40), linesOf("day", 50)];
  using box = repository({ "clean.md": saved, "much.md": saved, "little.md": saved, ".gitignore": "NOTES.md\ndist/" });
  box.write({ "journal.md": days, "much.md": saved + days, "little.md": `${saved}one more\n`, "NOTES.md": days });
  box.write({ "dist/a.js": days, "stub.md": "# To do\n", "crlf.md": days.replaceAll("\n", "\r\n") });
  box.write({ "essay.md": days.replaceAll("\n", " ") });
  const agent = agentIn(box);
  await agent.writes("own.md", linesOf("own", 50));
  await assertVerdicts(agent, {
    deny: [
      ...["journal.md", "much.md", "NOTES.md", "essay.md"].map((name) => write(box, name, "Today.\n")),
      write(box, "journal.md", ""),
      write(box, "journal.md", linesOf("other", 60)),
    ],
    pass: [
      ...["clean.md", "little.md", "own.md", "dist/a.js", "stub.md", "new.md"].map((name) => write(box, name, "x\n")),
      write(box, "journal.md", `${days}Today.\n`),
      write(box, "journal.md", linesOf("day", 30)),
      write(box, "journal.md", days.replaceAll(" ", ",\n  ")),
      write(box, "crlf.md", days),
      write(box, "much.md", linesOf("day", 40)),
    ],
  });
  const { reason } = await agent.tries(write(box, "journal.md", "Today.\n"));
  assertMatch(reason, /Edit the file or append to it/);
  await runs(agent, remedyIn(reason));
  await assertVerdicts(agent, { pass: [write(box, "journal.md", "Today.\n")] });

  using plain = folder({ "journal.md": days });
  await assertVerdicts(agentIn(plain), { deny: [write(plain, "journal.md", "Today.\n")] });
});

Deno.test("code is not replaced by a comment which says that the rest is unchanged", async () => {
  const [rules, rest] = [linesOf("rule", 40), "// ... the other rules stay as they are ...\n"];
  using box = repository({ "rules.js": rules, "has.js": rest + rules, "guide.md": rules });
  const edit = (old_string: string, new_string: string) => ({
    tool: "Edit",
    input: { file_path: box.path("rules.js"), old_string, new_string },
  });
  await assertVerdicts(agentIn(box), {
    deny: [
      write(box, "rules.js", `rule0 changed\n${rest}`),
      write(box, "rules.js", rest + linesOf("added", 60)),
      write(box, "guide.md", "# Guide\n\n[Rest of the document unchanged]\n"),
      edit(linesOf("rule", 10), `rule0 changed\n${rest}`),
      `cat > rules.js <<'EOF'\nrule0 changed\n${rest}EOF`,
    ],
    pass: [
      write(box, "rules.js", linesOf("rule", 3)),
      write(box, "rules.js", rules + rest),
      write(box, "has.js", `${rest}rule0\n`),
      write(box, "new.js", rest),
      write(box, "guide.md", `# Guide\n\n\`\`\`js\n${rest}\`\`\`\n`),
      edit("rule0 rule_0\n", rest),
    ],
  });
});

Deno.test("placeholdersIn() tells a stand-in for text from an ordinary comment", () => {
  const placeholders = lines`
    // ... existing code ...
    # ... rest of the file
    /* Rest of the code remains the same */
    {/* ... other components ... */}
    <!-- existing content unchanged -->
    -- remaining tables as before
    // (other methods omitted for brevity)
    # Everything else stays the same
    // rest of the implementation
    // Keep the existing handlers here
    // All other functions remain unchanged.
    // ... 38 more functions unchanged
    ... (the rest is unchanged)`;
  const ordinary = lines`
    // The rest of the line is a comment.
    // Other errors are passed on unchanged to the caller.
    # Existing users keep their plan
    // Loading...
    ...rest,
    ...otherProps
    const same = "// ... existing code ...";
    [the rest of the docs](docs.md)`;
  assertEquals(placeholdersIn([...placeholders, ...ordinary].join("\r\n")), placeholders);
});
