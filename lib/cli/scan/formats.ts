// A scan's findings for a terminal, for GitHub's annotations, and as SARIF.
import { VERSION } from "../../base/version.ts";
import { POLICY_FILE } from "../../ledger/project.ts";
import { asLine, asText, style } from "../terminal.ts";
import type { ScanFinding } from "./judge.ts";

function placeOf({ path, line, commit }: ScanFinding): string {
  if (path) return line ? `${path}:${line}` : path;
  return commit ? `commit ${commit.slice(0, 10)}` : "commit message";
}

/** What was found and what to do. A commit is named, since a message has no place among the files. */
function textOf(finding: ScanFinding): string {
  return `${finding.path ? "" : `In ${placeOf(finding)}: `}${finding.cause} ${finding.next}`;
}

/** `path:line: level [gate] cause`, which editors follow, and the next step beneath. */
export function asLines(finding: ScanFinding): string[] {
  const { gate, level, cause, next } = finding, paint = level === "error" ? style.red : style.yellow;
  return [
    `${style.bold(asLine(placeOf(finding)))}: ${paint(level)} [${asLine(gate)}] ${asLine(cause)}`,
    ...asText(next).split("\n").map((line) => `  ${line}`),
  ];
}

/** A workflow command of GitHub Actions. Text from the branch cannot end it or start another. */
export function asAnnotation(finding: ScanFinding): string {
  const { gate, level, path, line } = finding;
  const escaped = (text: string, signs: RegExp) => asText(text).replace(signs, encodeURIComponent);
  const properties = Object.entries({ file: path, line, title: `gatekit: ${gate}` })
    .flatMap(([name, value]) => value ? `${name}=${escaped(`${value}`, /[%\n:,]/g)}` : []);
  return `::${level} ${properties.join(",")}::${escaped(textOf(finding), /[%\n]/g)}`;
}

/** A SARIF 2.1.0 log. Code scanning wants a file for each result, so one on a message is put at the policy. */
export function asSarif(findings: ScanFinding[]): object {
  const ids = [...new Set(findings.map(({ gate }) => gate))];
  const results = findings.map((finding) => {
    const { gate, level, path = POLICY_FILE, line = 1, commit } = finding;
    const artifactLocation = { uri: path.split("/").map(encodeURIComponent).join("/"), uriBaseId: "%SRCROOT%" };
    return {
      ruleId: gate,
      ruleIndex: ids.indexOf(gate),
      level,
      // SARIF reads `[text](target)` in a message as a link.
      message: { text: textOf(finding).replace(/\[([^[\]]*)\]\(/g, "\\[$1\\](") },
      locations: [{ physicalLocation: { artifactLocation, region: { startLine: Math.max(line, 1) } } }],
      ...commit && { properties: { commit } },
    };
  });
  const rules = ids.map((id) => ({ id, shortDescription: { text: `gatekit: ${id}` } }));
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool: { driver: { name: "gatekit", version: VERSION, rules } }, results }],
  };
}
