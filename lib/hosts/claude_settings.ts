import { GatekitError } from "../base/errors.ts";
import { isRecord } from "../base/json.ts";
import { parseJsonc } from "../base/jsonc.ts";
import type { SettingDifference, SettingsComparison } from "./host.ts";
import { claude } from "./claude.ts";
import { readTail } from "../base/tail.ts";
import { listed } from "../base/words.ts";

const MAX_SETTINGS_BYTES = 2 ** 22;

/** What the policy leaves out or empty is not compared. */
export const differences: SettingsComparison = (project, wanted, running = {}) => {
  const { local, shared, user } = claude.wiring.files;
  const own = [`${project.root}/${local}`, `${project.root}/${shared}`];
  const layers = (project.home ? [...own, `${project.home}/${user}`] : own).map(readSettings);
  const permissions = layers.map(({ permissions }) => isRecord(permissions) ? permissions : {});
  const found: SettingDifference[] = [];
  const differs = (name: string, path: string[], actual: unknown, wanted: string) =>
    found.push({ path, wanted, text: `the ${name} is ${actual ?? "not set"}, not ${wanted}` });

  const model = running.model ?? layers.find(({ model }) => model)?.model;
  if (wanted.model && !isModel(String(model), wanted.model)) differs("model", ["model"], model, wanted.model);
  const mode = running.permissionMode ?? permissions.find(({ defaultMode }) => defaultMode)?.defaultMode;
  if (wanted.permissionMode && (mode ?? "default") !== wanted.permissionMode) {
    differs("permission mode", ["permissions", "defaultMode"], mode ?? "default", wanted.permissionMode);
  }
  for (const list of ["allow", "ask", "deny"] as const) {
    const present = permissions.flatMap((layer) => layer[list]);
    const missing = [...new Set(wanted[list])].filter((entry) => !present.includes(entry));
    if (!missing.length) continue;
    found.push({
      path: ["permissions", list],
      wanted: missing,
      text: `permissions.${list} lacks ${listed(missing, 5)}`,
    });
  }
  return found;
};

/** A session reports a full id, such as `claude-opus-5-6`, where a setting may give the alias `opus` or `opus[1m]`. */
function isModel(actual: string, wanted: string): boolean {
  const words = (name: string) => `-${name.toLowerCase().replace(/\[\w+\]$/, "").replace(/[^a-z\d]+/g, "-")}-`;
  if (wanted === "default") return true;
  return (wanted === "opusplan" ? [wanted, "opus", "sonnet"] : [wanted]).some((one) =>
    words(actual).includes(words(one))
  );
}

function readSettings(path: string): Record<string, unknown> {
  const { value = {}, errors: [error] } = parseJsonc(readTail(path, MAX_SETTINGS_BYTES)?.text ?? "");
  if (!error && isRecord(value)) return value;
  const why = error ? `line ${error.line} is not JSON (${error.message})` : "it does not hold a JSON object";
  throw new GatekitError(`Cannot compare ${path} with the policy: ${why}.`, "Correct the file.");
}
