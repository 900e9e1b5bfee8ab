import { mapStrings } from "../../../lib/base/json.ts";
import { resolvePath } from "../../../lib/base/path.ts";
import { type GateBody, gateBody } from "../../../lib/engine/gate.ts";
import { REDACTED } from "../../../lib/ledger/redact.ts";
import type { Secret } from "../../../lib/secrets/detect.ts";
import { secretsInFile, secretsInText } from "../../../lib/secrets/files.ts";
import { markedIn } from "../../../lib/secrets/marks.ts";
import { EXCEPT, isExcepted } from "./options.ts";
import { describe } from "./wording.ts";

/** Masks the secrets that reach a tool's output anyway, where the host lets a hook replace it. */
export const gate: GateBody = gateBody({
  description: "Secrets in a tool's output are masked before the model sees them.",
  why: "A test run or a crash prints a secret that no gate could foresee.",
  turnOff: "If the agent has to work with the values, and they are throwaway ones.",
  options: EXCEPT,
  async *check(context) {
    const { name, tool, result, cwd } = context.event;
    if (tool!.id && context.stateOf("secret-read") === tool!.id) return;
    // A writing tool's output repeats the file for the host's display, not for the model.
    if (tool!.group === "write" && tool!.files.length) return;
    const [first, ...others] = tool!.files;
    const path = first?.kind === "read" && !others.length ? resolvePath(cwd, first.path) : undefined;
    if (path && await isExcepted(path, context)) return;

    const found: Secret[] = [];
    const output = mapStrings(result!.output, (text) => {
      context.deadline();
      const secrets = path ? secretsInFile(path, text, context) : unmarked(text, secretsInText(text, context));
      found.push(...secrets.slice(0, 100));
      return mask(text, secrets);
    }, isMedia);
    if (!found.length) return;
    const held = `The output of ${tool!.name} held ${describe(found)}`;
    yield { fact: { kind: "secret-in-output", summary: `${held}.` } };
    if (name === "PostToolUse") {
      yield {
        output,
        context: `${held}. "${REDACTED}" is only a mask: do not write it back, and do not repeat a secret.`,
      };
    } else {
      yield {
        context: `${held}. Do not repeat it or write it anywhere.`,
        notice: `${held}, and the output of a failed call cannot be masked. If it is real, consider replacing it.`,
      };
    }
  },
});

function unmarked(text: string, secrets: Secret[]): Secret[] {
  const marked = markedIn(text, secrets);
  return secrets.filter((secret) => !marked.has(secret));
}

/** Lines keep their numbers. */
function mask(text: string, secrets: Secret[]): string {
  let masked = "", done = 0;
  for (const { at, value } of secrets) {
    masked += text.slice(done, at) + value.replace(/[^\r\n]+/g, REDACTED);
    done = at + value.length;
  }
  return masked + text.slice(done);
}

/** Pictures and other encoded media are left whole. */
function isMedia({ isImage, type }: Record<string, unknown>): boolean {
  return isImage === true || /^(?:image|audio|pdf)$/.test(String(type));
}
