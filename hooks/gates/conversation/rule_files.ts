import { relativeTo } from "../../../lib/base/path.ts";
import { findFiles } from "./notes.ts";
import { listedClipped } from "./wording.ts";
import { type GateBody, gateBody } from "../../../lib/engine/gate.ts";
import { loadHosts } from "../../../lib/hosts/registry.ts";

const HOST_RULES = (await loadHosts()).flatMap(({ instructions }) => instructions?.rules ?? []);

export const gate: GateBody = gateBody({
  description: "A session starts with a pointer to the project's rule files.",
  why: "A host loads only its own kind of rule file.",
  turnOff: "If yours loads them all.",
  modeWhenOn: "warn",
  options: {
    files: {
      type: "paths",
      default: ["CONTRIBUTING.md", ...HOST_RULES],
      description: "The rule files. Those that exist are named.",
    },
  },
  *check(context) {
    const names = findFiles(context, context.options.files).map((path) => relativeTo(context.tree().root, path));
    if (!names.length) return;
    yield {
      context: `This project's rules are in ${listedClipped(names.sort(), 20)}. Read those that bear on your task.`,
    };
  },
});
