import { CHECKOUT, repository } from "../support/sandbox.ts";

/** A summary that the example's `verify.sh` accepts. */
export const SUMMARY = "- [[gardens]]: leave things alone.\n- [[maps]]: leave things out.\n";

/** A repository with the manual's example in it. */
export function notesExample() {
  const scripts = ["fetch", "link", "verify", "notify"].map((name) => `scripts/${name}.sh`);
  const read = (file: string) => [file, Deno.readTextFileSync(`${CHECKOUT}/docs/examples/notes-pipeline/${file}`)];
  return repository(Object.fromEntries([".gitignore", "gatekit.jsonc", "highlights.txt", ...scripts].map(read)));
}
