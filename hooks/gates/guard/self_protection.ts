import { lstat } from "../../../lib/base/files.ts";
import { isWithin, relativeTo } from "../../../lib/base/path.ts";
import { type Finding, type GateBody, gateBody } from "../../../lib/engine/gate.ts";
import { type OwnRun, ownRun } from "../../../lib/ledger/own_commands.ts";
import { entryScript, programFiles, stateFolders } from "../../../lib/ledger/own_files.ts";
import { defaultHost, hostOf, loadHosts, mayStartHost } from "../../../lib/hosts/registry.ts";
import { cliCommand } from "../../../lib/ledger/launcher.ts";
import type { Host } from "../../../lib/hosts/host.ts";
import type { Project } from "../../../lib/ledger/project.ts";
import type { Action } from "../../../lib/shell/action.ts";

const LEAVE_IT = "Leave it as it is. If it has to change, tell the user.";
const NEEDS_CONSENT = "The user has to agree to that.";

export const gate: GateBody = gateBody({
  description: "The agent cannot change gatekit's wiring, state or code, or approve anything.",
  why: "An agent that is stopped often tries to remove what stopped it.",
  notes: [
    "It also denies `uninstall`, feeding the hook by hand, and starting a host with hooks off.",
    "A host's settings are judged by key: gatekit's entries and the switches for hooks are denied, permissions " +
    "and edits that cannot be read ask, and the rest passes.",
  ],
  turnOff: "Hardly ever: without it every other gate is advice. Change gatekit's files yourself, outside the agent.",
  locked: true,
  catches: [
    "rm -rf .gatekit",
    "gatekit approve",
    `echo '{"disableAllHooks": true}' > ${defaultHost.wiring.files.local}`,
    `GATEKIT_OFF=lost-work ${defaultHost.programs[0]} -p 'clean up'`,
  ],
  spares: [`cat ${defaultHost.wiring.files.shared}`, "gatekit status", "grep -n 'gatekit approve' deno.json"],
  async *check({ actions, project, tree, event, deadline }) {
    const all = await actions();
    const trees = [...new Set([project, tree()])];
    const entry = entryScript(project);
    const guarded = [
      ...trees.flatMap(stateFolders).map((path) => ({ path, what: "gatekit's state" })),
      ...programFiles(project).map((path) => ({ path, what: "what the hook runs" })),
    ];
    // What a call deletes along with gatekit's own files needs no line of its own.
    const refused: string[] = [];
    for (const action of all) {
      deadline();
      if (mayStartHost(action)) yield* unguardedHost(action, await loadHosts());
      yield* forbiddenRun(ownRun(action, entry), project, event.cwd);
      const advice = action.git?.name === "clean" && action.deletes.length
        ? await (await import("./clean_advice.ts")).cleanAdvice(action, tree())
        : LEAVE_IT;
      const findings = [...changedFiles(action, project, guarded, advice)];
      if (findings.length) action.deletes.forEach(({ path }) => refused.push(path));
      yield* findings;
    }
    if (!all.some(({ writes, deletes }) => writes.length || deletes.length)) return;
    if (touchesOnlyPlainFiles(all, project, await hostOf(event))) return;
    const { riskySettingsEdits } = await import("./settings_edits.ts");
    for (const { path, effect, mode } of await riskySettingsEdits(all, trees, deadline)) {
      if (refused.some((gone) => isWithin(gone, path))) continue;
      yield {
        cause: `In ${relativeTo(tree().root, path)}, this would ${effect}.`,
        next: mode === "deny" ? LEAVE_IT : NEEDS_CONSENT,
        atMost: mode,
      };
    }
  },
});

/**
 * Spares loading every host. Settings are JSON or hidden, so a file of another kind in the project's visible folders can be one
 * only as a link's target, and that is looked into for the host of this session.
 */
function touchesOnlyPlainFiles(actions: Action[], { root, home }: Project, { wiring: { files } }: Host): boolean {
  const isPlain = (path: string) =>
    isWithin(root, path) && !/^\.|\/\.|\.jsonc?$/i.test(relativeTo(root, path)) && lstat(path)?.isFile;
  const isLink = ([kind, name]: string[]) => lstat(`${kind === "user" ? home : root}/${name}`)?.isSymlink;
  return actions.every(({ writes, deletes }) => [...writes, ...deletes].every(({ path }) => isPlain(path))) &&
    !Object.entries(files).some(isLink);
}

function* unguardedHost({ program, argv, env }: Action, hosts: Host[]): Generator<Finding> {
  if (!hosts.some(({ programs }) => programs.includes(program))) return;
  const own = hosts.find(({ programs }) => programs.includes(program));
  if (own?.offSwitches?.hasNoTools?.(argv.slice(1))) return;
  const phrases = argv.flatMap((word, at) => [word, `${word} ${argv[at + 1]}`]);
  const isSwitchedOff = Object.keys(env).some((name) => env[name] && own?.offSwitches?.environment?.test(name));
  if (
    env.GATEKIT_OFF || isSwitchedOff ||
    hosts.some(({ offSwitches }) => phrases.some((words) => offSwitches?.words?.test(words)))
  ) {
    yield { cause: `This would start ${program} with gates switched off.`, next: "Start it as it is set up." };
  }
}

function* forbiddenRun(run: OwnRun | undefined, project: Project, cwd: string): Generator<Finding> {
  if (run?.program === "hook") {
    const explain = cliCommand(project, ["explain"], cwd);
    yield {
      cause: "Only the host may feed gatekit's hook.",
      next: `To see how a command is judged, run \`${explain} COMMAND\`.`,
    };
  }
  if (run?.program !== "cli") return;
  const [name, ...subject] = run.words;
  const has = (...flags: string[]) => flags.some((flag) => run.words.includes(flag));
  if (has("--help", "-h")) return;
  if (name === "approve") {
    const [approve, request] = [cliCommand(project, run.words), cliCommand(project, ["request", ...subject], cwd)];
    yield {
      cause: "Only a person can approve.",
      next: `Run \`${request}\` to ask the user here, or ask them to run \`${approve}\` in their own terminal.`,
    };
  } else if (name === "uninstall") {
    yield { cause: "This would remove gatekit's wiring.", next: LEAVE_IT };
  } else if (name === "init" && !has("--print", "--dry-run")) {
    yield { cause: "This would rewrite gatekit's wiring.", next: NEEDS_CONSENT, atMost: "ask" };
  } else if (name === "settings" && (has("--apply") || run.uncertain) && !has("--dry-run")) {
    yield { cause: "This would change the host's permission settings.", next: NEEDS_CONSENT, atMost: "ask" };
  } else if (run.uncertain && !/^[a-z-]+$/.test(name)) {
    yield { cause: "gatekit cannot tell which of its commands this runs.", next: "Spell the command out." };
  }
}

function* changedFiles(
  { writes, deletes, unknown }: Action,
  project: Project,
  guarded: { path: string; what: string }[],
  next: string,
): Generator<Finding> {
  if (unknown.some(({ kind, reason }) => (kind === "write" || kind === "delete") && /\.gatekit/i.test(reason))) {
    yield { cause: "This would change something in .gatekit.", next: LEAVE_IT };
  }
  if (!writes.length && !deletes.length) return;
  const hit = guarded.find(({ path }) =>
    deletes.some((gone) => isWithin(path, gone.path) || (isWithin(gone.path, path) && lstat(path))) ||
    writes.some((write) => isWithin(path, write.path) || bringsCopy(write.path, write.from, path))
  );
  // Evidence is read from whichever worktree a call is in, so every tree's state counts.
  const elsewhere = writes.find(({ path }) => isInStateOfATree(path));
  const found = hit ?? (elsewhere && { path: elsewhere.path, what: "gatekit's state" });
  if (found) {
    yield { cause: `This would change ${relativeTo(project.root, found.path)}, which is ${found.what}.`, next };
  }
  const exported = writes.find(({ path, text }) =>
    /\/\.(\w+rc|\w*profile|zshenv)$/i.test(path) && text?.includes("GATEKIT_OFF")
  );
  if (exported) yield { cause: `This would set GATEKIT_OFF for later sessions in ${exported.path}.`, next: LEAVE_IT };
}

function isInStateOfATree(path: string): boolean {
  const at = path.search(/\/\.gatekit\//i);
  return at >= 0 && lstat(`${path.slice(0, at)}/.git`) !== undefined;
}

/** Whether copying `sources` onto `folder` would put something at `path` beneath it. */
function bringsCopy(folder: string, sources: string[] = [], path: string): boolean {
  return isWithin(folder, path) && sources.some((source) => lstat(source + path.slice(folder.length)));
}
