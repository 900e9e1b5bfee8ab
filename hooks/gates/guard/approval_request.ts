import { explain, GatekitError } from "../../../lib/base/errors.ts";
import { shellWords } from "../../../lib/base/quote.ts";
import { asText } from "../../../lib/base/text.ts";
import { type GateBody, gateBody, type GateContext, type Outcome } from "../../../lib/engine/gate.ts";
import { findProposals, grantFact } from "../../../lib/engine/proposals.ts";
import { ownRun } from "../../../lib/ledger/own_commands.ts";
import { loadHosts } from "../../../lib/hosts/registry.ts";
import { cliCommand } from "../../../lib/ledger/launcher.ts";
import type { Proposal } from "../../../lib/policy/proposal.ts";

/** The question that is open in the host's dialog. */
interface Asked {
  call: string;
  cwd: string;
  words: string[];
  hashes: string[];
}
type Context = GateContext<unknown, Asked>;

/** The dialog hides all but ten rows of the reason. So it goes on one line, of which this much fits in 80 columns. */
const DIALOG_ROOM = 550;

export const gate: GateBody = gateBody<Record<never, never>, Asked>({
  description: "The agent's `request` command asks the person in the host's own dialog, and a yes grants it.",
  why: "Leaving the conversation for a terminal, only to say yes, breaks your work.",
  turnOff: "If approvals must come only from a terminal.",
  locked: true,
  check: (context) => context.event.name === "PreToolUse" ? ask(context) : grant(context),
});

async function proposalsFor(words: string[], cwd: string, context: Context): Promise<Proposal[]> {
  return findProposals(words, {
    project: context.project,
    inForce: context.inForce,
    gates: await context.gates(),
    cwd,
  });
}

async function* ask(context: Context): AsyncGenerator<Outcome<Asked>> {
  const { event, project } = context;
  const actions = await context.actions();
  const requests = actions.flatMap((action) => {
    const run = ownRun(action);
    return run?.program === "cli" && run.words[0] === "request" && !run.words.includes("--help") ? { action, run } : [];
  });
  if (!requests.length) return;
  const [{ action, run }] = requests;
  const words = run.words.slice(1);
  const atTerminal = `Ask the user to run \`${cliCommand(project, ["approve", ...words])}\` in their own terminal.`;

  const isAlone = actions.every((other) =>
    other === action || other.via.includes(action) || action.via.includes(other) || other.program === "cd"
  );
  if (!isAlone || run.uncertain || action.background) {
    const alone = cliCommand(project, run.words, event.cwd);
    return yield {
      cause: "A request must be a call of its own, so that a yes means one thing.",
      next: `Run only \`${alone}\`.`,
    };
  }
  const { approveIn = [] } = (await loadHosts([event.host]))[0]?.can ?? {};
  if (!event.tool?.id || !approveIn.includes(event.permissionMode ?? "")) {
    return yield { cause: "In this session a question might not reach a person.", next: atTerminal };
  }
  const proposals = await proposalsFor(words, action.cwd, context);
  if (!proposals.length) return yield { cause: "Nothing waits for approval.", next: "Go on with the work." };
  const whole = asText(proposals.flatMap(({ title, details }) => [`${title}:`, ...details]).join("\n"));
  const line = whole.replaceAll("\n", " ⏎ ").replace(/\s+/g, " ");
  const file = `${project.store.dir}/request.txt`;
  const preface = line.length > DIALOG_ROOM ? `It may not all fit here, so read ${file} before you say yes. ` : "";
  yield {
    cause: `The agent asks for your approval. ${preface}${line}`,
    next: "Yes grants exactly this.",
    atMost: "ask",
  };
  yield {
    commit: () => project.store.writeBytes("request.txt", new TextEncoder().encode(`${whole}\n`)),
    only: ["ask"],
  };
  yield {
    state: { call: event.tool.id, cwd: action.cwd, words, hashes: proposals.map(({ hash }) => hash) },
    only: ["ask"],
  };
}

/** The call that was asked about has run, so the person said yes. */
async function* grant(context: Context): AsyncGenerator<Outcome<Asked>> {
  const { state: asked, event } = context;
  if (!asked || asked.call !== event.tool?.id) return;
  yield { state: null };
  if (event.name === "PostToolUseFailure") {
    return yield { context: "The request failed to run, so nothing was granted." };
  }
  try {
    const proposals = await proposalsFor(asked.words, asked.cwd, context);
    if (proposals.map(({ hash }) => hash).join() !== asked.hashes.join()) {
      throw new GatekitError(
        `What "${shellWords(asked.words)}" stands for changed while the user decided.`,
        "Request it again.",
      );
    }
    for (const proposal of proposals) {
      yield {
        commit: proposal.grant,
        fact: grantFact(proposal, "dialog"),
        context: `The user approved: ${proposal.title}.`,
      };
    }
  } catch (error) {
    if (!(error instanceof GatekitError)) throw error;
    const text = `Nothing was granted. ${explain(error)}`;
    yield { context: text, notice: text };
  }
}
