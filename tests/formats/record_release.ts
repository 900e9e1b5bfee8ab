// Sets a project up with a release, uses it, and stores what that left. A recording is made once and never edited.
// deno run -A tests/formats/record_release.ts CHECKOUT_OF_THE_RELEASE
import { dirname } from "../../lib/base/path.ts";
import { Terminal } from "../e2e/support/terminal.ts";
import { filesBeneath } from "../faults/stored_files.ts";
import { machinePaths, projectBeforeInit, RECORDING, type Recording, WiredSession } from "./released_project.ts";

const release = Deno.realPathSync(Deno.args[0]);
const CLI = ["deno", "run", "-A", "--quiet", "--config", `${release}/deno.json`, `${release}/lib/cli/main.ts`];
using sandbox = projectBeforeInit();
const contents = () =>
  new Map(
    filesBeneath(sandbox.home).filter((name) => !name.startsWith("tmux-")).map((
      name,
    ) => [name, Deno.readFileSync(`${sandbox.home}/${name}`)]),
  );
const before = contents();

async function gatekit(words: string) {
  const { code, stdout, stderr } = await sandbox.run([...CLI, ...words.split(" ")]);
  if (code !== 0) throw new Error(`${words}: ${stdout}${stderr}`);
}

async function approve(...words: string[]) {
  await using terminal = await Terminal.open(sandbox, [...CLI, "approve", ...words]);
  await terminal.shows(/Approve\?/);
  await terminal.press("y", "Enter");
  await terminal.shows(/Approved\.[^]*exit: 0/);
}

await gatekit("init --host claude --strict --git");
await gatekit("init --host codex --host copilot --host cursor");
await gatekit("init --host gemini --shared");
await gatekit("init --host kiro --user");
sandbox.write({ "gatekit.jsonc": sandbox.read("gatekit.jsonc").replace("Use Temporal", "Use Temporal instead") });
await approve();
await approve("plan.md");
await approve("pause", "no-pnpm", "2h");

const session = new WiredSession(sandbox, "before-upgrade");
const bash = (command: string, effect?: () => unknown) => session.does("Bash", { command }, effect);
await session.send("SessionStart", { source: "startup" });
await session.send("UserPromptSubmit", { prompt: "Add the tax." });
await approve(/approve (\w{8})/.exec((await session.tries("Bash", { command: "yarn install" })).reason)![1]);
await bash("sh smoke.sh");
await bash("sh fetch.sh");
sandbox.write({ "ideas.md": "Keep this.\n" });
await bash("sed -i s/Keep/Drop/ ideas.md", () => sandbox.write({ "ideas.md": "Drop this.\n" }));
await session.writes("scratch.js", "console.log(1);\n");
await session.writes("src/cart.js", "export const total = 2;\n");
await gatekit("verify");
await gatekit("verify plan.md");

const recording: Recording = { time: Date.now(), files: {} };
for (const [name, bytes] of contents()) {
  if (String(before.get(name)) === String(bytes) || /\.git\/(index|objects)|schema\.json$/.test(name)) continue;
  const executable = Deno.statSync(`${sandbox.home}/${name}`).mode! & 0o100 ? true : undefined;
  const text = Object.entries(machinePaths(sandbox, release))
    .reduce((text, [placeholder, path]) => text.replaceAll(path, placeholder), new TextDecoder().decode(bytes));
  recording.files[name] = name.includes("/undo/content/") ? { base64: bytes.toBase64() } : { text, executable };
}
Deno.mkdirSync(dirname(RECORDING), { recursive: true });
Deno.writeTextFileSync(RECORDING, `${JSON.stringify(recording, null, 1)}\n`);
