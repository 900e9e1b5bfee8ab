/**
 * Joins words into a POSIX command line in which each stays one word and none is expanded. It is for the hook's
 * messages, where loading `shell-quote` would cost more than the rest of the answer.
 */
export function shellWords(words: readonly string[]): string {
  const isPlain = (word: string) => /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word);
  return words.map((word) => isPlain(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`).join(" ");
}
