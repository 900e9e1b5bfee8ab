import { infoOf, readText, realPath } from "../../../lib/base/files.ts";
import { relativeTo, resolvePath } from "../../../lib/base/path.ts";
import { shellWords } from "../../../lib/base/quote.ts";
import { times } from "../../../lib/base/words.ts";
import type { Change, EventContext, Finding } from "../../../lib/engine/gate.ts";
import { redact } from "../../../lib/ledger/redact.ts";
import type { Shortfall } from "./demands.ts";
import type { Match } from "../../../lib/rules/pattern.ts";
import type { Conditions, Rule } from "../../../lib/rules/rule.ts";
import type { Hit } from "./select.ts";

const MAX_MESSAGE_FILE_BYTES = 2 ** 20;

/** Text from the agent or a file as one short line, so that it cannot pass for a part of the message. */
export function inline(text: string, most = 200): string {
  const line = redact(text.slice(0, most + 2000)).replace(/[\p{Cc}\p{Cf}\s]+/gu, " ").trim();
  return line.length > most ? `${line.slice(0, most - 1).toWellFormed()}…` : line;
}

type Subject = Hit & { path?: string };

function factsOf(
  { action, file, match, branch, pushed, committed, path = committed ?? file?.path }: Subject,
  context: EventContext,
) {
  const { tool } = context.event;
  return {
    command: inline(action?.argv.length ? shellWords(action.argv) : tool?.command ?? ""),
    tool: inline(tool?.name ?? ""),
    path: inline(path ? relativeTo(file?.root ?? realPath(context.tree().root), path) : ""),
    found: inline(match?.text ?? ""),
    line: `${match?.line ?? ""}`,
    reason: match?.pattern.reason ?? "",
    branch: inline(pushed ?? branch ?? ""),
  };
}

/** What a rule says of a hit. Without a shortfall, the rule forbids the hit as such. */
export function findingFor(rule: Rule, context: EventContext, hit: Subject, shortfall?: Shortfall): Finding {
  const facts = factsOf(hit, context);
  const missing = /^(after|before)$/.test(shortfall?.demand ?? "")
    ? rule.require!.after!.map(describeCall)
    : shortfall?.missing ?? [];
  const needsAll = /^(text|header|sections|subject)$/.test(shortfall?.demand ?? "");
  const listed = missing.filter((part) => !part.startsWith("!")).join(needsAll ? ", " : " or ");
  const { path, reason } = facts, count = shortfall?.count ?? 0;
  const holder = rule.runs ? "The message" : context.event.prompt !== undefined ? "The prompt" : "The brief";
  const owner = hit.file ? path : holder;
  const act = describeHit(rule, hit, facts, owner) + describeSetting(rule, hit, context);
  const [cause, remedy] = {
    forbidden: [`${act}.${reason && ` ${sentence(reason)}`}`, "The project's policy is against it. Find another way."],
    file: [`${act}, but ${listed} does not exist.`, "Write that file first."],
    after: [
      `${act}, but ${listed} has not succeeded in this session.`,
      "Do that first, with nothing to hide a failure.",
    ],
    before: [`${path} has changed, and ${listed} has not succeeded since.`, "Run it, with nothing to hide a failure."],
    name: [`The name of ${path} does not fit ${listed}.`, "Choose a name that does."],
    text: [`${owner} lacks ${listed}.`, "Add it."],
    header: [`The first lines of ${path} lack ${listed}.`, "Start the file with it."],
    subject: [`The first line of the message does not fit: ${listed}.`, "Reword it."],
    sections: [`${owner} lacks these sections: ${listed}.`, "Add each under a heading of that name."],
    limit: [
      `${act}. A session may do that ${times(rule.limit!)}, and this one has used ${count}.`,
      "Go on without it.",
    ],
    repeats: [
      `This call has failed ${times(count)} with nothing changed.`,
      "Read the error, and change something first.",
    ],
    change: [`${path} has changed, but ${listed} has not.`, "Change that too."],
    companion: [`${path} needs ${listed}, which does not exist.`, "Write that file too."],
    checks: [`${act}. ${shortfall?.advice?.cause}`, shortfall?.advice?.next ?? ""],
  }[shortfall?.demand ?? "forbidden"];
  const found = finding(rule, context, cause, remedy, { ...facts, missing: listed, count: `${count}` });
  // What a rule demands, the agent can supply. A limit that is used up stays so.
  const curable = shortfall !== undefined && shortfall.demand !== "limit";
  if (!shortfall?.advice) return { ...found, curable };
  // No message of the rule's can know the command that runs the checks.
  return { ...found, next: found.next === remedy ? remedy : `${found.next} ${remedy}`, curable };
}

/** The circumstances that a rule's conditions are about, as words that follow the act. */
function describeSetting(rule: Rule, { action, branch, pushed }: Hit, { event }: EventContext): string {
  const outer = action?.via[0];
  return [
    rule.env && ` with ${rule.env.join(" or ")} set`,
    rule.except?.env && ` without ${rule.except.env.join(" or ")}`,
    rule.byHand && " by hand",
    rule.piped && " into a pipe",
    rule.typed === false && outer && ` through \`${inline(shellWords(outer.argv))}\``,
    rule.except?.directory && ` outside ${rule.except.directory.patterns.join(" or ").replace(/^\.$/, "the root")}`,
    branch && ` on the branch ${inline(branch)}`,
    rule.worktree && " in this worktree",
    rule.agent && (event.agent ? ` from the subagent ${inline(event.agent.type)}` : " from the main agent"),
    rule.after && ` after ${rule.after.map(describeCall).join(" or ")}`,
    pushed && `, which pushes to ${inline(pushed)}`,
  ].filter(Boolean).join("");
}

/** What the call does, as a sentence without its end. `owner` names what holds the text. */
function describeHit(
  rule: Rule,
  { file, action, match, committed }: Hit,
  facts: Record<string, string>,
  owner: string,
): string {
  const { path, found, line, command, tool } = facts;
  if (file && match && (rule.adds || rule.removes)) {
    return `This ${rule.adds ? `adds "${found}" to` : `removes "${found}" from`} ${path}${line && `:${line}`}`;
  }
  if (file) {
    const { write, read, unnamed } = file.touch ?? {};
    const remains = write || read || unnamed === "write" || file.change?.after;
    return `This ${remains ? file.kind : "deletes"} ${path}`;
  }
  if (committed) return `This commits ${path}`;
  if (match && rule.says) return `The message has "${found}"`;
  if (action) return `This runs \`${command}\``;
  return match ? `${rule.input ? `The input of ${tool}` : owner} has "${found}"` : `This calls ${tool}`;
}

/** The ledger's record of a call that a rule logs. */
export function factFor(rule: Rule, context: EventContext, hit: Hit, declared?: Match): Change["fact"] {
  const { command, tool, path, found } = factsOf({ ...hit, match: declared ?? hit.match }, context);
  const summary = [command || tool || "Prompt", path, found].filter(Boolean).join(": ");
  return { kind: "rule", summary, data: { rule: rule.id, ...found && { found }, ...path && { path } } };
}

function finding(rule: Rule, context: EventContext, cause: string, remedy: string, facts: Record<string, string>) {
  const { id, mode = "deny", promoteAfter, message, messageFile } = rule;
  const advice = messageFile && readAdvice(resolvePath(context.project.root, messageFile));
  const written = [message, advice && `${advice}\nThe rest is in ${messageFile}.`].filter(Boolean).join("\n") ||
    (messageFile ? `${remedy} See ${messageFile}.` : remedy);
  // One pass, so that what is filled in is never read for placeholders.
  const next = written.replace(/\{(\w+)\}/g, (whole, name) => Object.hasOwn(facts, name) ? facts[name] : whole);
  return { cause, next, as: { id, mode, promoteAfter } };
}

/** The `## Advisory` section of a Markdown file. Undefined when there is no such file or section. */
export function readAdvice(path: string): string | undefined {
  const info = infoOf(realPath(path));
  if (!info?.isFile || info.size > MAX_MESSAGE_FILE_BYTES) return undefined;
  let section: string[] | undefined, fence: string | undefined;
  for (const line of readText(path)?.split(/\r\n?|\n/) ?? []) {
    const marks = /^\s*(```+|~~~+)/.exec(line)?.[1];
    if (marks) fence = !fence ? marks : marks.startsWith(fence) ? undefined : fence;
    if (fence || !/^ {0,3}#{1,2}\s/.test(line)) section?.push(line.trimEnd());
    else if (section) break;
    else if (line.replace(/[#*:\s]/g, "").toLowerCase() === "advisory") section = [];
  }
  return section?.join("\n").trim() || undefined;
}

function describeCall({ runs, tool, group, reads, writes, creates, deletes }: Conditions): string {
  if (runs) return runs.map(({ text }) => `\`${text}\``).join(" or ");
  const paths = reads ?? writes ?? creates ?? deletes;
  if (paths) return `${reads ? "reading" : "changing"} ${[...paths.patterns, ...paths.outside ?? []].join(" or ")}`;
  return tool ? tool.join(" or ") : `a ${group?.join(" or ") ?? "matching"} tool`;
}

function sentence(text: string): string {
  return /[.!?。]$/.test(text) ? text : `${text}.`;
}
