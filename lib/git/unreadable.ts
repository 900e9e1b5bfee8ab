import { GatekitError } from "../base/errors.ts";

/** The repository is damaged, or in a format that gatekit does not read. */
export class UnreadableRepo extends GatekitError {
  /** `why` completes the sentence "gatekit cannot read this repository: ...". */
  constructor(why: string, next = "Run `git fsck` to see whether it is damaged.") {
    super(`gatekit cannot read this repository: ${why}.`, next);
  }
}
