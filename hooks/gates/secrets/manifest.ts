import { lstat, readSmallText } from "../../../lib/base/files.ts";
import { basename } from "../../../lib/base/path.ts";
import type { EventContext, LazyGate } from "../../../lib/engine/gate.ts";
import { AFTER_CALL, anyAction, manifest, type Trigger } from "../../../lib/engine/manifest.ts";
import { envFiles, hasSecretShape, mayHoldSecret, restoresFiles, stringsIn } from "../../../lib/secrets/screen.ts";
import type { Action } from "../../../lib/shell/action.ts";

const NAME_HINT =
  /env|secret|credential|token|passw|key|auth|\.(?:pem|p8|p12|pfx|jks|ppk|tfvars|tfstate)|\/\.[^/.][^/]*$|\/\.(?:ssh|aws|config|docker|kube|azure|m2|gradle|gnupg|composer|bundle)\/|shadow$/i;
const PRINTER_HINT =
  /token|secret|credential|passw|key|auth|decrypt|config|dotenv|\b(?:vault|op|pass|sops|bw|gopass)\b/i;

function mayPrintCredential({ argv }: Action): boolean {
  return PRINTER_HINT.test(argv.slice(0, 8).join(" "));
}

async function mayReveal(context: EventContext): Promise<boolean> {
  const { group, files, input } = context.event.tool!;
  if (group === "write" && !files.length) return mayHoldSecret(stringsIn(input).join("\n"), context);
  for (const action of await context.actions()) {
    if (action.shownVariables?.some((name) => name === "*" || /secret|token|pass|pwd|key|auth|cred|_/i.test(name))) {
      return true;
    }
    if (action.shown && mayPrintCredential(action)) return true;
    if (/^(?:gh|glab|aws|gsutil|gcloud|rclone)$/.test(action.program)) return true;
    if (action.opaque && action.argv.some((word) => NAME_HINT.test(`/${word}`))) return true;
    const isMessage = action.git && /^(?:commit|tag|notes)$/.test(action.git.name);
    if (isMessage && mayHoldSecret([...action.argv, action.stdin].join("\n"), context)) return true;
    if (action.git?.name === "diff" && hasUnignoredEnvFile(context)) return true;
    for (const { path, shown, uploaded, search } of action.reads) {
      if (uploaded || (shown ? NAME_HINT.test(path) : /[/.]env\b[^/]*$/.test(path))) return true;
      if (!shown) continue;
      context.deadline();
      if (search && lstat(path)?.isDirectory) {
        if ((await import("./folders.ts")).secretFilesIn(path, context).next().done) continue;
        return true;
      }
      const text = readSmallText(path);
      if (text === undefined ? search || action.argv.length : mayHoldSureSecret(text, context)) return true;
    }
  }
  return false;
}

/** Most files have nothing that looks generated, and for those the env files are not read. */
function mayHoldSureSecret(text: string, context: EventContext): boolean {
  return /[A-Z\d]{12}|\d[A-Za-z]{1,9}\d[A-Za-z]/.test(text) ? mayHoldSecret(text, context) : hasSecretShape(text);
}

function hasUnignoredEnvFile(context: EventContext): boolean {
  return envFiles(context).length > 0 && !readSmallText(`${context.tree().root}/.gitignore`)?.includes(".env");
}

async function mayWriteSecret(context: EventContext): Promise<boolean> {
  const { tool } = context.event;
  if (tool!.group !== "read" && mayHoldSecret(stringsIn(tool!.input).join("\n"), context)) return true;
  return (await context.actions()).some((action) =>
    !restoresFiles(action) &&
    action.writes.some(({ path, text, draft, from, kind }) =>
      kind !== "touch" && (from || draft || NAME_HINT.test(`/${basename(path)}`) || text?.includes("[redacted]") ||
        (text === undefined ? action.argv.length : mayHoldSecret(text, context)))
    )
  );
}

const mayStage: Trigger = anyAction(({ git }) => git && ["add", "commit", "update-index"].includes(git.name));

function mayShowSecret(context: EventContext): boolean {
  const { tool, result } = context.event;
  // A writing tool's output repeats the file for the host's display, not for the model.
  if (tool?.group === "write" && tool.files.length) return false;
  return mayHoldSecret(stringsIn(result?.output).join("\n"), context);
}

/** The gates that keep secrets in. */
export const secretGates: LazyGate[] = manifest({
  "secret-read": { on: "PreToolUse", mode: "deny", when: mayReveal, load: () => import("./secret_read.ts") },
  "secret-write": { on: "PreToolUse", mode: "deny", when: mayWriteSecret, load: () => import("./secret_write.ts") },
  "secret-commit": { on: "PreToolUse", mode: "deny", when: mayStage, load: () => import("./secret_commit.ts") },
  "secret-output": { on: AFTER_CALL, mode: "warn", when: mayShowSecret, load: () => import("./secret_output.ts") },
});
