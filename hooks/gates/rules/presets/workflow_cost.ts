import type { GateBody } from "../../../../lib/engine/gate.ts";
import { definePreset } from "./preset.ts";

const STRING = "'(?:[^'\\\\\\n]|\\\\.)*|\"(?:[^\"\\\\\\n]|\\\\.)*|`[^`]*";
const DECLARATION = `// *pattern *:.*|\\bmeta\\s*=\\s*\\{[^]*?\\bdescription['"]?\\s*:\\s*(?<found>${STRING})`;

const workflow = (script: string) => ({ tool: "Workflow", input: { script } });

export const gate: GateBody = definePreset({
  description: "A Workflow call declares its pattern, and each call is logged.",
  why: "A workflow can start many agents, and its cost shows only afterwards.",
  turnOff: "If you use no workflows.",
  modeWhenOn: "deny",
  options: {
    patterns: {
      type: "strings",
      default: [
        "classify-and-act",
        "fan-out-and-synthesize",
        "adversarial verification",
        "generate-and-filter",
        "tournament",
        "loop-until-done",
      ],
      description: "The patterns that a workflow may declare. Spaces, dashes and underscores count alike.",
    },
  },
  rules: ({ patterns }) => [{
    id: "workflow-cost",
    tool: "Workflow",
    require: {
      text: {
        pattern: patterns.map((name) => name.split(/[^\p{L}\d]+/u).filter(Boolean).join("[-_ ]")).join("|"),
        ignoreCase: true,
        within: DECLARATION,
        reason: "a declared pattern",
      },
    },
    log: true,
    message: `Name one in meta.description or in a "// pattern:" comment: ${patterns.join(", ")}. ` +
      "If none fits, a single agent is cheaper.",
  }],
  catches: [
    workflow("export const meta = { name: 'audit', description: 'Audit each file' }"),
    workflow("export const meta = { name: 'tournament', description: 'Pick one' }\nawait agent('hold a tournament')"),
  ],
  spares: [
    workflow("export const meta = { name: 'audit', description: 'Fan-out-and-synthesize over the files' }"),
    workflow("// pattern: adversarial-verification\nexport const meta = { name: 'audit', description: 'Audit' }"),
  ],
});
