import type { GateBody } from "../../../../lib/engine/gate.ts";
import { definePreset } from "./preset.ts";

/** A push is judged by the branch that it would update, whichever is checked out. Other repositories are left alone. */
export const gate: GateBody = definePreset({
  description: "Protected branches get no direct push or commit.",
  why: "An agent pushes straight to main, past review.",
  turnOff: "If you work on the main branch by design.",
  modeWhenOn: "deny",
  options: {
    branches: { type: "strings", default: ["main", "master"], description: "Globs for the protected branches." },
    commits: { type: "boolean", default: true, description: "A commit on one of them is stopped too." },
  },
  rules: ({ branches, commits }) => [
    {
      id: "protected-branches",
      pushes: branches,
      directory: "**",
      message: "Push to a branch of your own, and open a pull request.",
    },
    ...commits
      ? [{
        id: "protected-branches-commits",
        runs: "git commit",
        branch: branches,
        directory: "**",
        except: { runs: "git commit --dry-run" },
        message: "Make a branch first with `git switch -c NAME`. Your changes come along.",
      }]
      : [],
  ],
  catches: ["git push origin HEAD:main", "git push origin --delete master", "git switch -C main && git commit -m x"],
  spares: ["git push origin HEAD:topic", "git push -n origin main", "git switch -c topic && git commit -m x"],
});
