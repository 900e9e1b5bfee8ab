import { basename, relativeTo } from "../../../lib/base/path.ts";
import { shellWords } from "../../../lib/base/quote.ts";
import { type Finding, type GateBody, gateBody, type GateContext } from "../../../lib/engine/gate.ts";
import { GOES_AHEAD } from "../../../lib/schema/mode.ts";
import { findSecrets } from "../../../lib/secrets/detect.ts";
import { type Exposure, exposures } from "./exposure.ts";
import { knownSecrets, settingsOf } from "../../../lib/secrets/files.ts";
import { hiddenReads, isTraced } from "./hidden_reads.ts";
import { isSecretFile } from "../../../lib/secrets/names.ts";
import { EXCEPT, isExcepted } from "./options.ts";
import { printsCredential, publishes, variablesIn } from "./commands.ts";
import { hidesSecrets, isInheritedSecret, shownSecretVariables } from "./environment.ts";
import { filtersAfter, showsOnlyKeys, showsOnlyStart } from "./filters.ts";
import { remoteSecrets } from "./remote.ts";
import { stringsIn } from "../../../lib/base/json.ts";
import { describe, lineSpans, listedWithAnd } from "./wording.ts";
import type { Action, Read } from "../../../lib/shell/action.ts";

type Context = GateContext<{ except: string[] }>;

const MAX_FINDINGS = 5;

/** Stops a call that would print a secret into the transcript, or upload one. */
export const gate: GateBody = gateBody({
  description: "Secrets are not printed into the transcript or uploaded.",
  why: "What an agent prints goes to the model's provider and stays in the transcript.",
  turnOff: "If the project has only throwaway secrets. For a few such files, use `except`.",
  options: EXCEPT,
  catches: [
    "cat .env",
    "grep -rn PAYMENTS_API_KEY= .",
    "gh auth token",
    "printenv | grep -i billing",
    "ssh web cat /srv/.env",
  ],
  spares: ["cat .env.example", "grep PORT .env", "cut -d= -f1 .env", "grep -rn TODO .", 'test -n "$BILLING_TOKEN"'],
  async *check(context) {
    const actions = await context.actions();
    const findings: Finding[] = [];
    for (const action of actions) {
      const reads = [...action.reads, ...await hiddenReads(action, context)];
      for (const read of reads.filter(({ shown, uploaded }) => shown || uploaded)) {
        for (const exposure of await exposures(action, read, context)) {
          if (!await isExcepted(exposure.path, context)) findings.push(aboutFile(exposure, read, context));
        }
      }
      findings.push(...await Array.fromAsync(aboutOutput(action, actions, context)));
      if (findings.length >= MAX_FINDINGS) break;
    }
    findings.push(...aboutMessages(actions, context));
    yield* findings;
    // When a person lets the call through, `secret-output` must not hide what they agreed to show.
    const { id } = context.event.tool!;
    if (findings.length && id && ["ask", "deny"].includes(context.mode)) {
      yield { state: id, only: GOES_AHEAD };
    }
  },
});

function aboutFile({ path, text, all, exposed, inFolder }: Exposure, read: Read, { event }: Context): Finding {
  const file = relativeTo(event.cwd, path), exclude = shellWords([`--exclude=${basename(path)}`]);
  const what = listedWithAnd(exposed.map(({ name, what }) => name ? `the value of ${name}` : what));
  if (read.uploaded) {
    return {
      cause: `This would send ${file}, which holds ${describe(exposed)}, to another machine.`,
      next: inFolder ? `Leave the file out, as with \`${exclude}\`.` : "Ask the user to transfer it themselves.",
      ...inFolder && { atMost: "ask", curable: true },
    };
  }
  const cause = `This would print ${what} from ${file} into the transcript.`;
  if (inFolder) {
    const next = `Leave the file out with \`${exclude}\`, or list only the files that match with \`-l\`.`;
    return { cause, next, curable: true };
  }
  const lines = lineSpans(text, all).map(([first, last]) => first === last ? `${first}` : `${first},${last}`);
  const rest = shellWords(["sed", [...new Set(lines)].map((span) => `${span}d`).join(";"), file]);
  const keys = isSecretFile(path) && !/PRIVATE KEY|\0/.test(text) ? settingsOf(text).map(({ name }) => name) : [];
  const safeKeys = keys.filter((key) => !all.some(({ value }) => value.includes(key) && key.length > 7));
  const isOnlySecret = isSecretFile(path) && !safeKeys.length;
  return {
    cause: safeKeys.length ? `${cause} Its keys are ${listedWithAnd(safeKeys, 60)}.` : cause,
    next: isOnlySecret || lines.length > 200
      ? "Give its path to the program that needs it, without printing it."
      : `\`${rest}\` prints its other lines, and a program can load the file without printing it.`,
  };
}

/** A commit message, an issue, or what an MCP tool writes to a service. */
function aboutMessages(actions: Action[], context: Context): Finding[] {
  const { name, group, input, files } = context.event.tool!;
  const texts = group === "write" && !files.length && !/secret|variable|env/i.test(name)
    ? stringsIn(input)
    : actions.filter(publishes).flatMap(({ argv, stdin = "" }) => [...argv, stdin]);
  const found = texts.length ? findSecrets(texts.join("\n"), { known: knownSecrets(context), sample: true }) : [];
  if (!found.length) return [];
  const cause = `This would put ${describe(found)} where others can read it.`;
  return [{ cause, next: "Name it without its value.", curable: true }];
}

async function* aboutOutput(action: Action, actions: Action[], context: Context): AsyncGenerator<Finding> {
  const filters = () => filtersAfter(action, actions);
  if (action.shownVariables?.includes("*") && !await hidesSecrets(filters(), context)) {
    yield {
      cause: "This would print environment variables, which can hold secrets, into the transcript.",
      next: 'List their names with `env | cut -d= -f1`, or test for one with `test -n "$NAME" && echo set`.',
    };
  }
  const secret = action.shownVariables ? await shownSecretVariables(action, filters(), context) : [];
  if (secret.length) {
    yield {
      cause: `This would print the value of ${listedWithAnd(secret)} into the transcript.`,
      next: `To see whether it is set, run \`test -n "$${secret[0]}" && echo set\`.`,
    };
  }
  const used = variablesIn(action).filter((name) => isInheritedSecret(name, context));
  if (used.length && isTraced(action, actions)) {
    yield {
      cause: `Tracing would print the value of ${listedWithAnd(used)} into the transcript.`,
      next: "Switch it off with `set +x` before that command.",
      curable: true,
    };
  }
  if (!action.shown) return;
  if (printsCredential(action) && !filters().some((one) => showsOnlyKeys(one) || showsOnlyStart(one))) {
    const command = shellWords(action.argv);
    yield {
      cause: `\`${command}\` would print a credential into the transcript.`,
      next: `Hand it to the program that needs it without printing it, as in \`VALUE=$(${command}) program\`.`,
    };
  }
  const remote = await remoteSecrets(action, context);
  if (remote.length) {
    yield {
      cause: `This would print ${listedWithAnd(remote)} into the transcript.`,
      next: "List the names of settings with `cut -d= -f1`, pick one that is no secret with `grep ^NAME=`, " +
        "or hand the secret to the program that needs it without printing it.",
    };
  }
}
