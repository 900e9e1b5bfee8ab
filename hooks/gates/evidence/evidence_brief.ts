import { listed } from "../../../lib/base/words.ts";
import { type GateBody, gateBody } from "../../../lib/engine/gate.ts";
import { cliCommand } from "../../../lib/ledger/launcher.ts";

const SHOWN = 6;
const WHEN = { stop: "you finish", commit: "a commit", push: "a push" };

export const gate: GateBody = gateBody({
  description: "A session starts by learning which command counts as evidence, so that no suite is run twice.",
  why: "An agent runs the suite its own way, and then has to run it again for a receipt.",
  turnOff: "If your instructions already name the command.",
  *check({ policy: { checks, require, rules }, project, event }) {
    const verify = (...words: string[]) => `\`${cliCommand(project, ["verify", ...words], event.cwd)}\``;
    const acts = (["stop", "commit", "push"] as const).filter((act) => require[act]?.length);
    const names = new Set([
      ...acts.flatMap((act) => require[act]!.map(({ check }) => check)),
      ...rules.flatMap((rule) => rule.mode !== "off" && rule.require?.checks || []),
    ]);
    if (!names.size) return;
    const commands = [...names].map((name) => {
      const { run, packages } = checks[name];
      return `${name} (\`${run.slice(0, 80)}\`${packages ? " in each package" : ""})`;
    });
    const [first] = names, inOne = checks[first].packages ? `${first}@FOLDER` : first;
    const steps = acts.map((act) => `${verify("--for", act)} before ${WHEN[act]}`);
    yield {
      context: [
        `This project requires checks, and only gatekit's own run of them counts: ${listed(commands, SHOWN)}.`,
        `Do not run a check's command yourself, or it will have to run twice. Use ${verify(inOne)},`,
        "which shows any failure and reuses a pass.",
        ...steps.length ? [`Run ${steps.join(", and ")}: that runs only what your changes affect.`] : [],
      ].join(" "),
    };
  },
});
