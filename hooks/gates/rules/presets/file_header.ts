import type { GateBody } from "../../../../lib/engine/gate.ts";
import { definePreset, writing } from "./preset.ts";
import { SOURCE_FILES } from "./source_files.ts";
import { writtenPatterns } from "../../../../lib/rules/written_patterns.ts";

/** An old file without the header can still be edited. */
export const gate: GateBody = definePreset({
  description: "A new source file starts with the project's header, and a file that has it keeps it.",
  why: "An agent forgets the licence header in new files.",
  turnOff: "If a tool adds headers for you.",
  modeWhenOn: "deny",
  options: {
    header: {
      type: "patterns",
      default: [{
        pattern: "SPDX-License-Identifier:|Copyright\\b",
        reason: "a copyright or SPDX-License-Identifier line",
      }],
      description: "The first 20 lines have a match of each.",
    },
    paths: { type: "paths", default: SOURCE_FILES, description: "The files that are judged." },
  },
  rules: ({ header, paths }) => [{
    id: "file-header",
    writes: paths,
    require: { header: writtenPatterns(header) },
    message: "Start the file with the header, as the files beside it do.",
  }],
  catches: ["echo 'export const tax = 0.2;' > src/tax.ts"],
  spares: [
    writing("src/tax.ts", "// SPDX-License-Identifier: MIT\nexport const tax = 0.2;\n"),
    "echo 'export const tax = 0.2;' >> src/index.ts",
  ],
});
