/** How far the analysis of one call goes. `docs/effects.md` says what happens past each. */
export const LIMITS = {
  /** Characters in a command, a script, or any one value. */
  text: 16_000_000,
  /** Levels of compound commands, substitutions, functions, scripts and wrappers. */
  nesting: 100,
  /** Commands followed, counting each turn of a loop. */
  steps: 100_000,
  /** Stages in one pipeline. */
  stages: 500,
  /** Words that one command expands to. */
  words: 250_000,
  /** Characters in one pattern. */
  pattern: 1_000,
  /** Folders in a path that is looked up on disk. */
  folders: 256,
  /** Turns of one loop that are followed one by one. */
  turns: 5_000,
  /** Commands followed in a call that has changed no file, after which `while` loops are not followed turn by turn. */
  idleSteps: 500,
  /** Variables that a call exports. Each program is given a copy of them all. */
  exports: 1_000,
  /** Entries visited by one glob or walk. */
  entries: 250_000,
  /** Entries visited by a walk that can change no file. */
  glance: 5_000,
  /** Characters, in lines that could match, that the searches of one call go through. */
  searched: 2_000_000,
  /** Bytes of a file whose content is looked into. */
  file: 4_000_000,
} as const;

/** Ends the analysis. The entry points turn it into an `unknown` of kind `limit`. */
export class LimitReached extends Error {}

const SUBJECTS = {
  text: "characters of text",
  nesting: "levels of nesting",
  steps: "steps",
  exports: "exported variables",
  stages: "stages in a pipeline",
  words: "words in an expansion",
  entries: "files in a search",
  pattern: "characters in a pattern",
};

/** Throws when `count` is past the limit. */
export function checkLimit(limit: keyof typeof SUBJECTS, count: number): void {
  if (count > LIMITS[limit]) {
    throw new LimitReached(`The command is past the limit of ${LIMITS[limit]} ${SUBJECTS[limit]}.`);
  }
}
