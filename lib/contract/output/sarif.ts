import { type Severity, severityOf } from "../policy.ts";
import { field, knownSeverity, type ReviewFinding, Unreadable } from "./finding.ts";

/** The results of a SARIF document that still stand. */
export function readSarif(document: unknown): ReviewFinding[] {
  const runs = listIn(document, "runs");
  if (!runs.length) throw new Unreadable("its SARIF has no run");
  return runs.flatMap((run) => {
    const results = field(run, "results");
    const hasFailed = listIn(run, "invocations").some((one) => field(one, "executionsuccessful") === false);
    if (!Array.isArray(results) || hasFailed) throw new Unreadable("its SARIF shows a scan that did not finish");
    const tool = field(run, "tool");
    const rules = [field(tool, "driver"), ...listIn(tool, "extensions")].flatMap((part) => listIn(part, "rules"));
    return results.filter(stands).map((result) => {
      const id = field(result, "ruleid");
      const rule = id ? rules.find((rule) => field(rule, "id") === id) : rules[Number(field(result, "ruleindex"))];
      const property = (name: string) =>
        field(field(result, "properties"), name) ?? field(field(rule, "properties"), name);
      const text = [id, field(field(result, "message"), "text")].filter(Boolean).join(": ");
      const rated = severityOfScore(Number(property("security-severity"))) ?? severityOf(`${property("severity")}`);
      if (rated) return { severity: rated, text };
      const level = field(result, "level") ?? field(field(rule, "defaultconfiguration"), "level") ?? "warning";
      return { severity: knownSeverity(level), text, isGravest: level === "error" };
    });
  });
}

function stands(result: unknown): boolean {
  const isSuppressed = listIn(result, "suppressions").some((one) =>
    (field(one, "status") ?? "accepted") === "accepted"
  );
  return !isSuppressed && field(result, "baselinestate") !== "absent" &&
    !/^(pass|notApplicable)$/.test(`${field(result, "kind")}`);
}

/** The bands of CVSS. */
function severityOfScore(score: number): Severity | undefined {
  return score >= 9 ? "critical" : score >= 7 ? "high" : score >= 4 ? "medium" : score > 0 ? "low" : undefined;
}

function listIn(value: unknown, name: string): unknown[] {
  const list = field(value, name);
  return Array.isArray(list) ? list : [];
}
