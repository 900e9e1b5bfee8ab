import { Unreadable } from "../../lib/contract/output/finding.ts";
import { readFindings } from "../../lib/contract/output/review.ts";
import { readTests } from "../../lib/contract/output/tests.ts";
import { judgeReview } from "../../lib/contract/run/review_verdict.ts";
import { assertEquals, assertMatch, assertThrows } from "../support/assert.ts";

const captured = (name: string) => Deno.readTextFileSync(`${import.meta.dirname}/fixtures/${name}.txt`);

function counts(output: string) {
  const report = readTests(output);
  return report &&
    [report.passed, report.failed, report.skipped, ...report.names.failed, ...report.trouble ? ["trouble"] : []];
}

Deno.test("readTests() reads what real runners print for two passes, a failure and a skip", () => {
  const expected = {
    bun: [2, 1, 1, "cart > rounds"],
    bun_agent: [2, 1, 1, "cart > rounds"],
    bun_color: [2, 1, 1, "cart > rounds"],
    cargo: [2, 1, 1, "rounds"],
    cargo_quiet: [2, 1, 1, "rounds"],
    deno: [3, 1, 1, "rounds"],
    deno_junit: [3, 1, 1, "./cart_test.ts > rounds"],
    deno_tap: [2, 1, 1, "rounds"],
    go: [0, 1, 0, "TestRounds"],
    go_json: [2, 1, 1, "TestRounds"],
    go_pass: [1, 0, 0],
    go_verbose: [2, 1, 1, "TestRounds"],
    jest: [2, 1, 1, "cart › rounds"],
    jest_verbose: [2, 1, 1, "cart › rounds"],
    mocha: [2, 1, 1],
    node_junit: [2, 1, 1, "test > rounds"],
    node_spec: [2, 1, 1, "rounds"],
    node_tap: [2, 1, 1, "cart > rounds"],
    pytest: [2, 1, 1, "test_cart.py::test_rounds"],
    pytest_quiet: [2, 1, 1, "test_cart.py::test_rounds"],
    pytest_teardown: [2, 1, 1, "test_cart.py::test_rounds"],
    pytest_verbose: [2, 1, 1, "test_cart.py::test_rounds"],
    vitest: [2, 1, 1, "cart.test.mjs > cart > rounds"],
    vitest_verbose: [2, 1, 1, "cart.test.mjs > cart > rounds"],
  };
  for (const [name, result] of Object.entries(expected)) {
    assertEquals(counts(captured(name)), result, `${name}: ${counts(captured(name))}`);
    assertEquals(readTests(captured(name))!.isMiscounted, undefined, name);
    assertEquals(counts(captured(name).replaceAll("\n", "\r\n")), result, name);
  }
});

Deno.test("readTests() names the same tests however long they took", () => {
  for (const name of ["deno", "jest_verbose", "node_spec", "vitest_verbose"]) {
    for (const time of ["921µs", "40ns", "1.5ms", "2s", "1m11s"]) {
      assertEquals(
        readTests(captured(name).replace(/[\d.]+ ?ms\b/g, time)),
        readTests(captured(name)),
        `${name}: ${time}`,
      );
    }
  }
});

Deno.test("readTests() tells a run of no tests from output that is not about tests", () => {
  for (const runner of ["bun", "deno", "go", "jest", "node", "pytest", "vitest"]) {
    assertEquals(counts(captured(`${runner}_none`)), [0, 0, 0], runner);
  }
  assertEquals(counts(captured("deno_filtered")), [0, 0, 0]);
  for (const other of ["", "Checked 12 files", "ok", "Found 3 errors in 2 files."]) {
    assertEquals(counts(other), undefined);
  }
});

Deno.test("readTests() adds runners up, and notices a report that is not whole", () => {
  assertEquals(counts(captured("cargo") + captured("pytest"))?.slice(0, 3), [4, 2, 2]);
  assertEquals(counts("web test:       Tests  2 passed (2)\napi:test: Tests:       1 passed, 1 total"), [3, 0, 0]);
  assertEquals(counts("# tests 3\n# pass 3\n# fail 0"), [3, 0, 0]);
  assertEquals(counts("Ran 3 tests in 0.001s\n\nOK (skipped=1)"), [2, 0, 1]);
  assertEquals(counts('<testsuite tests="1"><testcase name="a &amp; b"><error/></testcase></testsuite>'), [
    0,
    1,
    0,
    "a & b",
  ]);
  for (const broken of ['<testsuite><testcase name="a"/>', "TAP version 14\nok 1", "ok 1\n1..1\nBail out!"]) {
    assertEquals(counts(broken), [1, 0, 0, "trouble"], broken);
  }
});

Deno.test("readTests() counts every run in mixed output, and nothing that a test printed", () => {
  const unittest = (count: number, verdict: string) => `....\n-----\nRan ${count} tests in 0.001s\n\n${verdict}\n`;
  assertEquals(counts(unittest(3, "OK (skipped=1)") + unittest(4, "OK")), [6, 0, 1]);
  assertEquals(counts(unittest(3, "OK") + unittest(4, "FAILED (failures=1)")), [6, 1, 0]);
  assertEquals(counts("ok 200\nok 1\n  2 passing (3ms)"), [2, 0, 0]);
  assertEquals(counts("ok 1 a\nok 200\nnot ok 500\nok 2 b\n1..2"), [2, 0, 0]);
  assertEquals(counts("ok 200"), undefined);
  assertEquals(counts("(skip) a\n(pass) b\n1 tests skipped:\n(skip) a\n 1 pass\n 1 skip\nRan 2 tests across 1 file."), [
    1,
    0,
    1,
  ]);
  const runners = ["bun", "cargo", "go_verbose", "jest", "mocha", "node_spec", "node_tap", "pytest", "vitest"];
  for (const first of runners) {
    for (const second of runners) {
      assertEquals(counts(captured(first) + captured(second))?.slice(0, 3), [4, 2, 2], `${first}, ${second}`);
    }
  }
  assertEquals(readTests("collected 4 items\n5 passed in 0.1s")!.isMiscounted, true);
});

const sarif = (...results: object[]) =>
  JSON.stringify({
    runs: [{ tool: { driver: { rules: [{ id: "sqli", properties: { "security-severity": "9.8" } }] } }, results }],
  });

Deno.test("readFindings() reads SARIF, JSON and lines as reviewers write them", () => {
  const cases: [string, string[]][] = [
    ["CRITICAL: a\nlow: b\nSome prose.", ["critical", "low"]],
    ["## Review\r\n1. **High**: a\r\n- [MEDIUM] b\r\n🔴 Critical (security): c\r\n### CRITICAL - d", [
      "high",
      "medium",
      "critical",
      "critical",
    ]],
    ["**Severity:** High\nsrc/a.c:3:1: warning: b", ["high", "medium"]],
    ["HIGH\u00a0: a\nHIGH：b\n1.  LOW: c\n2.\tLOW  - d\n- [ ] INFO: e", ["high", "high", "low", "low", "info"]],
    ["| # | Severity | Note |\n|---|---|---|\n| 1 | 🔴 **High** | a |\n\nLOW: b", ["high", "low"]],
    ["| Critical | High |\n|---|---|\n| 0 | 0 |\n\n| Low | 0 |\nNo\u00a0findings", []],
    ['```JSON\n{"severity":"low"}\n{"severity":"high"}\n```', ["low", "high"]],
    ["No findings.", []],
    ["Critical: none\nHigh: 0", []],
    ["[]", []],
    ['\ufeff{"findings":[{"Severity":"Blocker","message":"a"}]}', ["critical"]],
    ['{"severity":"low"}\n{"severity":"high"}', ["low", "high"]],
    ['Here it is:\n```json\n[{"severity":"critical"}]\n```', ["critical"]],
    ['> shop@1 review\n{"issues":[{"level":"warning"}]}', ["medium"]],
    ['{"type":"result","is_error":false,"result":"HIGH: a"}', ["high"]],
    [sarif({ ruleId: "sqli", level: "note" }, { level: "error" }, {}, { level: "error", suppressions: [{}] }), [
      "critical",
      "high",
      "medium",
    ]],
  ];
  for (const [output, levels] of cases) {
    assertEquals(readFindings(output).map(({ severity }) => severity), levels, output);
  }
});

Deno.test("readFindings() refuses what it cannot read", () => {
  const outputs = [
    " \n",
    "I could not open the diff.",
    "Error: rate limit exceeded",
    "Warning: no API key is set",
    "{}",
    '{"findings":[{"severity":"critical"',
    'LOW: a\n{"findings":[{"severity":"critical"',
    '[{"severity":"dire"}]',
    '{"error":"quota","findings":[]}',
    '{"runs":[]}',
    '{"runs":[{"results":[],"invocations":[{"executionSuccessful":false}]}]}',
  ];
  for (const output of outputs) assertThrows(() => readFindings(output), Unreadable, output);
  assertThrows(() => readFindings('{"findings":[{"severity":"low"},\n]}'), /a trailing comma/);
});

Deno.test("judgeReview() counts a level without a limit toward the next one below", () => {
  const verdict = (max: object, output: string, exitCode = 0) =>
    judgeReview({ max, exitCodes: [0, 1] }, output, exitCode).verdict;
  assertEquals(verdict({ critical: 0 }, "HIGH: a", 1), "pass");
  assertEquals(verdict({ high: 0 }, "CRITICAL: a"), "fail");
  assertEquals(verdict({ critical: 0, high: 1 }, sarif({ level: "error" })), "pass");
  assertEquals(verdict({ critical: 0 }, sarif({ level: "error" })), "fail");
  assertMatch(judgeReview({ max: { low: 1 } }, "LOW: a\nMEDIUM: b", 0).reason, /2 low findings, over the limit of 1/);
});

Deno.test("readTests() reads JUnit as runners really write it", () => {
  const suite = (cases: string) => `<testsuite name="s">${cases}</testsuite>`;
  const failing = (name: string, body = "") => `<testcase name=${name}><failure>${body}</failure></testcase>`;
  const cases: [string, unknown[]][] = [
    [suite(failing('"a < b"') + "<testcase name='c > d'/>"), [1, 1, 0, "a < b"]],
    [suite(failing(`"x name='y'"`)), [0, 1, 0, "x name='y'"]],
    [suite(failing('"&#x1F600;&#10;&amp;lt;&nbsp;"')), [0, 1, 0, "😀\n&lt;&nbsp;"]],
    [suite(failing('"a"', "\0 <div> is not 1 < 2 & more")), [0, 1, 0, "a"]],
    [suite(`<!-- ${failing('"a"')} --><testcase name="b"><![CDATA[<error/>]]></testcase>`), [1, 0, 0]],
    [`<?xml version="1.0"?><!DOCTYPE testsuite><!-- made today -->${suite(failing('"a"'))}`, [0, 1, 0, "a"]],
    [`Building <app>\n${suite(failing('"a"'))}\nat <anonymous>\n${suite('<testcase name="b"/>')}`, [1, 1, 0, "a"]],
    ['<testsuite tests="5" failures="1" errors="1" skipped="1"/>', [2, 2, 1]],
    ['<testsuite name="s" tes', [0, 0, 0, "trouble"]],
  ];
  for (const [xml, expected] of cases) assertEquals(counts(xml), expected, xml);
});

Deno.test("readTests() reads every TAP stream in the output", () => {
  assertEquals(counts("TAP version 13\nok 1 a\n1..1\nTAP version 13\nnot ok 1 b \\#2\n1..1"), [1, 1, 0, "b \\#2"]);
});
