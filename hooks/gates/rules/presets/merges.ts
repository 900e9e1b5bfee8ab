import type { GateBody } from "../../../../lib/engine/gate.ts";
import { definePreset } from "./preset.ts";

/** A local `git merge` passes. Pushing its result is for `protected-branches`. */
export const gate: GateBody = definePreset({
  description: "No pull request is merged without the user's leave.",
  why: "An agent merges its own pull request as soon as CI is green.",
  turnOff: "If merging is the agent's job.",
  modeWhenOn: "ask",
  rules() {
    const message = "Say that the pull request is ready, and let the user decide.";
    const byApi = ["-X", "--method"].map((flag) => `gh api ${flag} PUT */pulls/*/merge`);
    return [
      {
        id: "merges",
        runs: [
          "gh pr merge",
          "glab mr merge",
          "glab mr accept",
          "gt merge",
          ...byApi,
          "gh api graphql *mergePullRequest*",
        ],
        except: { runs: ["* --help", "gh pr merge --disable-auto"] },
        message,
      },
      { id: "merges-tools", tool: ["mcp_*merge_pull_request", "mcp_*merge_merge_request"], message },
    ];
  },
  catches: [
    "gh pr merge 41 --squash",
    "gh api -X PUT repos/acme/shop/pulls/41/merge",
    { tool: "mcp__github__merge_pull_request", input: { pullNumber: 41 } },
  ],
  spares: ["gh pr view 41", "git merge topic", "gh api repos/acme/shop/pulls/41/merge"],
});
