import { GatekitError, messageOf } from "../../base/errors.ts";
import { basename } from "../../base/path.ts";
import { VERSION } from "../../base/version.ts";
import type { LedgerEntry, Verdict } from "../../ledger/entry.ts";
import { callText, entryId, entrySubject } from "./describe.ts";

const SEVERITY: Record<Verdict, [number, string]> = {
  pass: [9, "INFO"],
  warn: [13, "WARN"],
  ask: [14, "WARN2"],
  deny: [17, "ERROR"],
};
const RETRIED_STATUSES = [429, 502, 503, 504];
const TRIES = 3;

function anyValue(value: unknown): object {
  if (Array.isArray(value)) return { arrayValue: { values: value.map(anyValue) } };
  if (typeof value === "object" && value) return { kvlistValue: { values: keyValues(value) } };
  // Protocol buffers refuse half a surrogate pair, which cutting a long text can leave.
  return typeof value === "number" ? { doubleValue: value } : { stringValue: String(value).toWellFormed() };
}

function keyValues(fields: object): object[] {
  return Object.entries(fields).filter(([, value]) => value !== undefined)
    .map(([key, value]) => ({ key, value: anyValue(value) }));
}

function logRecord(entry: LedgerEntry, root: string): object {
  const { decision, tool, findings, facts } = entry;
  const [severityNumber, severityText] = SEVERITY[decision];
  const time = `${Math.max(0, Date.parse(entry.time))}000000`;
  return {
    timeUnixNano: time,
    observedTimeUnixNano: time,
    severityNumber,
    severityText,
    eventName: "gatekit.decision",
    body: anyValue(`${decision}: ${entrySubject(entry, root)}`),
    attributes: keyValues({
      "log.record.uid": `${Date.parse(entry.time)}-${entryId(entry)}`,
      "session.id": entry.session,
      "gen_ai.agent.id": entry.agent,
      "gen_ai.tool.name": tool?.name,
      "gen_ai.tool.call.id": tool?.id,
      "gatekit.event": entry.event,
      "gatekit.host": entry.host,
      "gatekit.decision": decision,
      "gatekit.call": tool?.input && callText(tool, root),
      "gatekit.outcome": entry.outcome,
      "gatekit.duration_ms": entry.ms,
      "gatekit.gates": findings && [...new Set(findings.map(({ gate }) => gate))],
      "gatekit.findings": findings?.map(({ gate, mode, cause, next, changed }) => (
        { gate, mode, cause, next, changed_by: changed?.by }
      )),
      "gatekit.facts": facts?.map(({ gate, kind, summary }) => ({ gate, kind, summary })),
    }),
  };
}

/** Entries as one `ExportLogsServiceRequest` in OTLP/JSON, on one line. */
export function otlpRequest(entries: LedgerEntry[], root: string): string {
  const attributes = keyValues({
    "service.name": "gatekit",
    "service.version": VERSION,
    "host.name": Deno.hostname(),
    "gatekit.project": basename(root),
  });
  const logRecords = entries.map((entry) => logRecord(entry, root));
  const scopeLogs = [{ scope: { name: "gatekit", version: VERSION }, logRecords }];
  return JSON.stringify({ resourceLogs: [{ resource: { attributes }, scopeLogs }] });
}

/** Posts one request to a collector, and tries again while it is busy. Throws unless it took every record. */
export async function postOtlp(url: URL, headers: Headers, body: string): Promise<void> {
  const refused = (why: string) =>
    new GatekitError(
      `The collector at ${url.origin}${url.pathname} ${why}.`,
      "Check that it takes OTLP over HTTP there, usually on port 4318. The ledger is unchanged.",
    );
  for (let attempt = 1;; attempt++) {
    // A redirect is not followed: it would take the log and the headers to a place that nobody named.
    const response = await fetch(url, {
      method: "POST",
      headers,
      body,
      redirect: "manual",
      signal: AbortSignal.timeout(30_000),
    }).catch((error) => {
      throw refused(`cannot be reached: ${messageOf(error.cause ?? error)}`);
    });
    const answer = await response.text();
    const rejected = /"rejectedLogRecords": ?"?([1-9]\d*)/.exec(answer)?.[1];
    if (response.ok && rejected) throw refused(`rejected ${rejected} of the records: ${answer.slice(0, 200)}`);
    if (response.ok) return;
    if (attempt === TRIES || !RETRIED_STATUSES.includes(response.status)) {
      throw refused(`answered ${response.status} ${answer.slice(0, 200)}`.trim());
    }
    const seconds = Number(response.headers.get("retry-after") ?? attempt);
    await new Promise((resume) => setTimeout(resume, 1000 * Math.min(30, seconds >= 0 ? seconds : attempt)));
  }
}
