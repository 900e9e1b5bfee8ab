// The message that a command gives to a commit, tag, pull request, issue or release.
import { parseOrNothing } from "../base/json.ts";
import { resolvePath } from "../base/path.ts";
import type { Action, GitCall } from "../shell/action.ts";
import { parseOptions } from "../shell/options.ts";
import type { Arg } from "../shell/program.ts";
import type { CommandPattern } from "./rule.ts";

/** A message, as far as it is known. A part that cannot be resolved keeps its source text. */
export interface Message {
  text: string;
  /** Its first line or title, when that is given and known. */
  subject?: string;
  /** `text` is all of it, so what it lacks is really missing. */
  whole: boolean;
}

/** Gives a file's text at the moment when the command runs. */
export type ReadFile = (path: string) => Promise<string | undefined>;

/** A command's options, in `parseOptions`' form, under the names `title`, `text` and `file`. */
const OPTIONS: Record<string, string> = {
  "gh pr": "t|subject|title= b|body|c|comment|text= F|body-file|file= B|base= H|head= R|repo= T|template= f|fill",
  "gh pr review": "b|body|text= F|body-file|file= R|repo=",
  "gh issue": "t|title= b|body|c|comment|text= F|body-file|file= R|repo= T|template=",
  "gh release": "t|title= n|notes|text= F|notes-file|file= R|repo= generate-notes|notes-from-tag|fill",
  "glab mr": "t|title= d|description|m|message|text= R|repo= f|fill",
  "glab issue": "t|title= d|description|m|message|text= R|repo=",
  "jj commit": "m|message|text=",
  "jj describe": "m|message|text=",
  "hg commit": "m|message|text= l|logfile|file=",
};
const GIT_COMMANDS = ["commit", "tag", "merge", "notes"];

/** The commands that can have a message, as a rule's `runs` spells them. */
export const MESSAGE_COMMANDS: string[] = [
  ...GIT_COMMANDS.map((name) => `git ${name}`),
  ...Object.keys(OPTIONS),
  "gh api",
];

/** Whether a rule's command is of a program that takes messages. */
export function mayHaveMessage({ name }: CommandPattern): boolean {
  return name.includes("*") || MESSAGE_COMMANDS.some((command) => command.startsWith(`${name} `));
}

/** Undefined when the command gives none, as when an editor would open or an old message is kept. */
export function messageOf(action: Action, read: ReadFile): Promise<Message | undefined> {
  const fromFile = async ({ text: name, known }: Arg): Promise<Arg> => {
    const isInput = name === "-" || name === "/dev/stdin";
    const path = resolvePath(action.git?.dir ?? action.cwd, name);
    const stream = isInput ? action.input : action.substituted?.[name];
    const text = stream ? await stream() : known && !isInput ? await read(path) : undefined;
    return { text: text ?? (isInput && action.stdin || ""), known: text !== undefined };
  };
  const args = action.argv.map((text, at) => ({ text, known: !action.unresolved.includes(at) })).slice(1);
  if (action.git) return ofGit(action.git, args, fromFile);
  return action.program === "gh" && args[0]?.text === "api" ? ofApi(args, fromFile) : ofTool(action, args, fromFile);
}

type FromFile = (name: Arg) => Promise<Arg>;

async function ofGit({ name, options }: GitCall, args: Arg[], fromFile: FromFile): Promise<Message | undefined> {
  if (!GIT_COMMANDS.includes(name)) return undefined;
  const given = (option: string) =>
    (options[option] ?? []).map((text) => ({
      text,
      known: !args.some((one) => !one.known && one.text.endsWith(text)),
    }));
  const parts = [...given("--message"), ...await Promise.all(given("--file").map(fromFile))];
  // git writes the first line of these itself.
  const isPartial = !parts.length || "--fixup" in options || "--squash" in options;
  const trailers = given("--trailer").map((one) => ({ ...one, text: one.text.replace(/^([\w-]+)\s*[=:]\s*/, "$1: ") }));
  if ("--signoff" in options) {
    trailers.push({ text: "Signed-off-by: The Committer <committer@example.com>", known: true });
  }
  return joined([...parts, ...trailers], isPartial ? undefined : parts[0], !isPartial);
}

async function ofTool({ program }: Action, args: Arg[], fromFile: FromFile): Promise<Message | undefined> {
  const words = parseOptions(args, "R|repo=").operands.map(({ text }) => text);
  const [noun, verb] = words, table = OPTIONS[`${program} ${noun} ${verb}`] ?? OPTIONS[`${program} ${noun}`];
  if (!table) return undefined;
  const options = parseOptions(args, table), title = options.value("title");
  const body = [...options.values("text"), ...await Promise.all(options.values("file").map(fromFile))];
  const isFilledIn = options.has("fill", "fill-first", "fill-verbose", "template");
  const isWhole = body.length > 0 || (/^(create|new)$/.test(verb) && !isFilledIn);
  return joined([...title ? [title] : [], ...body], /^(gh|glab)$/.test(program) ? title : body[0], isWhole);
}

/** `gh api` takes the same as fields, or as JSON. */
async function ofApi(args: Arg[], fromFile: FromFile): Promise<Message | undefined> {
  const options = parseOptions(args, "f|raw-field= F|field= input= X|method= H|header= q|jq=");
  const fields = new Map<string, Arg>(), input = options.value("input");
  for (const { name, value } of options.given) {
    const [, key, text] = name.endsWith("field") && /^(title|body)=([^]*)/.exec(value?.text ?? "") || [];
    if (!key) continue;
    const isFile = name === "field" && text.startsWith("@");
    fields.set(key, isFile ? await fromFile({ ...value!, text: text.slice(1) }) : { ...value!, text });
  }
  // The server would refuse a body that is not JSON.
  const body = input && parseOrNothing((await fromFile(input)).text);
  for (const [key, text] of Object.entries(body ?? {})) {
    if (typeof text === "string") fields.set(key, { text, known: true });
  }
  return joined(["title", "body"].flatMap((key) => fields.get(key) ?? []), fields.get("title"), fields.has("body"));
}

function joined(parts: Arg[], first: Arg | undefined, isWhole: boolean): Message | undefined {
  if (!parts.length) return undefined;
  const line = first && subjectOf(first.text);
  return {
    text: parts.map(({ text }) => text.trim()).join("\n\n"),
    subject: first?.known || (line && !/[$`]/.test(line)) ? line : undefined,
    whole: isWhole && parts.every(({ known }) => known),
  };
}

/** The first line of a message. */
export function subjectOf(text: string): string {
  return text.trim().split("\n", 1)[0].trimEnd();
}
