import { relativeTo } from "../../base/path.ts";
import { shellWords } from "../../base/quote.ts";
import { firstFew } from "../../base/words.ts";
import { redact } from "../../ledger/redact.ts";
import { effectsOf } from "../../simulate/effects_of.ts";
import { type Command, JSON_FLAG, UsageError } from "../command.ts";
import { evaluateCommand, projectPolicy } from "../policy.ts";
import { asLine, asText, columns, print, printError, style, VERDICT_STYLE } from "../terminal.ts";

const MAX_LISTED = 20;

export const command: Command = {
  words: "COMMAND",
  details:
    "It judges by the policy in force. Nothing is run or recorded. It exits 1 when the command would be stopped.",
  flags: { powershell: { description: "Read the command as PowerShell." }, ...JSON_FLAG },
  examples: [
    ["explain 'npm run clean'", "look inside a script"],
    ["explain -- git reset --hard", "give the words unquoted"],
  ],
  readOnly: true,
  async run({ words, has, cwd, project }) {
    if (!words.length) throw new UsageError("explain needs a command.", "For example: gatekit explain 'rm -rf dist'");
    const text = words.length === 1 ? words[0] : shellWords(words);
    const shell = has("powershell") ? "powershell" : "bash";
    const env = { ...project.home && { HOME: project.home }, ...project.tmp && { TMPDIR: project.tmp } };
    // Deno shows /proc, /sys and /dev only to a process that has every permission, which the hook is not.
    Deno.permissions.revokeSync({ name: "ffi" });
    const effects = await effectsOf(text, { cwd, shell, env });
    const { verdict, findings } = await evaluateCommand(project, text, cwd, shell);
    printError(...(await projectPolicy(project)).notices.map(asText));
    const goesAhead = verdict === "pass" || verdict === "warn";
    if (has("json")) {
      const safe = (_key: string, value: unknown) => typeof value === "string" ? redact(value) : value;
      print(JSON.stringify({ command: text, effects, findings, decision: verdict }, safe, 2));
      return goesAhead;
    }

    const short = (path: string) => relativeTo(project.root, path);
    const listed = {
      runs: effects.runs.map(({ argv, cwd: dir }) => shellWords(argv) + (dir === cwd ? "" : `  (in ${short(dir)})`)),
      reads: effects.reads.map(short),
      writes: effects.writes.map(short),
      deletes: effects.deletes.map(short),
      unknown: effects.unknown,
    };
    const rows = Object.entries(listed).flatMap(([label, items]) =>
      firstFew(items, MAX_LISTED).map((item, index) => [index ? "" : style.dim(label), asLine(redact(item), 200)])
    );
    print(style.bold("Effects"), ...rows.length ? columns(rows, "  ") : ["  none"], "", style.bold("Findings"));
    for (const { gate, mode, cause, next, changed } of findings) {
      const said = redact(`[${gate}] ${cause} ${next} ${changed?.note ?? ""}`);
      print(`  ${VERDICT_STYLE[mode](mode)} ${asText(said).trimEnd()}`);
    }
    print(...findings.length ? [] : ["  none"], "", `${style.bold("Decision:")} ${VERDICT_STYLE[verdict](verdict)}`);
    return goesAhead;
  },
};
