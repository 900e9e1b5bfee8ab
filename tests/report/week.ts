import { approvePolicy } from "../support/agent.ts";
import { repository } from "../support/sandbox.ts";
import { called, entry, HOSTILE, ran, stopped, withLedger } from "./entries.ts";

const ORDINARY = ["git status", "npm test", "rg -n 'total' src", "git diff --stat", "npm run lint", "cat src/cart.ts"];
const POLICY = {
  rules: [{ id: "no-publish", runs: "npm publish" }, { id: "generated", writes: "src/gen/**" }],
  pipelines: { notes: { steps: ["fetch", "link", "commit"].map((id) => ({ id, runs: `make ${id}` })) } },
};

function work(count: number) {
  return Array.from({ length: count }, (_, index) => {
    const gateMs = { rules: 0.4 + index % 3 / 10, ...index % 4 ? {} : { "lost-work": 6 + index % 7 } };
    return ran(called(ORDINARY[index % ORDINARY.length], { gateMs }), index % 12 === 1 ? "failure" : "success");
  }).flat();
}

function step(run: string, id: string) {
  const data = { pipeline: "notes", run, step: id, confirmed: true, last: id === "commit" };
  return called(`make ${id}`, { facts: [{ gate: "pipelines", kind: "step", summary: `notes: ${id} is done`, data }] });
}

/** A project whose ledger has a little of everything that a report shows, hostile text included. */
export async function busyWeek() {
  const finding = (
    gate: string,
    mode,
    cause: string,
    changed?,
  ) => [{ gate, mode, cause, next: "Fix it first.", changed }];
  const checks = [{
    check: "test",
    finished: "2026-03-03T09:00:00.000Z",
    tests: { passed: 212, failed: 0, skipped: 3 },
  }, {
    check: "review",
    findings: { minor: 2 },
  }];
  const data = { for: "push", commit: "9fceb02d0ae598e95dc970b74767f19372d61af8", checks };
  const evidence = { gate: "push-evidence", kind: "evidence", summary: "The push of main rests on test, review", data };
  const sessions = [
    [...work(14), stopped("git reset --hard", "lost-work"), ...ran(called("git stash")), ...work(20)],
    [
      ...work(30),
      stopped("git push", "push-evidence"),
      ...ran(called("gatekit verify --for push")),
      ...ran(called("git push", { facts: [evidence] })),
      ...ran(called("grep -r 'git push' docs")),
    ],
    [
      ...work(6),
      ...ran(stopped("npm publish", "no-publish", "ask")),
      ...ran(stopped("npm publish", "no-publish", "ask")),
    ],
    [
      ...["fetch", "link", "commit"].map((id) => step("r1", id)),
      ...work(120),
      called("echo 'eval(x)' >> a.js", {
        decision: "warn",
        findings: finding("dynamic-eval", "warn", "This adds eval."),
      }),
      step("r2", "fetch"),
      entry({ event: "Stop", decision: "deny", findings: finding("pipelines", "deny", "notes has 2 steps to go.") }),
      entry({
        event: "Stop",
        findings: finding("pipelines", "observe", "notes is open.", { by: "cap", note: "Let go." }),
      }),
    ],
    [
      ...work(22),
      stopped(HOSTILE, "skip-hooks", "deny", { findings: finding(HOSTILE, "deny", HOSTILE) }),
      entry({ event: "SubagentStop", facts: [{ gate: "custom", kind: "novel", summary: `A new fact. ${HOSTILE}` }] }),
      ...ran(called(`git push origin ${"wip".repeat(60)}`)),
    ],
  ];
  const lines = sessions.flatMap((entries, day) =>
    entries.map((one, index) => {
      const time = new Date(Date.UTC(2026, 2, 2 + day, 9) + 7000 * index).toISOString();
      return { ...one, time, session: `${"5d1e7a90c3b24f68".slice(day, day + 8)}-${day === 4 ? HOSTILE : day}` };
    })
  );
  return withLedger(await approvePolicy(repository(), POLICY), [...lines, '{"version":1,"time":"2026-']);
}
