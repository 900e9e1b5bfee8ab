import { defaultHost, hostOf } from "../../../lib/hosts/registry.ts";
import { type GateBody, gateBody } from "../../../lib/engine/gate.ts";
import { cliCommand } from "../../../lib/ledger/launcher.ts";

export const gate: GateBody = gateBody({
  description:
    `A session starts with a notice when ${defaultHost.name}'s model or permissions differ from the policy's.`,
  why: "Each person's settings drift from what the team agreed.",
  notes: [
    "It compares Claude Code's local, project and user settings. Managed settings and other hosts are not " +
    "compared.",
  ],
  turnOff: "If managed settings enforce them.",
  modeWhenOn: "warn",
  options: {
    model: { type: "string", default: "", description: "The model, by its id or an alias such as opus." },
    permissionMode: { type: "string", default: "", description: "The permission mode, such as plan or acceptEdits." },
    allow: { type: "strings", default: [], description: "Entries that permissions.allow must have." },
    ask: { type: "strings", default: [], description: "Entries that permissions.ask must have." },
    deny: { type: "strings", default: [], description: "Entries that permissions.deny must have." },
  },
  async *check({ event, project, options, mode }) {
    const host = await hostOf(event);
    if (!host.settings || event.source === "compact") return;
    const differences = await host.settings();
    const found = differences(project, options, event);
    if (!found.length) return;
    const summary = `${host.name}'s settings differ from the policy's: ${found.map(({ text }) => text).join("; ")}.`;
    const next = differences(project, options).length
      ? `\`${cliCommand(project, ["settings", "--apply"])}\` applies the policy's.`
      : "The settings files agree with the policy, so this session was started or switched another way.";
    yield { fact: { kind: "settings", summary }, notice: mode === "observe" ? undefined : `${summary} ${next}` };
  },
});
