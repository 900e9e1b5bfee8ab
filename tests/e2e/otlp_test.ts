import { createRequire } from "node:module";
import { busyWeek } from "../report/week.ts";
import { assertEquals } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { npmPackage } from "./support/tools.ts";

// This version carries the codec that is generated from the protocol's own .proto files.
const require = createRequire(`${await npmPackage("@opentelemetry/otlp-transformer", "0.208.0")}/`);
const { ExportLogsServiceRequest: Request } =
  require("@opentelemetry/otlp-transformer/build/src/generated/root.js").opentelemetry.proto.collector.logs.v1;

Deno.test("log --otlp survives a round trip through OpenTelemetry's own codec", async () => {
  using sandbox = await busyWeek();
  const requests = (await gatekit(sandbox, ["log", "--otlp"])).stdout.trimEnd().split("\n").map((line) =>
    JSON.parse(line)
  );
  const records = requests.flatMap((request) => {
    const decoded = Request.decode(Request.encode(Request.fromObject(request)).finish());
    assertEquals(Request.verify(decoded), null);
    // The codec drops a field that the protocol lacks and converts a mistyped one, so either would show here.
    assertEquals(Request.toObject(decoded, { longs: String }), request);
    return decoded.resourceLogs[0].scopeLogs[0].logRecords;
  });
  const { entries } = JSON.parse((await gatekit(sandbox, ["log", "--json", "--all"])).stdout);
  const attribute = (record, name) => record.attributes.find(({ key }) => key === name).value;
  assertEquals(
    records.map((record) => [
      new Date(Number(BigInt(String(record.timeUnixNano)) / 1_000_000n)).toISOString(),
      attribute(record, "session.id").stringValue,
      attribute(record, "gatekit.decision").stringValue,
    ]),
    entries.map(({ time, session, decision }) => [time, session, decision]),
  );
  const denied = records.find(({ severityText }) => severityText === "ERROR");
  assertEquals(denied.body.stringValue, "deny: git reset --hard");
  assertEquals(attribute(denied, "gatekit.gates").arrayValue.values[0].stringValue, "lost-work");
});
