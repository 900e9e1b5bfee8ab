// Runs an agent until the policy's checks pass: deno run -A until_verified.ts "TASK" claude -p
import { verify } from "@gatekit/gatekit";

const MAX_ROUNDS = 5;
const [task, agent, ...args] = Deno.args;

let prompt = task;
for (let round = 1; round <= MAX_ROUNDS; round++) {
  await new Deno.Command(agent, { args: [...args, prompt], stdin: "null" }).spawn().status;
  const results = await verify();
  if (!results.length) throw new Error("gatekit.jsonc has no checks, so nothing can be verified.");
  const failed = results.filter(({ passed }) => !passed);
  if (!failed.length) {
    console.log(`Verified after round ${round}.`);
    Deno.exit(0);
  }
  prompt = [task, ...failed.map(({ check, reason, output }) => `Check "${check}": ${reason}\n${output}`)].join("\n\n");
}
console.error(`Still not verified after ${MAX_ROUNDS} rounds.`);
Deno.exit(1);
