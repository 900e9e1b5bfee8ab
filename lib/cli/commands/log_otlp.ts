import type { LedgerEntry } from "../../ledger/entry.ts";
import { counted } from "../../base/words.ts";
import { otlpRequest, postOtlp } from "../report/otlp.ts";
import { type CliCall, UsageError } from "../command.ts";
import type { LogOutput } from "./log_output.ts";
import { print, printError } from "../terminal.ts";

/** Writes entries as OpenTelemetry logs: one request a line, or to the collector that `--endpoint` names. */
export function otlpOutput({ value, has, project: { root } }: CliCall): LogOutput {
  const endpoint = value("endpoint");
  if (endpoint === undefined) {
    const write = (entries: LedgerEntry[]) => print(otlpRequest(entries, root));
    return { write, end: ({ shown }) => shown || has("follow") ? undefined : write([]) };
  }
  const [url, headers] = [collectorUrl(endpoint), collectorHeaders()];
  return {
    write: (entries) => postOtlp(url, headers, otlpRequest(entries, root)),
    end: ({ shown }) => printError(`Sent ${counted(shown, "entry", "entries")} to ${url.origin}${url.pathname}.`),
  };
}

function collectorUrl(written: string): URL {
  const url = URL.parse(written);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new UsageError(`--endpoint cannot be "${written}".`, "Give a URL such as http://localhost:4318.");
  }
  if (url.pathname === "/") url.pathname = "/v1/logs";
  return url;
}

/** Headers come from OpenTelemetry's own variables, which keeps a token out of the list of processes. */
function collectorHeaders(): Headers {
  const variable = ["OTEL_EXPORTER_OTLP_LOGS_HEADERS", "OTEL_EXPORTER_OTLP_HEADERS"].find((name) => Deno.env.get(name));
  const headers = new Headers({ "content-type": "application/json" });
  for (const pair of variable ? Deno.env.get(variable)!.split(",").filter((pair) => pair.trim()) : []) {
    const [, name = "", text = ""] = /^([^=]*)=(.*)$/.exec(pair) ?? [];
    try {
      headers.set(name.trim(), decodeURIComponent(text.trim()));
    } catch {
      throw new UsageError(`${variable} cannot be read.`, "Write it as name=value,name=value, with %20 for a space.");
    }
  }
  return headers;
}
