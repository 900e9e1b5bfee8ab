// The command that `xargs`, `parallel`, `find` or `fd` runs on each item.
import type { Arg } from "../program.ts";
import { isQuiet } from "../registry.ts";
import { joinArgs } from "../stream.ts";

/** Whether a command could neither change files nor show them, so that finding its operands is not worth a walk. */
export function isHarmless([program, ...args]: Arg[]): boolean {
  return args.every(({ known }) => known) &&
    (isQuiet(program.text) || /^(wc|ls|file|(md5|sha\d+)sum)$/.test(program.text));
}

/** Whether a command can show files but not change them, so that a glance at its operands is enough. */
export function onlyReads(command: Arg[]): boolean {
  return isHarmless(command) || /^([ef]?grep|rg|cat|head|tail|echo)$/.test(command[0].text);
}

/** Puts an item in place of `{}` and its variants, as `parallel` and `fd` do, or else after the command. */
export function fillIn(command: Arg[], item: Arg, quote = (text: string) => text): Arg[] {
  const placeholder = /\{(\.|\/|\/\/|\/\.|1)?\}/g, stem = (path: string) => path.replace(/(?<=[^/])\.[^./]*$/, "");
  if (!command.some(({ text }) => text.match(placeholder))) return [...command, { ...item, text: quote(item.text) }];
  const slash = item.text.lastIndexOf("/"), name = item.text.slice(slash + 1);
  const forms: Record<string, string> = {
    ".": stem(item.text),
    "/": name,
    "//": slash < 0 ? "." : item.text.slice(0, slash),
    "/.": stem(name),
  };
  return command.map((word) =>
    word.text.match(placeholder)
      ? {
        ...joinArgs([word, item]),
        text: word.text.replace(placeholder, (_, form) => quote(forms[form] ?? item.text)),
      }
      : word
  );
}

/** Puts an item in place of each `marker`. */
export function replaceIn(command: Arg[], marker: string, item: Arg): Arg[] {
  return command.map((word) =>
    word.text.includes(marker)
      ? { ...joinArgs([word, item]), text: word.text.replaceAll(marker, () => item.text) }
      : word
  );
}

/** An item that is not known. As part of a script it reads as a variable, whose value is not known either. */
export const ANY_ITEM: Arg = { text: "$ITEM", known: false };
