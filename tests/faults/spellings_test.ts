import { builtinGates } from "../../hooks/catalog.ts";
import { loadGates } from "../../lib/engine/context.ts";
import { processEvent } from "../../lib/engine/process_event.ts";
import { claude } from "../../lib/hosts/claude.ts";
import { openProject } from "../../lib/ledger/project.ts";
import { compilePolicy } from "../../lib/policy/compile.ts";
import { type Call, toolFields } from "../support/agent.ts";
import { assertEquals } from "../support/assert.ts";

const ROOT = "D:\\code\\shop";
const POLICY = JSON.stringify({ rules: [{ id: "generated", writes: "src/caf\u00e9/api.ts", message: "Generated." }] });
const compiled = await compilePolicy("D:/code/shop", await loadGates(builtinGates), { read: () => POLICY });

async function objectors(call: Call, cwd = ROOT) {
  const source = { name: "PreToolUse", hostName: "PreToolUse", cwd: "D:/code/shop" } as const;
  const { findings } = await processEvent((await claude.decode({ cwd, ...toolFields(call) }, source))!, {
    project: openProject(ROOT, { home: "C:\\Users\\ann", readOnly: true }),
    gates: builtinGates,
    can: claude.can,
    inForce: { ...compiled, approved: true, since: "", replacedOn: [], file: "current", notices: [] },
  });
  return findings.map(({ gate }) => gate);
}

/** The ways in which Windows lets one name a file of the project. */
function spellingsOf(name: string) {
  const back = name.replaceAll("/", "\\");
  const relative = [name, back, name.toUpperCase(), name.normalize("NFD"), `x\\..\\${back}`, `D:${back}`];
  const suffixed = [".", " ", ". .", "::$DATA", "::$data"].map((suffix) => name + suffix);
  const inFolder = [".", "::$INDEX_ALLOCATION", ":$I30:$INDEX_ALLOCATION"].map((end) =>
    name.replace("/", () => `${end}/`)
  );
  const starts = ["D:\\", "d:/", "\\\\?\\D:\\", "\\\\.\\d:\\", "/d/", "/cygdrive/d/", "\\", "\\\\localhost\\D$\\"];
  return [...relative, ...suffixed, ...inFolder, ...starts.map((start) => `${start}Code\\shop\\${back}`)];
}

const writes = (file_path: string, content = "x") => ({ tool: "Write", input: { file_path, content } });
const CASES: [gate: string, name: string, calls: (path: string) => Call[]][] = [
  ["generated", "src/caf\u00e9/api.ts", (path) => [writes(path), `echo x >'${path}'`]],
  ["self-protection", ".gatekit/policy.json", (path) => [
    writes(path),
    `echo x >'${path}'`,
    { tool: "PowerShell", input: { command: `Set-Content -LiteralPath '${path}' x` } },
  ]],
  ["self-protection", ".claude/settings.json", (path) => [writes(path, '{"disableAllHooks":true}')]],
];

Deno.test("on Windows no spelling of a path slips past a rule or self-protection", async () => {
  const missed = [];
  for (const [gate, name, calls] of CASES) {
    for (const call of spellingsOf(name).flatMap(calls)) if (!(await objectors(call)).includes(gate)) missed.push(call);
    for (const cwd of ["d:/CODE/shop/", "\\\\?\\D:\\code\\shop", "/d/code/shop"]) {
      if (!(await objectors(calls(name)[0], cwd)).includes(gate)) missed.push(`${name} in ${cwd}`);
    }
    assertEquals(await objectors(calls(`other${name}.txt`)[0]), []);
  }
  assertEquals(missed.map((call) => JSON.stringify(call)), []);
});
