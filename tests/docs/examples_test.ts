import { builtinGates } from "../../mod.ts";
import { tryExample } from "../../lib/cli/commands/rule_examples.ts";
import { readCriteria } from "../../lib/contract/criteria.ts";
import { loadGates } from "../../lib/engine/context.ts";
import { compilePolicy } from "../../lib/policy/compile.ts";
import { parseOptions } from "../../lib/shell/options.ts";
import { projectOf } from "../support/agent.ts";
import { assert, assertEquals } from "../support/assert.ts";
import { CHECKOUT, repository } from "../support/sandbox.ts";
import { type Block, BLOCKS, filesIn, isSession, isSlow, read } from "./pages.ts";
import { runSession, workedInProject } from "./session.ts";

const covered = new Set(BLOCKS.filter(({ language }) => language === "text"));

/** Tests the blocks that `selects` picks, and counts them as covered. */
function testBlocks(name: string, selects: (block: Block) => boolean, test: (blocks: Block[]) => unknown) {
  const blocks = BLOCKS.filter(selects);
  for (const block of blocks) covered.add(block);
  Deno.test(name, async () => {
    assert(blocks.length, "The manual has no such block.");
    await test(blocks);
  });
}

const at = (page: string, language: string) => (block: Block) => block.page === page && block.language === language;

testBlocks("each policy compiles, and its catches and spares hold", (b) => b.language === "jsonc", async (blocks) => {
  using sandbox = repository({ "README.md": "", "policies/team.jsonc": "{}" });
  const gates = await loadGates(builtinGates);
  const files = filesIn("docs/examples").filter((file) => file.endsWith(".jsonc"));
  for (const { place, text } of [...blocks, ...files.map((place) => ({ place, text: read(place) }))]) {
    const compiled = await compilePolicy(sandbox.write({ "gatekit.jsonc": text }).root, gates).catch((cause) => {
      throw new Error(`${place} does not compile`, { cause });
    });
    for (const rule of compiled.policy.rules) {
      const { catches = [], spares = [] } = rule;
      for (const example of [...catches, ...spares]) {
        const cause = await tryExample(rule, example, compiled, projectOf(sandbox));
        assertEquals(cause !== undefined, catches.includes(example), `${place}: ${JSON.stringify(example.call)}`);
      }
    }
  }
});

testBlocks("each gatekit command ends as its page says", (b) => isSession(b) && !isSlow(b), async (blocks) => {
  using sandbox = await workedInProject();
  for (const block of blocks) await runSession(sandbox, block);
});

testBlocks(
  "each TypeScript example runs",
  (b) => b.language === "ts",
  async (blocks) => {
    using sandbox = repository();
    for (const { place, text } of blocks) {
      const words = ["deno", "run", "-A", "--config", `${CHECKOUT}/deno.json`, "--frozen", "example.ts"];
      const { code, stderr } = await sandbox.write({ "example.ts": text }).run(words);
      assertEquals(code, 0, `${place}\n${stderr}`);
    }
  },
);

testBlocks("the sample handler records its writes", at("docs/effects.md", "ts ignore"), ([block, ...others]) => {
  assertEquals(others, []);
  const { stamp } = new Function("parseOptions", `return { ${block.text} };`)(parseOptions);
  const written = (line: string) => {
    const targets: string[] = [];
    stamp({ args: line.split(" ").map((text) => ({ text, known: true })), write: ({ text }) => targets.push(text) });
    return targets;
  };
  assertEquals(["a b", "-o out a", "-n a"].map(written), [["a", "b"], ["out"], []]);
});

testBlocks("the sample plan has a criterion to run and one to sign off", at("docs/evidence.md", "md"), (blocks) => {
  const commands = blocks.flatMap(({ text }) => readCriteria(text, "plan.md")).map(({ run }) => run);
  assertEquals(commands, ["deno test tests/coupon_test.ts", undefined]);
});

Deno.test("every fenced block is output, or is run here or in tests/e2e/manual_test.ts", () => {
  const left = BLOCKS.filter((block) => !covered.has(block) && block.language !== "sh");
  assertEquals(left.map(({ place }) => place), []);
});
