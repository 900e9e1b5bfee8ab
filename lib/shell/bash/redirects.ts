import type { HereDoc, Redirection, Word } from "unbash";
import type { Arg, Stream } from "../program.ts";
import { joinStreams, streamOf, streamOfArg } from "../stream.ts";
import { type Call, descriptorOf } from "./call.ts";
import type { Channel } from "./shell.ts";

/** Bash gives `{name}>file` a descriptor from here up. */
const FIRST_NAMED = 10;

/**
 * Applies redirects to the call's shell, and records them on its action. The function that it gives settles what was
 * written and, unless told to `keep` them, puts the old descriptors back.
 */
export async function redirect(redirects: readonly Redirection[], call: Call): Promise<(keep?: boolean) => void> {
  const { state } = call;
  const saved = new Map<number, Channel | undefined>(), closers: (() => void)[] = [];
  const connect = (descriptor: number, channel: Channel | undefined) => {
    if (!saved.has(descriptor)) saved.set(descriptor, state.channels.get(descriptor));
    state.channels.set(descriptor, channel ?? {});
  };
  for (const node of redirects) {
    const { operator } = node, descriptor = descriptorFor(node, call);
    if (node.type === "HereDoc") connect(descriptor, { input: streamOfArg(await hereDocument(node, call)) });
    if (node.type === "HereDoc" || !node.target) continue;
    const target = await targetOf(node.target, call, operator === "<<<");
    // Scripts open a socket to ask whether anything listens.
    call.mayFail ||= /^\/dev\/(tcp|udp)\//.test(target.text);
    const copied = operator.endsWith("&") && /^\d*-?$/.test(target.text)
      ? parseInt(target.text)
      : descriptorOf(target.text);
    const both = operator[0] === "&" || (operator === ">&" && copied === undefined && target.known && !node.descriptor);
    if (operator === "<<<") connect(descriptor, { input: streamOfArg({ ...target, text: `${target.text}\n` }) });
    else if (copied !== undefined) connect(descriptor, state.channels.get(copied));
    else if (operator[0] === "<" && operator !== "<>") connect(descriptor, { input: call.read(target) });
    else if (operator === "<>") {
      connect(descriptor, { input: call.read(target) });
      call.write(target, { kind: "edit" });
    } else connect(descriptor, open(call, target, operator.endsWith(">>"), descriptor, closers));
    if (both) connect(2, state.channels.get(1));
  }
  return (keep) => {
    for (const close of closers) close();
    if (!keep) { for (const [descriptor, old] of saved) state.channels.set(descriptor, old ?? {}); }
  };
}

function descriptorFor({ descriptor, operator }: Redirection, { state }: Call): number {
  if (!descriptor) return operator[0] === "<" ? 0 : 1;
  if (descriptor.type === "FileDescriptor") return descriptor.value;
  let free = FIRST_NAMED;
  while (state.channels.has(free)) free++;
  state.set(descriptor.name, { text: String(free), known: true });
  return free;
}

/** The file is emptied at once, before the command reads anything. What goes in is known only at the end. */
function open(call: Call, target: Arg, appends: boolean, descriptor: number, closers: (() => void)[]): Channel {
  const before = call.tree, parts: Stream[] = [];
  if (before.kind(call.path(target) ?? "") === "folder") call.fail();
  const write = call.write(target, { kind: appends ? "append" : "replace", text: "" });
  if (!write) return {};
  delete write.text;
  closers.push(() => {
    const content = parts.length || descriptor === 1 ? joinStreams(parts) : streamOf(undefined);
    if (call.tree.kind(write.path) === "file") call.fill(write, content, before);
  });
  return { take: (output) => void parts.push(output) };
}

async function targetOf(word: Word, { state, frame }: Call, whole: boolean): Promise<Arg> {
  if (!word.parts && word.text[0] !== "~") return { text: word.value, known: true };
  const { expandText, expandWords } = await import("./words.ts");
  if (whole) return expandText(word, state, frame);
  const fields = await expandWords([word], state, frame);
  // Bash refuses a target that is not one word.
  return fields.length === 1 ? fields[0] : { text: word.text, known: false };
}

async function hereDocument({ body, delimiter, operator }: HereDoc, { state, frame }: Call): Promise<Arg> {
  let document: Arg = { text: body.text, known: true };
  if (body.parts) document = await (await import("./words.ts")).expandQuoted(body.parts, state, frame);
  else if (!delimiter?.quoted) document.text = body.text.replace(/\\(?:([$`\\])|\n)/g, "$1");
  return operator === "<<-" ? { ...document, text: document.text.replace(/^\t+/gm, "") } : document;
}
