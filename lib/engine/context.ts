import type { Deadline } from "../base/errors.ts";
import { isWindowsPath } from "../base/path.ts";
import { locateRepo } from "../git/locate.ts";
import type { Repo } from "../git/repo.ts";
import type { HookEvent } from "../hosts/event.ts";
import type { Checkpoint } from "../journal/checkpoint.ts";
import type { Journal, ObservedChange } from "../journal/journal.ts";
import { BOUNDARIES, mayChangeFiles, mayHaveCheckpoint } from "../journal/may_change.ts";
import { openProject, type Project } from "../ledger/project.ts";
import type { Session } from "../ledger/session.ts";
import type { PolicyInForce } from "../policy/policy.ts";
import type { Action, ShellOptions } from "../shell/action.ts";
import type { EventContext, Gate, LazyGate } from "./gate.ts";

/** Imports every gate of a list. */
export function loadGates(gates: readonly (Gate | LazyGate)[]): Promise<Gate[]> {
  return Promise.all(gates.map((gate) => "load" in gate ? gate.load() : gate));
}

interface Ingredients {
  event: HookEvent;
  project: Project;
  inForce: PolicyInForce;
  deadline: Deadline;
  gates: readonly (Gate | LazyGate)[];
  session: () => Session;
  /** The event is really happening, and is not just evaluated or replayed. */
  isLive: boolean;
  /** Whether the call will not run, whatever the gates that remain may say. */
  isDenied?: () => Promise<boolean>;
}

/** Text that zsh reads otherwise than bash. */
const ZSH_SYNTAX = />!|(?:^|[\s;&|])=\w|\bsetopt |\$\{[(=~]|\| *read /;
/** Words that zsh may expand to other files. */
const ZSH_WORDS = /\*\*\/|[*?=]\(|\$\{?\w+:[htre]|(?:^|\s)[^\s"'$]{0,200}\$\{?\w/;

/** Builds what gates see of one event. `inZsh` gives the call's actions under zsh, where they may be others. */
export function eventContext(
  { event, project, inForce, deadline, gates, session, isLive, isDenied }: Ingredients,
): EventContext & { inZsh(): Promise<Action[] | undefined> } {
  const { home, tmp } = project;
  const repos = new Map<string, Repo | undefined>();
  let actions: Promise<Action[]> | undefined;
  let tree: Project | undefined;
  let checkpoint: Promise<Checkpoint | undefined> | undefined;
  let journal: Promise<Journal> | undefined;
  let observed: Promise<ObservedChange[]> | undefined;

  const options = { cwd: event.cwd, deadline, env: { ...home && { HOME: home }, ...tmp && { TMPDIR: tmp } } };
  const mayBeZsh = event.tool?.command !== undefined && event.tool.shell !== "powershell" && !isWindowsPath(event.cwd);

  async function analyse(): Promise<Action[]> {
    const { tool } = event;
    if (tool?.command === undefined) {
      return tool?.files.length ? (await import("../shell/file_actions.ts")).fileActions(tool.files, options) : [];
    }
    const usual = await analyseAs(tool.shell);
    const other = mayBeZsh && !parses(usual) ? await analyseAs("zsh") : undefined;
    return other && parses(other) ? other : usual;
  }

  async function analyseAs(shell: ShellOptions["shell"]): Promise<Action[]> {
    const { actionsOf } = await import("../simulate/actions_of.ts");
    return actionsOf(event.tool!.command!, { ...options, shell, writtenBySession });
  }

  async function inZsh(): Promise<Action[] | undefined> {
    const command = mayBeZsh && event.name === "PreToolUse" ? event.tool!.command! : "";
    const mayDiffer = ZSH_SYNTAX.test(command) ||
      (ZSH_WORDS.test(command) && (await context.actions()).some(touchesFiles));
    return mayDiffer ? analyseAs("zsh") : undefined;
  }

  /** The gate `undo` reports a journal that cannot be read. Without one, no earlier script is read. */
  async function writtenBySession(path: string): Promise<boolean> {
    const { wroteFile } = await import("../journal/written.ts");
    try {
      return wroteFile(project.store, project.root, event.session, path);
    } catch {
      return false;
    }
  }

  function treeOfCall(): Project {
    if (event.cwd === project.root) return project;
    const around = openProject(event.cwd, { home, tmp, readOnly: true });
    return around.git && around.root !== project.root ? around : project;
  }

  async function takeCheckpoint(): Promise<Checkpoint | undefined> {
    const { name, tool, result } = event;
    const isDue = isLive &&
      (!tool
        ? BOUNDARIES.includes(name)
        : result
        ? mayHaveCheckpoint(tool)
        : mayChangeFiles(tool, await context.actions()) && !await isDenied?.());
    return isDue ? (await import("./checkpoints.ts")).checkpointOf(context) : undefined;
  }

  /** The gate `undo` reports a journal that cannot be read. To the others it is empty, and denies nothing. */
  async function openJournal(): Promise<Journal> {
    const [{ Journal }, { keepsJournal }] = await Promise.all([
      import("../journal/journal.ts"),
      import("./checkpoints.ts"),
    ]);
    try {
      return new Journal(project, event.result || keepsJournal(inForce) ? await context.checkpoint() : undefined);
    } catch {
      return Journal.empty(project);
    }
  }

  async function observe(): Promise<ObservedChange[]> {
    if (!event.result || !(await context.checkpoint().catch(() => undefined))?.ending?.recorded) return [];
    const journal = await context.journal();
    return journal.changesOf(journal.stepsOfCall().filter(({ by }) => by === "agent"));
  }

  const context: EventContext = {
    event,
    project,
    inForce,
    policy: inForce.policy,
    deadline,
    tree: () => tree ??= treeOfCall(),
    actions: () => actions ??= analyse(),
    effects: async () => (await import("../simulate/effects_of.ts")).flatten(await context.actions()),
    async repo(dir = event.cwd) {
      const { openRepo } = await import("../git/repo.ts");
      const root = locateRepo(dir)?.root;
      if (root && !repos.has(root)) repos.set(root, openRepo(root, { home, deadline }));
      return root ? repos.get(root) : undefined;
    },
    checkpoint: () => checkpoint ??= takeCheckpoint(),
    journal: () => journal ??= openJournal(),
    observed: () => observed ??= observe(),
    stateOf: <Other>(gateId: string) => session().gates[gateId] as Other | undefined,
    gates: () => loadGates(gates),
  };
  return Object.assign(context, { inZsh });
}

function parses(actions: Action[]): boolean {
  return !actions.some(({ unknown }) => unknown.some(({ kind }) => kind === "syntax"));
}

function touchesFiles({ reads, writes, deletes, unknown, git, program }: Action): boolean {
  return Boolean(reads.length || writes.length || deletes.length || unknown.length || git || program === "find");
}
