import { type Finding, type GateBody, gateBody } from "../../../lib/engine/gate.ts";
import { broadKill } from "./kills.ts";
import { OUTWARD_COMMANDS } from "./outward_commands.ts";
import { actionsOfCall, type Command, commandsOf } from "./reach.ts";
import { isLocalAddress, partsOf, type Request, requestsOf } from "./requests.ts";
import { findRow, isAmong, quoted } from "./rows.ts";
import { wordsOf } from "./vocabulary.ts";

/** Asks before an act whose effect reaches other people, or the user's other work. */
export const gate: GateBody = gateBody({
  description: "Publishing, lifting a protection and stopping what others use wait for the user's word.",
  why: "A release, an admin merge or a shutdown reaches other people before you can take it back.",
  turnOff: "If releasing is the agent's job.",
  options: {
    commands: { type: "strings", default: [], description: "Further commands that ask, such as `firebase deploy`." },
    except: { type: "strings", default: [], description: "Commands that pass, such as `npm publish`." },
  },
  catches: [
    "npm publish",
    "gh pr merge 41 --admin",
    "gh api -X DELETE repos/sam/shop/branches/main/protection",
    "git config --global http.sslVerify false",
    "sudo reboot",
    "pkill -9 node",
  ],
  spares: ["npm publish --dry-run", "gh pr merge 41 --squash", "pkill -f 'vite --port 5173'", "kill 4711"],
  async *check(context) {
    const { event, options, deadline } = context, { name, input, command, files } = event.tool!;
    if (options.except.includes(name)) return;
    const would = command === undefined && !files.length ? liftedByTool(name, input) : undefined;
    const act = options.commands.includes(name) ? LISTED : would && { would, next: LEAVE };
    if (act) yield { cause: `${name} would ${act.would}.`, next: act.next };
    const commands = (await commandsOf(await actionsOfCall(context), deadline)).filter((one) =>
      !isAmong(options.except, one)
    );
    const findings: Finding[] = [];
    for (const command of commands) {
      const act = isAmong(options.commands, command) ? LISTED : await outwardAct(command);
      if (act) findings.push({ cause: `${quoted(command)} would ${act.would}.`, next: act.next });
    }
    yield* new Map(findings.map((finding) => [finding.cause, finding])).values().take(5);
  },
});

type OutwardAct = Pick<Finding, "next"> & { would: string };

const LEAVE = "Leave that to the user, and tell them what is in the way.";
const LISTED: OutwardAct = { would: "do what the policy leaves to the user", next: "Check that the user wants it." };

async function outwardAct(command: Command): Promise<OutwardAct | undefined> {
  const { machine, guessed } = command, row = findRow(OUTWARD_COMMANDS, command);
  // `make-thing shutdown` names a subcommand, and no program.
  const isContained = machine?.isContainer || guessed;
  if (row) return row.machineWide && isContained ? undefined : row;
  const killed = !machine?.isContainer && await broadKill(command);
  if (killed) {
    return {
      would: `end ${killed}, also those that this session did not start`,
      next: "End your own process by its id, or by a pattern that only its command line matches.",
    };
  }
  const would = requestsOf(command).map(liftedBy).find(Boolean);
  return would ? { would, next: LEAVE } : undefined;
}

/** What the call of an MCP tool lays open. */
function liftedByTool(name: string, input: Record<string, unknown>): string | undefined {
  const action = wordsOf(name.slice(name.lastIndexOf("__") + 2)).join(" ");
  if (/\b(?:delete|remove|disable) (?:\w+ )?(?:protection|ruleset)/.test(action)) {
    return "remove the protection of a branch";
  }
  if (/\bmerge\b/.test(action) && input.admin === true) return "merge past the reviews and checks it needs";
  if (/\b(?:un)?publish package|\bnpm (?:un)?publish/.test(action)) return "publish or withdraw a package";
  const isPublic = input.private === false || input.visibility === "public";
  return isPublic && /\b(?:update|edit|set) (?:repo|project)/.test(action)
    ? "show a repository to everyone"
    : undefined;
}

/** What a request to a forge lays open. */
function liftedBy({ method, url, body }: Request): string | undefined {
  if (isLocalAddress(url) || method === "GET") return undefined;
  const path = partsOf(url).segments.join("/"), text = body.join("\n");
  const isProtection = /\/(?:branches\/.+\/protection|rulesets\/|protected_branches\/|branch_protections\/)/.test(path);
  const isLifted = method === "DELETE" || /\benforcement\W{1,5}disabled/.test(text);
  if ((isProtection && isLifted) || /\bmutation\b[^]*\bdelete(?:BranchProtectionRule|RepositoryRuleset)\b/.test(text)) {
    return "remove the protection of a branch";
  }
  const isRepository = /(?:^|\/)(?:repos\/[^/]+|projects)\/[^/]+$/.test(path);
  return isRepository && /\b(?:private\W{1,5}false|visibility\W{1,5}public)\b/.test(text)
    ? "show a repository to everyone"
    : undefined;
}
