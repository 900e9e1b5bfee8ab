// For hosts that have no command hooks, but load a module into their own process. The module holds the usual wiring
// as JSON, starts its commands with payloads in the common dialect, and gets each `Answer` back as it is.
import { isRecord } from "../base/json.ts";
import { jsonReply, TIMEOUT_SECONDS } from "./dialect.ts";
import type { Host, Wiring } from "./host.ts";

/** `send` gives an `Answer`. A hook that fails is reported once, and under `--strict` blocks the call. */
const SEND = `
  const { execFile } = await import("node:child_process");
  let hasWarned = false;

  function send(event, fields) {
    const [hook] = wiring.hooks[event];
    const [shell, ...args] = process.platform === "win32"
      ? ["powershell", "-NoProfile", "-Command", hook.powershell]
      : ["sh", "-c", hook.command];
    const options = { cwd: fields.cwd, timeout: ${TIMEOUT_SECONDS * 1000}, maxBuffer: Infinity, windowsHide: true };
    return new Promise((resolve, reject) => {
      const child = execFile(shell, args, options, (error, stdout, stderr) => {
        if (!error) resolve(stdout.trim() || "{}");
        else reject({ code: error.code, message: stderr.trim() || (error.killed ? "it timed out" : "code " + error.code) });
      });
      child.stdin.on("error", () => {}).end(JSON.stringify({ hook_event_name: event, ...fields }));
    }).then(JSON.parse).catch(({ code, message }) => {
      const text = "gatekit's hook failed: " + message.slice(0, 500) + "\\nRun gatekit's doctor.";
      if (hook.strict || (code === 2 && event === "PreToolUse")) return { block: { kind: "deny", reason: text } };
      const notice = hasWarned ? undefined : "gatekit is not guarding this session. " + text;
      hasWarned = true;
      return { notice };
    });
  }
`;

/** Formatters disagree on layout, so each statement asks them to leave it alone. */
const LEAVE_ALONE = "// biome-ignore format: written by gatekit\n// prettier-ignore";

/** The text that stands before and after the wiring in a host's plugin. */
export function pluginFrame({ name, wiring: { plugin } }: Host): [head: string, tail: string] {
  const head = [
    `// gatekit's plugin for ${name}. It starts gatekit's hook, which may write only to .gatekit/, and passes on its`,
    "// answer. `gatekit init` writes this file anew, and `gatekit uninstall` removes it.",
    "// deno-fmt-ignore-file dprint-ignore-file",
    "// deno-lint-ignore-file",
    "/* eslint-disable */",
    "",
    LEAVE_ALONE,
    "const wiring = ",
  ];
  return [
    head.join("\n"),
    `;\n\n${LEAVE_ALONE}\nexport default async function gatekit(host) {${SEND}${plugin!.body}}\n`,
  ];
}

/** Whether a host's settings at this path are a plugin's code, and not JSON. */
export function isPluginPath(path: string): boolean {
  return /\.js$/i.test(path);
}

/** Splits the text of a plugin, of any release, at its wiring. */
export function splitPlugin(text: string): [head: string, json: string, tail: string] | undefined {
  const parts = /^(\/\/ gatekit's plugin [^]*?\nconst wiring = )(\{[^]*?\n\})(;[^]*)$/.exec(text);
  return parts ? [parts[1], parts[2], parts[3]] : undefined;
}

/** The `entry` of such a host. */
export const pluginEntry: Wiring["entry"] = ({ posix, powershell }, { event, strict }) => ({
  command: posix,
  powershell,
  ...strict && event === "PreToolUse" && { strict },
});

/** Its `encode`. */
export const encodeForPlugin: Host["encode"] = (answer) => jsonReply({ ...answer });

/** Its `refusalIn`. */
export const refusalForPlugin: Host["refusalIn"] = ({ block }) => isRecord(block) ? block.reason : undefined;
