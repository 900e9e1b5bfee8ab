import { LIMITS } from "../limits.ts";
import { type Options, parseOptions } from "../options.ts";
import type { Arg, Invocation, Programs, Stream } from "../program.ts";
import { isCostly, joinArgs, linesOf, mapStream, streamOf, toArg } from "../stream.ts";
import { unescapeText } from "../text/format.ts";
import { ANY_ITEM, fillIn, isHarmless, onlyReads, replaceIn } from "./item_commands.ts";

const XARGS =
  "0|null a|arg-file= d|delimiter= E= e|eof=? I= J= i|replace=? L= l|max-lines=? n|max-args= P|max-procs= s|max-chars= " +
  "r|no-run-if-empty t|verbose";
const PARALLEL =
  "0|null a|arg-file= d|delimiter= j|P|jobs|max-procs= I= n|N|max-args|max-replace-args= L= E= q|quote " +
  "dry-run joblog= halt|halt-on-error= delay= timeout= res|results= C|colsep= header= retries= tmpdir= wd|work-dir|workdir= " +
  "S|sshlogin= slf|sshloginfile= env= load= memfree= nice= block|block-size= tagstring|tag-string= tag s|max-chars= " +
  "recstart= recend= trim= bf|basefile= return= trc= J|profile= id|semaphorename= limit= termseq= rpl= arg-sep= " +
  "compress compress-program= sshdelay= filter= tmpl|template= pipe bar eta";

export const programs: Programs = { xargs, parallel };

async function xargs(call: Invocation): Promise<void> {
  const options = parseOptions(call.args, XARGS, true), file = options.value("arg-file");
  const input = file ? call.read(file) : call.stdin,
    command = options.operands.length ? options.operands : [toArg("echo")];
  const marker = options.value("I", "J", "replace")?.text ?? (options.has("replace") ? "{}" : undefined);
  if (!options.operands.length && !options.given.length) {
    return call.print(mapStream(input, (text) => `${wordsIn(text).join(" ")}\n`));
  }
  const { text, partial } = await itemsFor(command, input);
  const itemOf = (text: string): Arg => ({ text, known: true, found: true, origins: input.origins });
  let batches = text === undefined
    ? undefined
    : batchesOf(text, options, marker !== undefined).map((batch) => batch.map(itemOf));
  if (batches && batches.length > LIMITS.turns) batches = undefined;
  if (!batches || partial) batches = [...batches ?? [], [{ ...ANY_ITEM, origins: input.origins }]];
  if (!batches.length && !marker && !options.has("no-run-if-empty")) batches = [[]];
  for (const batch of batches) {
    await call.run(marker ? replaceIn(command, marker, batch[0]) : [...command, ...batch], {
      stdin: file ? undefined : streamOf(""),
    });
  }
  call.print("");
}

/** As much of the input as the command is worth. */
async function itemsFor(command: Arg[], input: Stream): Promise<{ text?: string; partial?: boolean }> {
  if (isHarmless(command) && isCostly(input)) return {};
  const text = onlyReads(command) ? await input.origins.find(({ sample }) => sample)?.sample?.() : undefined;
  if (text === undefined) return { text: await input.text() };
  const isFiltered = input.origins.some(({ action }) => action && action.program !== "find");
  return isFiltered ? {} : { text, partial: true };
}

function batchesOf(text: string, options: Options, replaces: boolean): string[][] {
  const delimiter = delimiterOf(options), perLine = options.has("L", "max-lines");
  const lines = delimiter
    ? linesOf(text, delimiter).map((item) => [item])
    : linesOf(text).map((line) => wordsIn(line, replaces));
  const units = replaces || perLine ? lines.filter((line) => line.length) : lines.flat().map((word) => [word]);
  const size = replaces ? 1 : Number(options.value("L", "max-lines", "max-args")?.text) || (perLine ? 1 : units.length);
  return Array.from(
    { length: Math.ceil(units.length / size) },
    (_, at) => units.slice(at * size, (at + 1) * size).flat(),
  );
}

function delimiterOf(options: Options): string | undefined {
  return options.has("null") ? "\0" : unescapeText(options.value("delimiter")?.text ?? "") || undefined;
}

/** xargs has quotes and backslashes of its own. With `whole`, blanks do not end an item. */
function wordsIn(line: string, whole = false): string[] {
  const words = whole ? [line.trimStart()].filter(Boolean) : line.match(/(?:"[^"\n]*"|'[^'\n]*'|\\.|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'|\\(.)/g, "$1$2$3"));
}

async function parallel(call: Invocation): Promise<void> {
  const options = parseOptions(call.args, PARALLEL, true), groups: Arg[][] = [[]], files = options.values("arg-file");
  if (options.has("dry-run")) return;
  let inFiles = false;
  for (const given of options.operands) {
    const word = given.text === options.value("arg-sep")?.text ? toArg(":::") : given;
    if (/^:::\+?$/.test(word.text)) groups.push([]);
    if (/^::::?\+?$/.test(word.text)) inFiles = word.text.startsWith("::::");
    else (inFiles ? files : groups.at(-1)!).push(word);
  }
  const [command, ...lists] = groups;
  for (const input of lists.length || files.length ? files.map((file) => call.read(file)) : [call.stdin]) {
    const text = await input.text(), lines = text === undefined ? text : linesOf(text, delimiterOf(options));
    lists.push(lines?.map((text) => ({ text, known: true, found: true })) ?? [ANY_ITEM]);
  }
  const marker = options.value("I")?.text, template = marker ? replaceIn(command, marker, toArg("{}")) : command;
  for (const item of lists.length > 1 || lists[0].length > LIMITS.turns ? [ANY_ITEM] : lists[0]) {
    const quote = (text: string) => item.known && command.length ? `'${text.replaceAll("'", "'\\''")}'` : text;
    const cwd = options.value("workdir"), word = { ...item, known: item.known || command.length > 0 };
    if (options.has("quote")) await call.run(fillIn(template, item), { cwd });
    else await call.shell(joinArgs(fillIn(template, word, quote)), { cwd });
  }
}
