import { LedgerFollower } from "../../lib/ledger/follow.ts";
import { called, entry, HOSTILE, jsonLines, ran, stopped, withLedger } from "../report/entries.ts";
import { projectOf } from "../support/agent.ts";
import { assert, assertEquals, assertMatch, assertNotMatch } from "../support/assert.ts";
import { CLI, gatekit } from "../support/process.ts";
import { folder } from "../support/sandbox.ts";

const commandsOf = (entries) => entries.map(({ tool }) => tool.input.command);

Deno.test("log shows the latest page, and an id leads to the reason and the approve command", async () => {
  const many = Array.from({ length: 60 }, (_, index) => ran(called(`echo ${index}`))).flat();
  using sandbox = withLedger(folder(), [...many, stopped("git reset --hard", "lost-work")]);
  const lines = (await gatekit(sandbox, ["log"])).stdout.trimEnd().split("\n");
  assertEquals(lines.length, 40);
  assertMatch(lines[0], /pass +echo 21$/);
  assertMatch(lines[39], /deny +\[lost-work\] git reset --hard +lost-work objects\./);
  const [byId, byCode, missing] = await Promise.all(
    [lines[39].split(" ")[0], "c0dec0de", "zzzzzzz"].map((id) => gatekit(sandbox, ["log", id])),
  );
  assertMatch(byId.stdout, /git reset --hard[^]*Do it another way\.[^]* approve c0dec0de\n$/);
  assertEquals([byCode.stdout, missing.code], [byId.stdout, 1]);
});

Deno.test("log filters by session, gate, decision and time", async () => {
  using sandbox = withLedger(folder(), [
    called("old", { time: "2026-01-01T10:00:00.000Z" }),
    stopped("denied", "a"),
    stopped("asked", "b", "ask", { session: "other" }),
    called("watched", { findings: [{ gate: "a", mode: "observe", cause: "", next: "" }] }),
    called("new", { time: new Date().toISOString() }),
  ]);
  const table = {
    "--session oth": ["asked"],
    "--gate a": ["denied", "watched"],
    "--gate a --decision stopped": ["denied"],
    "--decision Ask --decision observe": ["asked", "watched"],
    "--since 1h": ["new"],
    "--until 2026-01-01": ["old"],
    "--since Yesterday --limit 1": ["new"],
    "--until 2026-01-02T09:00Z": ["old"],
    "--limit 2": ["watched", "new"],
  };
  await Promise.all(
    Object.entries(table).map(async ([flags, expected]) => {
      const { stdout } = await gatekit(sandbox, ["log", "--json", ...flags.split(" ")]);
      assertEquals(commandsOf(JSON.parse(stdout).entries), expected, flags);
    }),
  );
  for (
    const flags of [["--since", "soon"], ["--since", "2026-02-31"], ["--limit", "0"], [
      "--otlp",
      "--endpoint",
      "nowhere",
    ]]
  ) {
    assertEquals((await gatekit(sandbox, ["log", ...flags])).code, 2);
  }
});

Deno.test("log counts damaged lines, and keeps escapes as text", async () => {
  const damaged = [
    '{"version":1,"ti',
    entry({ time: "never" }),
    entry({ findings: [{ gate: 1 }] }),
    entry({ tool: 3 }),
  ];
  using sandbox = withLedger(folder(), [...damaged, stopped(HOSTILE, HOSTILE, "deny", { session: HOSTILE })]);
  const [page, full, json] = await Promise.all(
    [[], ["c0dec0de"], ["--json", "--all"]].map((args) => gatekit(sandbox, ["log", ...args])),
  );
  assertMatch(page.stderr, /Skipped 4 lines of the ledger: torn, or written by a newer gatekit/);
  assertEquals(page.stdout.split("\n").length, 2);
  for (const { stdout } of [page, full, json]) assert(![..."\x1b\x07\x9b\u202e"].some((char) => stdout.includes(char)));
  assertNotMatch(full.stdout, /^# Heading/m);
  const { entries, skipped } = JSON.parse(json.stdout);
  assertEquals([commandsOf(entries), skipped], [[HOSTILE], 4]);
});

Deno.test("log says what to do about an empty ledger, and creates nothing", async () => {
  using sandbox = folder();
  assertMatch((await gatekit(sandbox, ["log"])).stdout, /no calls yet[^]*doctor/);
  assertEquals(JSON.parse((await gatekit(sandbox, ["log", "--json"])).stdout).entries, []);
  assertEquals([...Deno.readDirSync(sandbox.root)], []);
});

Deno.test("LedgerFollower gives each new entry once, across rotations and half-written lines", () => {
  using sandbox = withLedger(folder(), [called("before")]);
  const path = (suffix = "") => sandbox.path(`.gatekit/ledger${suffix}.jsonl`);
  const append = (text) => Deno.writeTextFileSync(path(), text, { append: true });
  using follower = new LedgerFollower(projectOf(sandbox).store, () => assert(false));
  const line = jsonLines([called("one")]);
  append(line.slice(0, 30));
  assertEquals([...follower.fresh()], []);
  append(line.slice(30));
  Deno.renameSync(path(), path(".2"));
  append(jsonLines([called("two")]));
  Deno.renameSync(path(), path(".1"));
  assertEquals(commandsOf([...follower.fresh()]), ["one", "two"]);
  append(jsonLines([called("three")]));
  assertEquals(commandsOf([...follower.fresh(), ...follower.fresh()]), ["three"]);
});

Deno.test("log --follow goes on from the page", async () => {
  using sandbox = withLedger(folder(), [called("first")]);
  const [program, ...args] = [...CLI, "log", "--follow", "--json"];
  await using child = new Deno.Command(program, { args, cwd: sandbox.root, stdout: "piped" }).spawn();
  const seen = [];
  for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
    if (seen.push(JSON.parse(text)) === 2) break;
    Deno.renameSync(sandbox.path(".gatekit/ledger.jsonl"), sandbox.path(".gatekit/ledger.1.jsonl"));
    withLedger(sandbox, [called("second")]);
  }
  assertEquals(commandsOf(seen), ["first", "second"]);
});

Deno.test("log --otlp --endpoint posts every entry, tries again when told to, and reports a refusal", async () => {
  using sandbox = withLedger(folder(), Array.from({ length: 501 }, () => called("ls")));
  const received = [];
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { length } = (await request.json()).resourceLogs[0].scopeLogs[0].logRecords;
    if (!request.url.endsWith("/v1/logs")) return new Response("no such path", { status: 404 });
    received.push([length, request.headers.get("x-team")]);
    return received.length === 1
      ? new Response("", { status: 503, headers: { "retry-after": "0" } })
      : Response.json({});
  });
  const post = (path) =>
    gatekit(sandbox, ["log", "--otlp", "--endpoint", `http://127.0.0.1:${server.addr.port}${path}`], {
      env: { OTEL_EXPORTER_OTLP_HEADERS: "x-team=a%20b" },
    });
  assertMatch((await post("")).stderr, /Sent 501 entries/);
  assertEquals(received, [[500, "a b"], [500, "a b"], [1, "a b"]]);
  const refused = await post("/wrong");
  assertEquals(refused.code, 1);
  assertMatch(refused.stderr, /answered 404 no such path/);
});
