import type { GateBody } from "../../../../lib/engine/gate.ts";
import { writtenPatterns } from "../../../../lib/rules/written_patterns.ts";
import { escapeRegex } from "../../../../lib/shell/text/regex.ts";
import { definePreset } from "./preset.ts";

/** The first lines that git writes itself. */
const BY_GIT = '^(?:Merge |Revert "|Reapply "|(?:fixup|squash|amend)! )';

/** A message that an editor or another program supplies is not seen before the commit. `scan --base` sees them all. */
export const gate: GateBody = definePreset({
  description: "A commit's message is in the project's style.",
  why: "An agent writes messages by its own habit, and tools that read them break.",
  turnOff: "If you squash each branch and write the message yourself.",
  modeWhenOn: "deny",
  options: {
    style: {
      type: "string",
      default: "conventional",
      choices: ["conventional", "any"],
      description: "conventional asks for `type(scope): summary`, as in Conventional Commits.",
    },
    types: {
      type: "strings",
      default: ["feat", "fix", "docs", "style", "refactor", "perf", "test", "build", "ci", "chore", "revert"],
      description: "The types of a conventional message.",
    },
    maxSubject: { type: "number", default: 72, description: "The most characters in the first line. 0 is no limit." },
    forbid: { type: "patterns", default: [], description: "Text that no message may have." },
  },
  rules({ style, types, maxSubject, forbid }) {
    const conventional = `^(?:${types.map(escapeRegex).join("|")})(?:\\([^()]+\\))?!?: \\S`;
    const subject = [
      ...style === "any" ? [] : [[`${BY_GIT}|${conventional}`, `"type: summary" with one of ${types.join(", ")}`]],
      ...maxSubject ? [[`${BY_GIT}|^.{1,${maxSubject}}$`, `at most ${maxSubject} characters`]] : [],
    ];
    const commit = { runs: "git commit", directory: "**", message: "Reword the message." };
    return [
      ...subject.length ? [{ id: "commit-messages", ...commit, require: { subject } }] : [],
      ...forbid.length ? [{ id: "commit-messages-text", ...commit, says: writtenPatterns(forbid) }] : [],
    ];
  },
  catches: ["git commit -m 'Fixed the cart'", "git commit -F - <<'EOF'\nwip\n\nfix: totals\nEOF"],
  spares: [
    "git commit -m 'fix(cart): round the total' -m 'It was a cent off.'",
    "git commit -m \"$(cat <<'EOF'\nfeat!: drop the old API\n\nIt costs $5.\nEOF\n)\"",
    "git commit --amend --no-edit",
  ],
});
