// A line can say that the secret on it is made up.
import type { Secret } from "./detect.ts";
import { hasMark } from "./screen.ts";

/** What gatekit tells people to write. */
export const MARK = "gatekit:allow";

const COMMENT = /^\s*(?:\/[/*]|#|<!--|--|;|\*|\{\/\*)/;

/** Those of a text's secrets, given in order, that a mark on their line or in a comment right above it vouches for. */
export function markedIn(text: string, secrets: readonly Secret[]): Set<Secret> {
  const marked = new Set<Secret>();
  if (!secrets.length || !hasMark(text)) return marked;
  let end = 0, next = 0, isHandedDown = false;
  for (const line of text.split("\n")) {
    const isOwn = hasMark(line), isMarked: boolean = isOwn || isHandedDown, first = next;
    for (end += line.length + 1; secrets[next]?.at < end; next++) {
      // What the project's own env files hold is real, whatever the line says.
      if (isMarked && !secrets[next].known) marked.add(secrets[next]);
    }
    // A private key starts on the line after its heading.
    isHandedDown = first === next && ((isOwn && COMMENT.test(line)) || (isMarked && line.includes("-----BEGIN ")));
  }
  return marked;
}
