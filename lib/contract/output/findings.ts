import { isRecord, quoteValue } from "../../base/json.ts";
import { type Severity, severityOf } from "../policy.ts";
import { plainOutput } from "./report.ts";

/** One thing that a reviewer found. */
export interface ReviewFinding {
  severity: Severity;
  text: string;
  /** It has the gravest level of a scale that has no `critical`, as SARIF's `error` is. */
  isGravest?: boolean;
}

/** Why a review's output cannot be read, as a clause. */
export class Unreadable extends Error {}

const LISTS = ["findings", "issues", "results", "vulnerabilities", "comments", "problems", "violations"];
const LABELLED =
  /^(?:\d+[.)] )?(?:severity ?[:=] ?)?(?:\[(\w+)\]:?|(\w+)(?: \([^)]*\))? ?:|([A-Z]+) [-–—] |(?<=severity ?[:=] ?)(\w+))(.*)$/i;
const NOTHING =
  /^(none|no (findings?|issues?|problems?)( (were )?found)?|(findings|issues): ?(none|0)|0 findings|lgtm)[.!]?$/i;

/** Reads SARIF, JSON or `SEVERITY: text` lines. Throws `Unreadable`: silence is not a clean review. */
export function readFindings(output: string): ReviewFinding[] {
  const text = plainOutput(output).trim();
  if (!text) throw new Unreadable("it printed nothing");
  const whole = parsed(text);
  if (whole !== undefined) return fromJson(whole);
  const lines = text.split("\n").filter((line) => line.trim());
  if (lines.every((line) => isRecord(parsed(line)))) return fromJson(lines.map(parsed));

  // A model puts words around its JSON, and a task runner a banner before it.
  const fenced = [...text.matchAll(/^```(json|sarif)?[ \t]*\n([^]*?)^```/gm)]
    .filter(([, language, block]) => language || /^\s*[[{]/.test(block)).map(([, , block]) => block);
  const start = text.search(/^(\{\s*"|\[\s*[{\]])/m);
  const blocks = fenced.length || start < 0
    ? fenced
    : [text.slice(start, Math.max(text.lastIndexOf("}"), text.lastIndexOf("]")) + 1)];
  const plain = lines.map((line) => line.slice(0, 1000).replace(/[*`]|__/g, "").replace(/^[^\p{L}\d[]+/u, "").trim());
  const labelled = plain.map(fromLine).filter((finding) => finding !== undefined);
  const documents = blocks.map(parsed);
  if (documents.includes(undefined) && (!labelled.length || /"(severity|level)"/i.test(text))) {
    throw new Unreadable("its JSON is broken or cut short");
  }
  // A program that could not do its work says "Error: ...", and that is no review.
  const isReview = plain.some((line) =>
    fromLine(line) && !/^(Error|Warning|Note|Info|Fatal|error|warning|note|info|fatal):/.test(line)
  );
  if (!isReview && !documents.length && !plain.some((line) => NOTHING.test(line))) {
    throw new Unreadable('it has no SARIF, JSON or `SEVERITY: text` line, and does not say "No findings"');
  }
  return [
    ...labelled.filter(({ text }) => !/^(none( found)?|0|n\/a)\.?$/i.test(text)),
    ...documents.flatMap((document) => document === undefined ? [] : fromJson(document)),
  ];
}

function fromLine(line: string): ReviewFinding | undefined {
  const [, bracketed, beforeColon, beforeDash, named, text] = LABELLED.exec(line) ?? [];
  const severity = severityOf(bracketed ?? beforeColon ?? beforeDash ?? named ?? "");
  if (severity) return { severity, text: text.trim() };
  // Compilers and scanners put the place first.
  const [, place, word = "", rest] = /^(\S+:\d+): (\w+): (.*)$/.exec(line) ?? [];
  const level = severityOf(word);
  return level && { severity: level, text: `${place} ${rest}` };
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
}

function field(value: unknown, ...names: string[]): unknown {
  const entries = isRecord(value) ? Object.entries(value) : [];
  return names.values().map((name) => entries.find(([key]) => key.toLowerCase() === name)?.[1]).find((found) =>
    found != null
  );
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

function fromJson(document: unknown): ReviewFinding[] {
  if (Array.isArray(document)) return document.map(fromObject);
  if (field(document, "is_error", "error")) throw new Unreadable("it reports an error of its own");
  if (field(document, "runs")) return fromSarif(listOf(field(document, "runs")));
  const lists = LISTS.map((name) => field(document, name)).filter((list) => typeof list === "object");
  if (lists.length) return lists.flatMap((list) => Object.values(list!)).map(fromObject);
  // The JSON output of a model's CLI wraps its answer.
  const answer = field(document, "structured_output", "result", "response");
  if (answer !== undefined) return typeof answer === "string" ? readFindings(answer) : fromJson(answer);
  if (field(document, "severity")) return [fromObject(document)];
  throw new Unreadable('its JSON has no list of "findings"');
}

function fromObject(finding: unknown): ReviewFinding {
  const asLine = typeof finding === "string" && fromLine(finding);
  if (asLine) return asLine;
  const details = field(finding, "extra") ?? finding;
  const word = field(details, "severity", "level", "issue_severity", "priority");
  const severity = severityOf(`${word}`);
  if (!severity) throw new Unreadable(`a finding has the severity ${quoteValue(word)}, which is not known`);
  const place = [field(finding, "file", "path", "filename"), field(finding, "line")].filter(Boolean).join(":");
  const text = field(details, "message", "text", "title", "description", "summary", "issue_text", "name") ?? "";
  return { severity, text: `${place} ${text}`.trim() };
}

function fromSarif(runs: unknown[]): ReviewFinding[] {
  if (!runs.length) throw new Unreadable("its SARIF has no run");
  return runs.flatMap((run) => {
    const results = field(run, "results");
    const hasFailed = listOf(field(run, "invocations")).some((one) => field(one, "executionsuccessful") === false);
    if (!Array.isArray(results) || hasFailed) throw new Unreadable("its SARIF shows a scan that did not finish");
    const tool = field(run, "tool");
    const rules = [field(tool, "driver"), ...listOf(field(tool, "extensions"))].flatMap((part) =>
      listOf(field(part, "rules"))
    );
    return results.filter(stands).map((result) => {
      const id = field(result, "ruleid");
      const rule = id ? rules.find((rule) => field(rule, "id") === id) : rules[Number(field(result, "ruleindex"))];
      const property = (name: string) =>
        field(field(result, "properties"), name) ?? field(field(rule, "properties"), name);
      const text = [id, field(field(result, "message"), "text")].filter(Boolean).join(": ");
      const rated = severityOfScore(Number(property("security-severity"))) ?? severityOf(`${property("severity")}`);
      if (rated) return { severity: rated, text };
      const level = field(result, "level") ?? field(field(rule, "defaultconfiguration"), "level") ?? "warning";
      return { ...fromObject({ level, text }), isGravest: level === "error" };
    });
  });
}

function stands(result: unknown): boolean {
  const isSuppressed = listOf(field(result, "suppressions")).some((one) =>
    (field(one, "status") ?? "accepted") === "accepted"
  );
  return !isSuppressed && field(result, "baselinestate") !== "absent" &&
    !/^(pass|notApplicable)$/.test(`${field(result, "kind")}`);
}

/** The bands of CVSS. */
function severityOfScore(score: number): Severity | undefined {
  return score >= 9 ? "critical" : score >= 7 ? "high" : score >= 4 ? "medium" : score > 0 ? "low" : undefined;
}
