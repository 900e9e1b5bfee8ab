import { unless } from "../../base/errors.ts";
import { decodeText, lstat } from "../../base/files.ts";
import { MODE } from "../../git/paths.ts";
import type { Repo } from "../../git/repo.ts";
import { UnreadableRepo } from "../../git/unreadable.ts";
import { type Content, isNew, spelledText } from "../disk.ts";

const MAX_BYTES = 16 << 20;

/** The text of some content. Undefined when the call makes it up unseen, or it is large or cannot be read. */
export function contentText(repo: Repo, content: Content): string | undefined {
  const { id, mode, carries } = content, text = spelledText(content);
  if (text !== undefined || mode === MODE.submodule) return text;
  const original = isNew(id) ? id.includes("/") && id.slice(4) : carries?.[0];
  if (original) {
    const info = lstat(original);
    return info?.isFile && info.size <= MAX_BYTES ? decodeText(Deno.readFileSync(original)) : undefined;
  }
  return isNew(id) ? undefined : unless(UnreadableRepo, () => decodeText(repo.objects.read(id).data));
}
