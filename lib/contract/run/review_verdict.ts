import { counted } from "../../base/words.ts";
import { type ReviewFinding, Unreadable } from "../output/finding.ts";
import { readFindings } from "../output/review.ts";
import { type Check, SEVERITIES, type Severity } from "../policy.ts";
import type { RunOutcome } from "../receipt.ts";
import { quoted } from "../words.ts";

/** Judges a review by what it found. */
export function judgeReview(
  { max, exitCodes = [0] }: NonNullable<Check["findings"]>,
  output: string,
  exitCode: number,
): RunOutcome {
  let found: ReviewFinding[];
  try {
    found = readFindings(output);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    const exit = exitCode ? `it exited with ${exitCode}, and ` : "";
    return { verdict: "unverified", reason: `${exit}its findings cannot be read: ${error.message}` };
  }
  const findings: RunOutcome["findings"] = {};
  for (const { severity } of found) findings[severity] = (findings[severity] ?? 0) + 1;
  const limited = SEVERITIES.filter((level) => max[level] !== undefined);
  for (const level of limited) {
    const held = found.filter((finding) => limitFor(finding, limited) === level);
    if (held.length <= max[level]!) continue;
    const texts = quoted(held.map(({ text }) => text));
    return {
      verdict: "fail",
      findings,
      reason: `it has ${counted(held.length, `${level} finding`)}, over the limit of ${max[level]}: ${texts}`,
    };
  }
  if (!exitCodes.includes(exitCode)) {
    return { verdict: "unverified", findings, reason: `it exited with ${exitCode}, so the review may not be complete` };
  }
  return {
    verdict: "pass",
    findings,
    reason: found.length ? `${counted(found.length, "finding")}, within the limits` : "no findings",
  };
}

/** A level without a limit counts toward the next one below it, so `high: 0` lets no critical finding through. */
function limitFor({ severity, isGravest }: ReviewFinding, limited: Severity[]): Severity | undefined {
  return limited.find((level) => SEVERITIES.indexOf(level) >= SEVERITIES.indexOf(severity)) ??
    (isGravest ? "critical" : undefined);
}
