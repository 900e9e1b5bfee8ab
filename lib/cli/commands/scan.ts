import { GatekitError } from "../../base/errors.ts";
import { resolvePath } from "../../base/path.ts";
import { counted } from "../../base/words.ts";
import { repoOf } from "../../contract/content.ts";
import type { Repo } from "../../git/repo.ts";
import { POLICY_FILE } from "../../ledger/project.ts";
import { type CliCall, type Command, JSON_FLAG, UsageError } from "../command.ts";
import { projectPolicy } from "../policy.ts";
import { baseCommit, branchDiff, type Diff, draftMessage, stagedDiff } from "../scan/diff.ts";
import { asAnnotation, asLines, asSarif } from "../scan/formats.ts";
import { byPlace, judgeDiff, type ScanFinding } from "../scan/judge.ts";
import { basePolicy, policyFindings, trustingHead } from "../scan/policy.ts";
import { asLine, asText, mark, print, printError, printJson } from "../terminal.ts";

interface Scan {
  diff: Diff;
  findings: ScanFinding[];
}

export const command: Command = {
  details: "It applies the rules on content, the secret gates and the test of weakened checks to what a diff adds or " +
    "removes, whoever wrote it. It runs no check.",
  flags: {
    staged: { description: "Judge what the next commit would change." },
    base: { value: "REF", description: "Judge the commits since HEAD left this branch, by that branch's policy." },
    message: { value: "FILE", description: "Judge the commit message in this file, as in a commit-msg hook." },
    format: { value: "FORMAT", choices: ["text", "json", "sarif", "github"], description: "How findings are printed." },
    sarif: { value: "FILE", description: "Write them to this file as SARIF too." },
    ...JSON_FLAG,
  },
  examples: [
    ["scan --staged", "judge what is about to be committed"],
    ["scan --base origin/main", "judge a branch and its commit messages"],
    ["scan --base origin/main --format github", "annotate a pull request"],
  ],
  readOnly: true,
  async run(call) {
    const { project, has, value, cwd } = call, ref = value("base");
    if (has("base") === (has("staged") || has("message"))) {
      throw new UsageError("scan needs either --staged or --base.", "Write: scan --staged, or scan --base origin/main");
    }
    const repo = repoOf(project);
    if (!repo) throw new GatekitError(`${project.root} is not a git repository.`, "Run scan inside one.");
    const { diff, findings } = ref === undefined ? await scanLocal(call, repo) : await scanBranch(call, repo, ref);
    const ok = findings.every(({ level }) => level !== "error"), format = has("json") ? "json" : value("format");
    const sarifFile = value("sarif");
    if (sarifFile) {
      Deno.writeTextFileSync(resolvePath(cwd, sarifFile), `${JSON.stringify(asSarif(findings), null, 2)}\n`);
    }
    if (format === "sarif") printJson(asSarif(findings));
    else if (format === "json") {
      printJson({ version: 1, ok, base: ref, files: diff.changes.length, messages: diff.messages.length, findings });
    } else {
      const lines = format === "github" ? findings.map(asAnnotation) : findings.flatMap(asLines);
      print([...lines, summary({ diff, findings }, ok, ref)].join("\n"));
    }
    return ok;
  },
};

async function scanLocal({ project, has, value, cwd }: CliCall, repo: Repo): Promise<Scan> {
  const inForce = await projectPolicy(project), file = value("message");
  if (inForce.file === "broken" && !inForce.approved) {
    throw new GatekitError(inForce.notices.join("\n"), "Nothing was scanned.");
  }
  if (inForce.file !== "current") printError(...inForce.notices.map(asText));
  const diff: Diff = has("staged") ? stagedDiff(repo) : { changes: [], merged: [], messages: [] };
  if (file !== undefined) diff.messages.push({ text: draftMessage(repo, resolvePath(cwd, file)) });
  return { diff, findings: await judgeDiff(diff, { project, inForce: trustingHead(inForce, repo), isLocal: true }) };
}

async function scanBranch({ project }: CliCall, repo: Repo, ref: string): Promise<Scan> {
  const base = baseCommit(repo, ref), diff = await branchDiff(repo, ref, base);
  const inForce = await basePolicy(project, repo, ref, base);
  if (!(POLICY_FILE in inForce.sources)) printError(asLine(`${ref} has no ${POLICY_FILE}, so the defaults apply.`));
  const findings = [
    ...await policyFindings(project, repo, inForce, diff.changes),
    ...await judgeDiff(diff, { project, inForce, isLocal: false }),
  ];
  return { diff, findings: findings.sort(byPlace) };
}

function summary({ diff: { changes, messages }, findings }: Scan, ok: boolean, ref?: string): string {
  const errors = findings.filter(({ level }) => level === "error").length, warnings = findings.length - errors;
  const found = [errors && counted(errors, "error"), warnings && counted(warnings, "warning")].filter(Boolean);
  const files = counted(changes.length, ref === undefined ? "staged file" : "changed file");
  const judged = `${files}${messages.length ? ` and ${counted(messages.length, "commit message")}` : ""}`;
  const since = ref === undefined ? "" : ` since ${asLine(ref)}`;
  return `${ok ? mark.good : mark.bad} ${found.join(" and ") || "No findings"} in ${judged}${since}.`;
}
