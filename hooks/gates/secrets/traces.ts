// Recognises a secret that is already known, after a filter has cut, wrapped or encoded it.
import { encodedForms } from "../../../lib/secrets/screen.ts";

/** The first few characters of a key, as people show it to tell keys apart, give nothing away. */
export const TELLING_LENGTH = 13;

/** Those of `secrets` of which `text` shows a telling part: as it is, reversed, in another case or encoded. */
export function shownIn<T extends { value: string }>(text: string, secrets: readonly T[]): T[] {
  const fold = (part: string) => part.replace(/\s+/g, "").toLowerCase();
  const folded = fold(text);
  const owners = new Map<string, T[]>();
  const shown = new Set<T>();
  for (const secret of secrets) {
    const value = secret.value.slice(0, 4000);
    for (const form of [value, [...value].reverse().join(""), ...encodedForms(value)].map(fold)) {
      if (form.length < TELLING_LENGTH && folded.includes(form)) shown.add(secret);
      for (let at = 0; at + TELLING_LENGTH <= form.length; at++) {
        const part = form.slice(at, at + TELLING_LENGTH), others = owners.get(part);
        if (!others) owners.set(part, [secret]);
        else if (others.at(-1) !== secret) others.push(secret);
      }
    }
    if (owners.size > 500_000) return [...secrets];
  }
  for (let at = 0; at + TELLING_LENGTH <= folded.length && shown.size < secrets.length; at++) {
    const part = folded.slice(at, at + TELLING_LENGTH);
    for (const secret of owners.get(part) ?? []) shown.add(secret);
    owners.delete(part);
  }
  return secrets.filter((secret) => shown.has(secret));
}
