import type { GateBody } from "../../../../lib/engine/gate.ts";
import { definePreset, writing } from "./preset.ts";
import { writtenPatterns } from "../../../../lib/rules/written_patterns.ts";

export const gate: GateBody = definePreset({
  description: "No task, script or shebang gains Deno's -A or --allow-all.",
  why: "`-A` makes a permission error go away, and the sandbox with it.",
  turnOff: "If your scripts need every permission anyway.",
  modeWhenOn: "deny",
  options: {
    paths: { type: "paths", default: ["**", "!*.{md,mdx,txt}"], description: "The files that are judged." },
    except: { type: "patterns", default: [], description: "A line with one of these is let through." },
  },
  rules: ({ paths, except }) => [{
    id: "deno-permissions",
    writes: paths,
    adds: {
      pattern: "(?<![\\w-])(?:-[a-z]?A[a-z]?|--allow-all)(?![\\w-])",
      within: "\\bdeno\\b(?:[^&|;\\n\\\\]|\\\\[^])*",
    },
    except: { text: ["^\\s*(?://|/?\\*|# )", ...writtenPatterns(except)] },
    message: "Grant only what the program needs, such as --allow-read=data or --allow-net=example.com.",
  }],
  catches: [
    writing("tools/deno.json", '{ "tasks": { "start": "deno run -A main.ts" } }\n'),
    writing("tools/build.ts", "#!/usr/bin/env -S deno run --allow-all\n"),
  ],
  spares: [
    writing("tools/deno.json", '{ "tasks": { "save": "deno fmt && git add -A" } }\n'),
    writing("tools/build.ts", "#!/usr/bin/env -S deno run --allow-read\n"),
    "echo 'deno run -A main.ts' >> README.md",
  ],
});
