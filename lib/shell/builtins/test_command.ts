import type { Call } from "../bash/call.ts";
import { testBinary, testUnary } from "../bash/tests.ts";
import { and, not, or, statusOf, type Truth } from "../bash/truth.ts";
import type { Arg } from "../program.ts";
import type { Builtins } from "../registry.ts";

const BINARY = /^(==?|!=|<|>|-(eq|ne|[lg][te]|[no]t|ef))$/;
const LONGEST = 100;

export const builtins: Builtins = {
  test: async (call) => statusOf(await decide(call.args, call)),
  "[": async (call) => statusOf(await decide(call.args.slice(0, -1), call)),
};

async function decide(words: Arg[], call: Call): Promise<Truth> {
  const texts = words.map(({ text }) => text);
  if (words.length < 2) return words.length === 1 && testUnary("-n", words[0], call);
  if (words.length === 3 && BINARY.test(texts[1])) return testBinary(words[0], texts[1], words[2], call);
  if (words.length > 2 && (texts.includes("(") || words.length > LONGEST)) return undefined;
  for (const [operator, combine] of [["-o", or], ["-a", and]] as const) {
    const at = texts.indexOf(operator, 1);
    if (at > 0 && at < words.length - 1) {
      return combine(await decide(words.slice(0, at), call), await decide(words.slice(at + 1), call));
    }
  }
  if (texts[0] === "!") return not(await decide(words.slice(1), call));
  return words.length === 2 ? testUnary(texts[0], words[1], call) : undefined;
}
