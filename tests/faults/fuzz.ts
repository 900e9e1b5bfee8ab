// A longer run of every seeded property test: `FUZZ_RUNS=20000 FUZZ_SEED=7 deno run -A tests/faults/fuzz.ts`.
import { CHECKOUT } from "../support/sandbox.ts";
import { filesBeneath } from "./stored_files.ts";

const runs = Number(Deno.env.get("FUZZ_RUNS") ?? 10_000);
const seed = Deno.env.get("FUZZ_SEED") ?? `${Math.floor(Math.random() * 2 ** 30)}`;
const SEEDED = /FUZZ_RUNS|fuzzing|script_cases\.ts|generate\.ts/;

console.log(`FUZZ_RUNS=${runs} FUZZ_SEED=${seed}`);
for (const name of filesBeneath(`${CHECKOUT}/tests`).filter((name) => name.endsWith("_test.ts"))) {
  if (!SEEDED.test(Deno.readTextFileSync(`${CHECKOUT}/tests/${name}`))) continue;
  // A run that starts git or bash takes far longer than one that parses a text.
  const cost = name.startsWith("git/") ? 500 : name.startsWith("e2e/") ? 10 : 1;
  const env = { FUZZ_RUNS: `${Math.ceil(runs / cost)}`, FUZZ_SEED: seed };
  const args = ["test", "-A", "--no-check", `tests/${name}`];
  const { success } = await new Deno.Command(Deno.execPath(), { args, cwd: CHECKOUT, env }).spawn().status;
  if (!success) Deno.exitCode = 1;
}
