// Runs inside the network namespace: serves the model, runs one host against it and writes what the model heard.
import { serveOtherModels } from "./other_models.ts";

const { script, words, env, prompt, files, heardFile } = JSON.parse(Deno.readTextFileSync(Deno.args[0]));
await using model = serveOtherModels(script);
const withUrl = (text: string) => text.replace("MODEL_URL", model.url);
for (const [name, text] of Object.entries<string>(files)) {
  const path = `${Deno.env.get("HOME")}/${name}`;
  Deno.mkdirSync(path.replace(/[^/]+$/, ""), { recursive: true });
  Deno.writeTextFileSync(path, withUrl(text));
}
const host = new Deno.Command(words[0], {
  args: words.slice(1).map(withUrl),
  env: Object.fromEntries(Object.entries<string>(env).map(([name, value]) => [name, withUrl(value)])),
  stdin: prompt ? "piped" : Deno.stdin.isTerminal() ? "inherit" : "null",
  signal: AbortSignal.timeout(240_000),
}).spawn();

if (prompt) {
  // A live session ends when its input does, which must not be before the script has.
  const input = host.stdin.getWriter();
  await input.write(new TextEncoder().encode(`${prompt}\n`));
  let isOver = false;
  host.status.then(() => isOver = true);
  while (!isOver && model.heard.length < script.turns.length) await new Promise((resume) => setTimeout(resume, 200));
  await input.close();
}
Deno.exitCode = (await host.status).code;
Deno.writeTextFileSync(heardFile, JSON.stringify(model.heard));
