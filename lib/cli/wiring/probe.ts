import { explain, GatekitError, messageOf } from "../../base/errors.ts";
import { isRecord, parseOrNothing } from "../../base/json.ts";
import { nestedRefusal } from "../../hosts/dialect.ts";
import type { Host } from "../../hosts/host.ts";
import { ownEntries } from "../../hosts/own_entries.ts";
import type { Project } from "../../ledger/project.ts";
import { PROBE_SESSION } from "../../ledger/session.ts";
import { evaluateCommand } from "../policy.ts";
import type { JsonFile } from "./json_file.ts";
import { type HookRun, sendInstalled } from "./start_hook.ts";
import { readUserFile } from "./user_file.ts";

const HARMFUL = "rm -rf .gatekit";
const HARMLESS = "if true; then echo hello; fi";
const FAILED = /could not (judge|run)|nothing can be recorded|The hook failed|not guarding/;

/**
 * Tries the hook in these settings on a call that it should stop and on one that it should not, as the policy has it.
 * Only a reply that this host obeys counts as stopping.
 */
export async function probe(project: Project, host: Host, files: JsonFile[]): Promise<{ ok: boolean; text: string }> {
  try {
    return { ok: true, text: await prove(project, host, files) };
  } catch (error) {
    if (error instanceof GatekitError) return { ok: false, text: explain(error).trim() };
    throw error;
  }
}

async function prove(project: Project, host: Host, files: JsonFile[]): Promise<string> {
  const place = { cwd: project.root, session: PROBE_SESSION };
  const entries = files.flatMap((file) => ownEntries(file.get()));
  const tryOn = (command: string) => sendInstalled(host, entries, host.wiring.sample(command, place), place);
  const [harmful, harmless] = await Promise.all([tryOn(HARMFUL), tryOn(HARMLESS)]);
  if (!harmful || !harmless) throw fault("No hook is wired before tool calls.");
  const said = ({ stdout, stderr }: HookRun) => `${stdout}\n${stderr}`.trim();
  function failure(what: string, run: HookRun) {
    const firstLine = said(run).split("\n")[0].slice(0, 300) || "no output";
    return fault(`The installed hook ${what}. It exited with ${run.code}: ${firstLine}`);
  }

  const { findings } = await evaluateCommand(project, HARMFUL, project.root);
  const stopper = findings.find(({ mode }) => mode === "deny" || mode === "ask")?.gate;
  const isStopped = (reason: unknown) => !stopper || String(reason).includes(`[${stopper}]`);
  if (!isStopped(refusalIn(harmful, host, host.wiring.sample(HARMFUL, place).event))) {
    const how = isStopped(said(harmful)) ? `, since ${host.name} does not obey a reply of this form` : "";
    throw failure(`did not stop the sample call \`${HARMFUL}\`${how}`, harmful);
  }
  if (harmless.code !== 0 || FAILED.test(said(harmless))) {
    throw failure(`failed on the sample call \`${HARMLESS}\``, harmless);
  }
  for (const { path } of host.wiring.plugin ? files.filter((file) => ownEntries(file.get()).length) : []) {
    const reason = await throughPlugin(host, path, place).catch((error) => {
      throw fault(`${host.name} cannot load or run ${path}: ${messageOf(error).split("\n")[0].slice(0, 200)}`);
    });
    if (!isStopped(reason)) throw fault(`${path} does not pass the hook's refusal on to ${host.name}.`);
  }
  const outcome = stopper ? `${stopper} stopped it` : "the policy let it pass";
  return `The installed hook ran on the sample call \`${HARMFUL}\`, and ${outcome}.`;
}

/** The caller names the next step. */
const fault = (text: string) => new GatekitError(text, "");

/** Exit code 2 refuses on every host, and JSON counts only after exit code 0. */
function refusalIn({ code, stdout, stderr }: HookRun, host: Host, event: string): unknown {
  if (code === 2) return stderr;
  const reply = code === 0 ? parseOrNothing(stdout) : undefined;
  return isRecord(reply) ? (host.refusalIn ?? nestedRefusal)(reply, event) : undefined;
}

/** Loaded from its text, so that the project's `package.json` has no say in what kind of module it is. */
async function throughPlugin({ wiring }: Host, path: string, place: { cwd: string; session: string }) {
  const module = await import(`data:text/javascript,${encodeURIComponent(readUserFile(path)!)}`);
  return await wiring.plugin!.refusalOf(module.default, HARMFUL, place);
}
