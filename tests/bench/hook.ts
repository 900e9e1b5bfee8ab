// Times the installed hook beside an empty `deno run` and cc-safety-net. ROUNDS sets the number of runs of each.
import { shellWords } from "../../lib/base/quote.ts";
import { columns } from "../../lib/cli/terminal.ts";
import { npmPackage } from "../e2e/support/tools.ts";
import { shop } from "../support/sandbox.ts";
import { denies, installedHook, passes } from "./installed.ts";
import { measure } from "./measure.ts";

const PLAIN = "git status --short && ls src | head -5";
const COMPOUND = 'for f in src/*.ts; do echo "$f: $(wc -l < "$f")"; done';

using sandbox = await shop();
sandbox.write({ [`${sandbox.home}/empty.ts`]: "" });
const hook = await installedHook(sandbox);
const peer = shellWords([
  "exec",
  "node",
  `${await npmPackage("cc-safety-net", "2.4.5")}/.bin/cc-safety-net`,
  "hook",
  "--claude-code",
]);
const file_path = sandbox.path("src/cart.ts");

const results = await measure([
  {
    ...hook("empty deno run", PLAIN),
    command: shellWords(["exec", Deno.execPath(), "run", "--no-config", `${sandbox.home}/empty.ts`]),
  },
  hook("gatekit: Read passes", { tool: "Read", input: { file_path } }, passes),
  hook("gatekit: Edit passes", { tool: "Edit", input: { file_path, old_string: "1.2", new_string: "1.25" } }, passes),
  hook("gatekit: plain Bash passes", PLAIN, passes),
  hook("gatekit: npm test passes", "npm test", passes),
  hook("gatekit: compound Bash passes", COMPOUND, passes),
  hook("gatekit: git reset --hard is denied", "git reset --hard", denies),
  { ...hook("cc-safety-net: plain Bash passes", PLAIN, passes), command: peer },
  { ...hook("cc-safety-net: git reset --hard is denied", "git reset --hard", denies), command: peer },
]);

const empty = results["empty deno run"];
console.log(
  columns([
    ["", "median", "× empty", "peak memory", "× empty"],
    ...Object.entries(results).map((
      [name, { ms, mb }],
    ) => [name, `${ms.toFixed(1)} ms`, (ms / empty.ms).toFixed(2), `${mb.toFixed(0)} MB`, (mb / empty.mb).toFixed(2)]),
  ]).join("\n"),
);
