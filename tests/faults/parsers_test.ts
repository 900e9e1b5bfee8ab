import * as fc from "fast-check";
import { builtinGates } from "../../hooks/catalog.ts";
import { parseDuration } from "../../lib/base/duration.ts";
import { GatekitError } from "../../lib/base/errors.ts";
import { compileGlob } from "../../lib/base/glob.ts";
import { compilePathPatterns } from "../../lib/base/path_patterns.ts";
import { Unreadable } from "../../lib/contract/output/finding.ts";
import { readFindings } from "../../lib/contract/output/review.ts";
import { readTests } from "../../lib/contract/output/tests.ts";
import { readCriteria } from "../../lib/contract/criteria.ts";
import { loadGates } from "../../lib/engine/context.ts";
import { destructiveSql } from "../../hooks/gates/irreversible/sql.ts";
import { parseEntry, parseRecord } from "../../lib/ledger/read.ts";
import { compilePolicy } from "../../lib/policy/compile.ts";
import { claudeTranscripts } from "../../lib/hosts/claude_transcripts.ts";
import { codexTranscripts } from "../../lib/hosts/codex_transcripts.ts";
import type { TranscriptFormat } from "../../lib/hosts/transcript_format.ts";
import { shownEntry } from "../../lib/cli/report/shown_entry.ts";
import { parsePatch } from "../../lib/shell/text/patch_formats.ts";
import { fuzzing } from "../support/fuzzing.ts";
import { CHECKOUT } from "../support/sandbox.ts";
import { filesBeneath } from "./stored_files.ts";

const sample = (path: string) => Deno.readTextFileSync(`${CHECKOUT}/${path}`);
const linesOf = (path: string) => sample(path).trim().split("\n");
const gates = await loadGates(builtinGates);

const SCRAPS = [..."{}[]()<>\"'`\\:,|*?!#-+@ \n\r\t\0é\ud800", "__proto__", "1e999", "-1", "```", "&#x110000;"];
const ODD_VALUES = ["null", "true", "-1", "1e999", '""', '"constructor"', '"("', "[]", "[null]", "{}", '{"a":{}}'];
const JSON_VALUE = /(?<=[:[,]\s*)(?:"(?:[^"\\]|\\.)*"(?!\s*:)|[\d.]+|true|false|\[[^[\]]*\]|\{[^{}]*\})/g;

/** Real samples with a few pieces cut out or put in, or with some of their JSON values replaced. */
function damaged(samples: string[]) {
  const edits = (pieces: string[]) =>
    fc.array(fc.tuple(fc.nat(), fc.nat(12), fc.constantFrom(...pieces)), { minLength: 1, maxLength: 3 });
  const splice = (text: string, at: number, length: number, piece: string) =>
    text.slice(0, at) + piece + text.slice(at + length);
  return fc.oneof(
    fc.tuple(fc.constantFrom(...samples), edits(["", ...SCRAPS])).map(([text, list]) =>
      list.reduce((text, [at, length, piece]) => splice(text, at % (text.length + 1), length, piece), text)
    ),
    fc.tuple(fc.constantFrom(...samples), edits(ODD_VALUES)).map(([text, list]) =>
      list.reduce((text, [at, , piece]) => {
        const values = [...text.matchAll(JSON_VALUE)], value = values[at % values.length];
        return value ? splice(text, value.index, value[0].length, piece) : text;
      }, text)
    ),
  );
}

function transcript(format: TranscriptFormat): Parser {
  const read = format.reader();
  return {
    samples: linesOf(`tests/hosts/payloads/${format.host}/transcript-sample.jsonl`),
    parse: (line) => [parseRecord(line) ?? {}].map((record) => [format.directoryOf(record), read(record)]),
  };
}

interface Parser {
  samples: string[];
  parse(text: string): unknown;
  /** The error by which it refuses a text. */
  refusal?: new (...args: never[]) => Error;
  runs?: number;
}

const PARSERS: Record<string, Parser> = {
  "compilePolicy()": {
    samples: ["gatekit.jsonc", ...["notes-pipeline", "review-chain"].map((one) => `docs/examples/${one}/gatekit.jsonc`)]
      .map(sample).concat([...sample("docs/rules.md").matchAll(/```jsonc?\n([^]*?)```/g)].map(([, code]) => code)),
    parse: (text) => compilePolicy("/project", gates, { read: (file) => file === "gatekit.jsonc" ? text : undefined }),
    refusal: GatekitError,
    runs: 15,
  },
  "readCriteria()": {
    samples: ["# Plan\n## Acceptance\n- [ ] a. Run: `x -a`\n  - **Verify:** ``y``\n1. b\n\n  ```sh\n  $ z\n  ```\n"],
    parse: (text) => readCriteria(text, "plan.md"),
    refusal: GatekitError,
  },
  "readFindings()": {
    samples: [
      'Review:\n```json\n{"findings":[{"severity":"high","title":"Leak","file":"a.ts","line":3}]}\n```',
      '{"runs":[{"results":[{"level":"error","message":{"text":"x"},"locations":[{"physicalLocation":{}}]}]}]}',
      '{"type":"result","is_error":false,"result":"[{\\"severity\\":\\"low\\"}]"}',
    ],
    parse: readFindings,
    refusal: Unreadable,
  },
  "readTests()": {
    samples: filesBeneath(`${CHECKOUT}/tests/contract/fixtures`).map((name) =>
      sample(`tests/contract/fixtures/${name}`)
    ),
    parse: readTests,
  },
  "parsePatch()": {
    samples: [
      'diff --git a/a "b/\\303\\251"\nrename from a\nrename to "\\303\\251"\n--- a/a\n+++ b/b\n@@ -1,2 +1 @@\n-a\n b\n',
      "*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@\n-a\n+b\n*** Add File: c\n+c\n*** End Patch",
    ],
    parse: parsePatch,
  },
  "parseEntry()": {
    samples: linesOf("tests/formats/fixtures/state/ledger.jsonl"),
    parse: (line) => [parseEntry(line)].map((entry) => entry && shownEntry(entry, undefined, "/project")),
  },
  "compileGlob()": {
    samples: ["src/**/*.{ts,js}", "[!a-z][[:alpha:]]?\\*", "!docs/[z-a]/"],
    parse: (glob) => [compileGlob(glob)("src/a.ts"), compilePathPatterns([glob])("src/a.ts")],
  },
  "parseDuration()": { samples: ["30m", "1.5 hours", "1h 30m"], parse: parseDuration },
  "destructiveSql()": {
    samples: ["DELETE FROM a WHERE b = 'x'; /* c */ DROP TABLE \"d\"; -- e\nDO $$ TRUNCATE f $$"],
    parse: destructiveSql,
  },
  "the reader of Claude Code's transcripts": transcript(claudeTranscripts),
  "the reader of Codex's transcripts": transcript(codexTranscripts),
};

for (const [name, { samples, parse, refusal, runs = 300 }] of Object.entries(PARSERS)) {
  Deno.test(`${name} reads damaged input or refuses it, and never crashes`, async () => {
    const survives = fc.asyncProperty(damaged(samples), async (text) => {
      await Promise.try(() => parse(text)).catch((error) => {
        if (!refusal || !(error instanceof refusal)) throw error;
      });
    });
    await fc.assert(survives, fuzzing(runs));
  });
}
