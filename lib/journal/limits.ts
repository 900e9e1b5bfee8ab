/** The journal's budgets. They are the options of the gate `undo`. */
export interface Limits {
  maxMegabytes: number;
  maxFileMegabytes: number;
  maxFiles: number;
  /** In milliseconds, as is the next. */
  keep: number;
  maxLookTime: number;
}

/** What holds where the policy sets nothing. */
export const DEFAULT_LIMITS: Limits = {
  maxMegabytes: 200,
  maxFileMegabytes: 10,
  maxFiles: 2000,
  keep: 7 * 86_400_000,
  maxLookTime: 2000,
};

/** In bytes. */
export const MEGABYTE = 2 ** 20;

/** What a file takes on disk. */
export function diskSize(bytes: number): number {
  return Math.ceil(bytes / 4096) * 4096;
}
