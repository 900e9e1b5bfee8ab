import type { FileChange } from "../../../lib/base/change.ts";
import { relativeTo } from "../../../lib/base/path.ts";
import { type Change, type GateBody, gateBody, type GateContext, type Outcome } from "../../../lib/engine/gate.ts";
import type { OpenFindings } from "../../../lib/engine/open_findings.ts";
import { conceal, REDACTED } from "../../../lib/ledger/redact.ts";
import { GOES_AHEAD } from "../../../lib/schema/mode.ts";
import { secretsInFile, secretsInText } from "../../../lib/secrets/files.ts";
import { EXCEPT } from "./options.ts";
import { stringsIn } from "../../../lib/base/json.ts";
import type { Action } from "../../../lib/shell/action.ts";
import { hasMark } from "../../../lib/secrets/screen.ts";
import { adviceOn, isGuarded, marksAddedBy, secretsObserved } from "./observed.ts";
import { secretsOf } from "./written.ts";
import { predictionOf } from "../../../lib/simulate/changes.ts";
import type { WrittenFile } from "../../../lib/simulate/file_states.ts";

type Context = GateContext<{ except: string[] }>;

/** Stops a secret from being added to a file that git tracks, or would track. One that a program adds holds the stop. */
export const gate: GateBody = gateBody({
  description: "Secrets are not written into files that git tracks or would track.",
  why: "An agent pastes a working key into a source file to make a test pass.",
  turnOff: "Hardly ever. Use `except`, or mark a made-up secret's line.",
  options: EXCEPT,
  catches: ["cp .env config.txt", "grep API_KEY .env >> README.md", "gh auth token > token.txt"],
  spares: ["echo DEBUG=1 >> .env", "sed 's/=.*/=/' .env > .env.example", "cp .env /tmp/env-backup"],
  async *check(context) {
    const { result, stop } = context.event, memory = (context.state ?? {}) as OpenFindings;
    if (!result && !stop) return yield* beforeCall(context, memory);
    // At a commit, `secret-commit` judges what is really taken.
    const { afterChanges, stillOpen } = await import("../../../lib/engine/open_findings.ts");
    const judge = (changes: FileChange[]) => secretsObserved(changes, context);
    const { findings, state } = await (stop ? stillOpen : afterChanges)(context, memory, judge);
    yield* findings;
    if (result) yield* marksObserved(context);
    if (state) yield { state: state.open || state.judged ? state : null };
  },
});

async function* beforeCall(context: Context, memory: OpenFindings): AsyncGenerator<Outcome> {
  const { tool, cwd } = context.event, objections: { rule: string; path: string }[] = [];
  // The ledger must not repeat a secret that the call spells out, even one that no pattern knows.
  for (const { value } of secretsInText(stringsIn(tool!.input).join("\n"), context)) conceal(value);
  for (const written of predictionOf(await context.actions(), context.deadline).written) {
    const { action, write } = written, file = relativeTo(cwd, write.path);
    if (restoresFiles(action) || write.kind === "touch") continue;
    if (await masksASecret(written, context)) {
      yield {
        cause: `This would write the mask "${REDACTED}" over a real secret in ${file}.`,
        next: "Edit only the lines that you mean to change.",
        curable: true,
      };
    }
    const { added, marked } = await secretsOf(written, context);
    if (!(added || marked) || !await isGuarded(write.path, context)) continue;
    if (marked) yield { ...markShown(marked), only: GOES_AHEAD };
    if (!added) continue;
    objections.push({ rule: context.id, path: write.path });
    yield {
      cause: `This would write ${added} into ${file}, which git does not ignore.`,
      next: adviceOn(write.path, file),
      curable: true,
    };
  }
  if (!objections.length) return;
  const { withJudged } = await import("../../../lib/engine/open_findings.ts");
  yield { state: { ...memory, judged: withJudged(memory, context, objections) }, only: GOES_AHEAD };
}

/** Marks that a program has written, which nobody was shown before the call. */
async function* marksObserved(context: Context): AsyncGenerator<Outcome> {
  const { files, command = "" } = context.event.tool!;
  for (const change of files.length ? [] : await context.observed()) {
    const marked = change.predicted && hasMark(command) ? undefined : await marksAddedBy(change, context);
    if (!marked || !await isGuarded(change.path, context)) continue;
    const { cameFromHistory } = await import("../../../lib/engine/from_history.ts");
    if (!await cameFromHistory(change, context)) yield markShown(marked.notice);
  }
}

function markShown(notice: string): Change {
  return { notice, fact: { kind: "secret-marked", summary: notice } };
}

/** Whether an action writes only what git holds already. */
function restoresFiles({ git }: Action): boolean {
  return !!git && /^(?:reset|restore|checkout|switch|stash|merge|rebase|pull|revert|cherry-pick)$/.test(git.name);
}

/** An agent that read a masked file may write it back whole. */
async function masksASecret({ write, original }: WrittenFile, context: Context): Promise<boolean> {
  const { path, kind, text } = write;
  if (kind !== "replace" || !text?.includes(REDACTED)) return false;
  const old = await original?.text() ?? "", lines = new Set(text.split(/\r?\n/));
  return !old.includes(REDACTED) && secretsInFile(path, old, context).slice(0, 100).some(({ at, value }) => {
    const end = old.indexOf("\n", at + value.length);
    const line = old.slice(old.lastIndexOf("\n", at) + 1, at) + REDACTED +
      old.slice(at + value.length, end < 0 ? undefined : end);
    return lines.has(line.trimEnd());
  });
}
