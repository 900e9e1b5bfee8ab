/** One file as it was or will be. */
export interface FileState {
  /** Its text, or a symlink's target. Undefined when it is binary, too large, or cannot be known. */
  text(): Promise<string | undefined>;
  symlink?: boolean;
}

/** A change to one file, be it predicted for a call, observed after one, or held by commits. */
export interface FileChange {
  /** Absolute, in the spelling of `path.ts`. */
  path: string;
  /** Undefined for a file that is made. */
  before?: FileState;
  /** Undefined for a file that is deleted. */
  after?: FileState;
  /** Where the file was, if it is known to have moved. `before` is then its content there. */
  movedFrom?: string;
}
