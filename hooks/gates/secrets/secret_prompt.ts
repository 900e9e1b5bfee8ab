import { readSmallText } from "../../../lib/base/files.ts";
import { relativeTo, resolvePath } from "../../../lib/base/path.ts";
import { type GateBody, gateBody } from "../../../lib/engine/gate.ts";
import { sureSecrets } from "./exposure.ts";
import { EXCEPT, isExcepted } from "./options.ts";
import { describe } from "./wording.ts";

/** `@.env`, `@"my keys/.env"`, `@my\ keys/.env`, and VS Code's `#file:.env`. An address has a word before its `@`. */
const MENTION = /(?<![\w.@-])(?:@|#file:)(?:"([^"\n]{1,500})"|((?:\\ |[^\s"'`]){1,500}))/g;
const MAX_MENTIONS = 50;

/** Warns of a file with secrets that a prompt attaches. The host reads it with no tool call for a gate to stop. */
export const gate: GateBody = gateBody({
  description: "A prompt that attaches a file with secrets gets a warning.",
  why: "The host sends a file that is named with `@` to the model, and no tool call is made that a gate could stop.",
  turnOff: "If you attach such files on purpose.",
  options: EXCEPT,
  async *check(context) {
    const { event: { prompt = "", cwd }, project: { home }, mode } = context;
    const mentions = prompt.matchAll(MENTION).take(MAX_MENTIONS).map(([, quoted, bare]) => quoted ?? bare);
    const paths = mentions.map((mention) => {
      const name = mention.replaceAll("\\ ", " ").replace(/[.,;:!?)\]]+$/, "").replace(/[#:]L?\d+(?:-L?\d+)?$/, "");
      return resolvePath(cwd, home && name.startsWith("~/") ? home + name.slice(1) : name);
    });
    for (const path of new Set(paths)) {
      const secrets = sureSecrets(path, readSmallText(path) ?? "", context);
      if (!secrets.length || await isExcepted(path, context)) continue;
      const cause = `The prompt attaches ${relativeTo(cwd, path)}, which holds ${describe(secrets)}.`;
      if (mode !== "warn") yield { cause, next: "Name the file without the @, so that it is not attached." };
      else {
        yield { cause, next: "Do not repeat a secret or write it anywhere." };
        yield { notice: `${cause} The model is sent the file as it is. If a secret is real, consider replacing it.` };
      }
    }
  },
});
