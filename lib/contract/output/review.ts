import { messageOf } from "../../base/errors.ts";
import { isRecord, parseOrNothing } from "../../base/json.ts";
import { SEVERITIES, severityOf } from "../policy.ts";
import { field, knownSeverity, type ReviewFinding, Unreadable } from "./finding.ts";
import { plainOutput } from "./plain.ts";
import { readSarif } from "./sarif.ts";

const LISTS = ["findings", "issues", "results", "vulnerabilities", "comments", "problems", "violations"];
const LABELLED =
  /^(?:\d+[.)] )?(?:severity ?[:=] ?)?(?:\[(\w+)\]:?|(\w+)(?: \([^)]*\))? ?:|([A-Z]+) [-–—] |(?<=severity ?[:=] ?)(\w+))(.*)$/i;
const NOTHING =
  /^(none|no (findings?|issues?|problems?)( (were )?found)?|(findings|issues): ?(none|0)|0 findings|lgtm)[.!]?$/i;
const NONE_AT_LEVEL = /^(none( found)?|0|n\/a)\.?$/i;
/** A program that could not do its work says "Error: ...", and that is no review. */
const COMPLAINT = /^(Error|Warning|Note|Info|Fatal|error|warning|note|info|fatal):/;

/** Reads SARIF, JSON or `SEVERITY: text` lines. Throws `Unreadable`: silence is not a clean review. */
export function readFindings(output: string): ReviewFinding[] {
  const text = plainOutput(output).trim();
  if (!text) throw new Unreadable("it printed nothing");
  const whole = parse(text);
  if (!whole.fault) return fromJson(whole.value);

  const lines = text.split("\n").map(withoutMarkup);
  const labelled = lines.flatMap((line) => fromLine(line) ?? []);
  const documents = jsonBlocks(text).map(parse);
  const fault = documents.find(({ fault }) => fault)?.fault;
  if (fault && (!labelled.length || /"(severity|level)"/i.test(text))) {
    throw new Unreadable(`its JSON is broken or cut short (${fault})`);
  }
  const isReview = (line: string) => NOTHING.test(line) || (fromLine(line) && !COMPLAINT.test(line));
  if (!documents.length && !lines.some(isReview)) {
    throw new Unreadable('it has no SARIF, JSON or `SEVERITY: text` line, and does not say "No findings"');
  }
  return [
    ...labelled.filter(({ text }) => !NONE_AT_LEVEL.test(text)),
    ...documents.flatMap(({ value, fault }) => fault ? [] : fromJson(value)),
  ];
}

/** One JSON document, or a list of the objects that stand one on each line. */
function parse(text: string): { value?: unknown; fault?: string } {
  const lines = text.split("\n").filter((line) => line.trim());
  try {
    const isJsonLines = lines.length > 1 && isRecord(parseOrNothing(lines[0]));
    return { value: isJsonLines ? lines.map((line) => JSON.parse(line)) : JSON.parse(text) };
  } catch (error) {
    const hasStrayComma = /,\s*[\]}]\s*([,\]}]|$)/m.test(text);
    return { fault: hasStrayComma ? "it has a trailing comma" : messageOf(error).replace(/\s+/g, " ") };
  }
}

/** A model puts words around its JSON, and a task runner a banner before it. */
function jsonBlocks(text: string): string[] {
  const fenced = [...text.matchAll(/^```(jsonl?|sarif)?[ \t]*\n([^]*?)^```/gim)]
    .filter(([, language, block]) => language || /^\s*[[{]/.test(block)).map(([, , block]) => block);
  const start = text.search(/^(\{\s*"|\[\s*[{\]])/m);
  if (fenced.length || start < 0) return fenced;
  return [text.slice(start, Math.max(text.lastIndexOf("}"), text.lastIndexOf("]")) + 1)];
}

/** A line without emphasis, bullet or check box, with plain spaces and signs. A table's row becomes `[LEVEL] the rest`. */
function withoutMarkup(written: string): string {
  const line = written.slice(0, 1000).normalize("NFKC").replace(/[*`\0\u200b\ufeff]|__/g, "").replace(/\s+/g, " ");
  const bare = (text: string) => text.replace(/^[^\p{L}\d[]+/u, "").replace(/^\[[ xX]\] /, "").trim();
  const cells = /^ ?\|/.test(line) ? line.split("|").map(bare).filter(Boolean) : [];
  const levels = cells.filter((cell) => SEVERITIES.some((level) => level === cell.toLowerCase()));
  return levels.length === 1 ? `[${levels[0]}] ${cells.filter((cell) => cell !== levels[0]).join(" ")}` : bare(line);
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

function fromJson(document: unknown): ReviewFinding[] {
  if (Array.isArray(document)) return document.map(fromObject);
  if (field(document, "is_error", "error")) throw new Unreadable("it reports an error of its own");
  if (field(document, "runs")) return readSarif(document);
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
  const severity = knownSeverity(field(details, "severity", "level", "issue_severity", "priority"));
  const place = [field(finding, "file", "path", "filename"), field(finding, "line")].filter(Boolean).join(":");
  const text = field(details, "message", "text", "title", "description", "summary", "issue_text", "name") ?? "";
  return { severity, text: `${place} ${text}`.trim() };
}
