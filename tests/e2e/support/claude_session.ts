// Runs inside the network namespace: serves the model, runs one program against it and writes what the model heard.
import { serveAnthropicModel } from "./anthropic_model.ts";

const [jobFile] = Deno.args;
const { script, words, heardFile } = JSON.parse(Deno.readTextFileSync(jobFile));
await using model = serveAnthropicModel(script);
const { code } = await new Deno.Command(words[0], {
  args: words.slice(1),
  env: { ANTHROPIC_BASE_URL: model.url },
  signal: AbortSignal.timeout(120_000),
}).spawn().status;
Deno.writeTextFileSync(heardFile, JSON.stringify(model.heard));
Deno.exitCode = code;
