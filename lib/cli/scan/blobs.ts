// git unpacks many objects several times as fast as the hook's reader, which is built to start at once.
import { runGit } from "../../contract/run/git.ts";
import type { Repo } from "../../git/repo.ts";

/** Fewer are read sooner than git starts. */
const LEAST_BLOBS = 50;
/** All are in memory at once, so larger ones are left to be read when they are needed. */
const MAX_BYTES = 1 << 20;
const NEWLINE = 10;

/** The content of those blobs that are worth reading ahead, by id. There are none where git is not installed. */
export async function readAhead(repo: Repo, ids: string[]): Promise<Map<string, Uint8Array>> {
  const blobs = new Map<string, Uint8Array>();
  if (ids.length < LEAST_BLOBS) return blobs;
  // A named folder is read whoever owns it, as in a container. Nothing is fetched, and nothing replaces an object.
  const env = { GIT_DIR: repo.gitDir, GIT_NO_LAZY_FETCH: "1", GIT_NO_REPLACE_OBJECTS: "1" };
  const catFile = (mode: string, ids: string[]) =>
    runGit(repo.root, ["cat-file", "--buffer", mode], { env, input: new TextEncoder().encode(`${ids.join("\n")}\n`) });
  // Whatever keeps git from listing them, the reader that is left names the cause if it matters.
  const listing = await catFile("--batch-check", ids).catch(() => undefined);
  const wanted = Array.from(new TextDecoder().decode(listing).matchAll(/^(\w+) blob (\d+)$/gm))
    .map(([, id, size]) => ({ id, size: Number(size) })).filter(({ size }) => size <= MAX_BYTES);
  if (!wanted.length) return blobs;
  const output = await catFile("--batch", wanted.map(({ id }) => id));
  let end = -1;
  for (const { id, size } of wanted) {
    const start = output.indexOf(NEWLINE, end + 1) + 1;
    blobs.set(id, output.subarray(start, end = start + size));
  }
  return blobs;
}
