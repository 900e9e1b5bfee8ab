import type { Deadline } from "../base/errors.ts";
import { locateRepo } from "../git/locate.ts";
import type { Repo } from "../git/repo.ts";
import type { HookEvent } from "../hosts/event.ts";
import { openProject, type Project } from "../ledger/project.ts";
import type { Session } from "../ledger/session.ts";
import type { PolicyInForce } from "../policy/policy.ts";
import type { Action } from "../shell/action.ts";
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
}

/** Builds what gates see of one event. */
export function eventContext({ event, project, inForce, deadline, gates, session }: Ingredients): EventContext {
  const { home, tmp } = project;
  const repos = new Map<string, Repo | undefined>();
  let actions: Promise<Action[]> | undefined;
  let tree: Project | undefined;

  async function analyse(): Promise<Action[]> {
    const { tool, cwd } = event;
    const options = { cwd, deadline, env: { ...home && { HOME: home }, ...tmp && { TMPDIR: tmp } } };
    if (tool?.command !== undefined) {
      return (await import("../simulate/actions_of.ts")).actionsOf(tool.command, { ...options, shell: tool.shell });
    }
    return tool?.files.length ? (await import("../shell/file_actions.ts")).fileActions(tool.files, options) : [];
  }

  function treeOfCall(): Project {
    if (event.cwd === project.root) return project;
    const around = openProject(event.cwd, { home, tmp, readOnly: true });
    return around.git && around.root !== project.root ? around : project;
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
    stateOf: <Other>(gateId: string) => session().gates[gateId] as Other | undefined,
    gates: () => loadGates(gates),
  };
  return context;
}
