import type { GateBody } from "../../../../lib/engine/gate.ts";
import { definePreset, writing } from "./preset.ts";
import { SOURCE_FILES } from "./source_files.ts";

/** It asks only that the file exists. Whether the plan is any good is for a person to say. */
export const gate: GateBody = definePreset({
  description: "A plan or an inventory is written before any code.",
  why: "An agent writes code before it has looked at what exists.",
  turnOff: "For small fixes.",
  modeWhenOn: "deny",
  options: {
    file: {
      type: "paths",
      default: ["docs/plans/*.md", "PLAN.md", "INVENTORY.md"],
      description: "One of these must exist.",
    },
    paths: { type: "paths", default: SOURCE_FILES, description: "The files that are judged." },
  },
  rules: ({ file, paths }) => [{
    id: "plan-first",
    writes: paths,
    require: { file },
    except: { runs: "git" },
    message: "First write down there what exists and what you will change.",
  }],
  catches: ["echo 'export const tax = 0.2;' >> src/index.ts"],
  spares: [writing("docs/plans/tax.md", "# Tax\n"), "echo '# Tax' > PLAN.md && echo 'let tax;' >> src/index.ts"],
});
