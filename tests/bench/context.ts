// What the context gates add to a passing call, and whether a larger transcript adds more.
import { conversationGates } from "../../hooks/gates/conversation/manifest.ts";
import { approvePolicy, ledgerOf } from "../support/agent.ts";
import { CHECKOUT, repository, type Sandbox } from "../support/sandbox.ts";
import { installedHook, passes } from "./installed.ts";
import { type Contender, measure } from "./measure.ts";

const sample = Deno.readTextFileSync(`${CHECKOUT}/tests/hosts/payloads/claude/transcript-sample.jsonl`);
const transcripts = { "2 MB": sample.repeat(200), "20 MB": sample.repeat(2000) };
using defaults = repository();
using allOn = repository();
const hooks = new Map([[defaults, await installedHook(defaults)], [allOn, await installedHook(allOn)]]);
await approvePolicy(defaults, {});
await approvePolicy(allOn, { gates: Object.fromEntries(conversationGates.map(({ id }) => [id, true])) });
for (const [name, text] of Object.entries(transcripts)) allOn.write({ [`${allOn.home}/${name}`]: text });

function contender(sandbox: Sandbox, event: string, transcript = "2 MB"): Contender {
  const name = `${event}, ${sandbox === allOn ? `all on, transcript ${transcript}` : "defaults"}`;
  const fields = { session_id: name, hook_event_name: event, transcript_path: `${allOn.home}/${transcript}` };
  const one = hooks.get(sandbox)!(name, "ls", passes, { ...fields, context_window: { context_window_size: 1e7 } });
  return { ...one, command: one.command.replaceAll("PreToolUse", event) };
}

const results = await measure([
  ...["PreToolUse", "PostToolUse"].flatMap((event) => [contender(defaults, event), contender(allOn, event)]),
  contender(allOn, "PostToolUse", "20 MB"),
  contender(allOn, "PostToolUse", "missing"),
]);
const entries = [defaults, allOn].flatMap(ledgerOf);
console.table(Object.fromEntries(
  Object.entries(results).map(([name, { ms }]) => {
    const inside = entries.filter(({ session }) => session === name).map(({ ms }) => ms!).sort((a, b) => a - b);
    return [name, {
      "process, ms": Number(ms.toFixed(1)),
      "judging, ms": inside[inside.length >> 1],
      "at best": inside[0],
    }];
  }),
));
