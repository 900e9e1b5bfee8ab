// Destructive acts whose target is not known. Each is reported, unless what is known of it shows it to be harmless.
import { lstat, namesIn } from "../../../lib/base/files.ts";
import type { Action } from "../../../lib/shell/action.ts";
import { Timeline } from "../../../lib/simulate/timeline.ts";
import { FileLosses } from "./file_loss.ts";
import { SurvivingCopies } from "./surviving_copies.ts";
import { placeOf } from "./places.ts";
import type { JudgedCall } from "./judged_call.ts";

const SCRATCH_VARIABLE = "(TMPDIR|TE?MP|RUNNER_TEMP|XDG_RUNTIME_DIR|XDG_CACHE_HOME)";
const TEMPORARY = new RegExp(String.raw`^\$(${SCRATCH_VARIABLE}\b|\{${SCRATCH_VARIABLE}(:\?[^}]*)?\})`);
const SUBSTITUTION = /^\$\(([^()]*)\)|^`([^`]*)`/;
/** Commands that print where a tool keeps what it can fetch or build again. */
const PRINTS_CACHE = new RegExp(
  "^((npm|pnpm) (config )?get cache|pnpm store path|yarn config get cacheFolder|bun pm cache|brew --cache|" +
    "(yarn|uv|pip3?|python3? -m pip) cache dir|go env GO(MOD)?CACHE|(poetry|composer) config cache-dir)" +
    "( 2> ?/dev/null)?$",
);

/** Those of a call that has been played out, as sentences. */
export function unknownTargetsOf(call: JudgedCall, timeline: Timeline): string[] {
  const unknown = call.actions.filter((action) => !keepsToScratch(action)).flatMap(({ unknown, program }) =>
    unknown.filter(({ kind }) => kind === "delete" || (kind === "write" && /^(dd|shred|truncate)$/.test(program)))
  );
  const unsafe = unknown.filter(({ beneath }) => !beneath || !holdsNothing(beneath, call));
  return [...new Set([...unsafe, ...timeline.unknownTargets].map(({ reason }) => reason))];
}

/** Whether nothing would be lost even if the whole folder went. */
function holdsNothing(dir: string, call: JudgedCall): boolean {
  const { actions, roots, home, deadline } = call;
  if (placeOf(`${dir}/x`, call) === "scratch") return true;
  if (placeOf(dir, call) !== "project") return false;
  if (!lstat(dir)) return true;
  const timeline = new Timeline({ home, deadline });
  timeline.disk.set(dir, undefined, { action: actions[0], named: false });
  const losses = new FileLosses(timeline, new SurvivingCopies(timeline), deadline);
  losses.examine(timeline.disk.overwritten, roots);
  return losses.isEmpty;
}

function keepsToScratch({ argv, unresolved, unknown }: Action): boolean {
  return unresolved.length === unknown.length && unresolved.every((at) => isScratch(argv[at]));
}

/** Whether a word that is not known names a tool's cache, or something in one or in the temporary folder. */
function isScratch(word: string): boolean {
  const [substitution, dollar, backticks] = SUBSTITUTION.exec(word) ?? [];
  const isCache = PRINTS_CACHE.test((dollar ?? backticks ?? "").trim());
  const folder = isCache ? substitution : TEMPORARY.exec(word)?.[0];
  if (!folder) return false;
  return word === folder ? isCache : isHarmlessAtRoot(word.slice(folder.length));
}

/** With the variable unset or the tool missing, `$TMPDIR/job` is `/job`, which is harmless only if it is not there. */
function isHarmlessAtRoot(path: string): boolean {
  const [, start, rest] = /^\/([\w-][\w.-]*)([\w./*-]*)$/.exec(path.slice(0, 500)) ?? [];
  if (!start || path.includes("..")) return false;
  return !namesIn("/").some((name) => rest[0] === "*" ? name.startsWith(start) : name === start);
}
