import { go } from "./go.ts";
import { javascript } from "./javascript.ts";
import type { Language } from "./language.ts";
import { python } from "./python.ts";
import { rust } from "./rust.ts";

const LANGUAGES: Language[] = [javascript, python, go, rust];

export function languageOf(path: string): Language | undefined {
  return LANGUAGES.find(({ files }) => files.test(path));
}

/** Whether a file may hold tests or their helpers. Without a text it does not exist. */
export function holdsTests(path: string, text?: string): boolean {
  return text !== undefined && Boolean(languageOf(path)?.holdsTests(path, text));
}

/** Whether a command names the tools of one of the languages. */
export function runsAnyLanguage(command: string): boolean {
  return LANGUAGES.some(({ runners }) => runners.test(command));
}
