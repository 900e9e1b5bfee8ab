import type { GateBody } from "../../../../lib/engine/gate.ts";
import { definePreset, writing } from "./preset.ts";
import { SOURCE_FILES } from "./source_files.ts";

/** One look-up that succeeds opens the files for the rest of the session. */
export const gate: GateBody = definePreset({
  description: "A session looks something up before it writes code.",
  why: "An agent writes against an API as it remembers it, which may be years old.",
  turnOff: "If the work needs nothing from outside.",
  modeWhenOn: "deny",
  options: {
    reads: { type: "paths", default: ["docs"], description: "Reading one of these counts as research too." },
    paths: { type: "paths", default: SOURCE_FILES, description: "The files that are judged." },
  },
  rules: ({ reads, paths }) => [{
    id: "research-first",
    writes: paths,
    require: { after: [{ group: "research" }, ...reads.length ? [{ reads }] : []] },
    except: { runs: "git" },
    message: "Look up the documentation of what you are about to use, then write.",
  }],
  catches: ["echo 'export const tax = 0.2;' >> src/index.ts"],
  spares: ["cat docs/api.md && echo 'let tax;' >> src/index.ts", writing("notes/tax.md", "# Tax\n")],
});
