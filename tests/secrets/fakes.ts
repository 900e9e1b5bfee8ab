// Made-up secrets, put together here so that no file holds anything that looks like one.
import { type AST, parseRegExpLiteral } from "@eslint-community/regexpp";
import { TOKEN_FORMATS } from "../../lib/ledger/token_formats.ts";

/** Text that looks generated, and is the same on every run. */
export function random(length: number, seed = 1) {
  const alphabet = "ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz0123456789";
  return Array.from({ length }, () => alphabet[(seed = (seed * 48271 + 11) % 2147483647) % alphabet.length]).join("");
}

const PRINTABLE = Array.from({ length: 94 }, (_, at) => String.fromCharCode(33 + at));

/** A text that a pattern matches, with generated characters wherever it leaves a choice. */
export function matching(pattern: RegExp, seed = 1) {
  const pick = <T>(choices: T[]) => choices[(seed = (seed * 48271 + 11) % 2147483647) % choices.length];
  const textOf = (node: AST.Node, times = 1): string => {
    if (node.type === "Assertion") return "";
    if (node.type === "Quantifier") return textOf(node.element, node.max === Infinity ? node.min + 12 : node.min);
    if (node.type === "Character") return String.fromCodePoint(node.value).repeat(times);
    if (node.type === "Alternative") return node.elements.map((element) => textOf(element)).join("");
    if ("alternatives" in node) {
      return Array.from({ length: times }, () => textOf(pick<AST.Node>(node.alternatives))).join("");
    }
    const set = new RegExp(node.raw), allowed = PRINTABLE.filter((one) => set.test(one) && !"=.~-".includes(one));
    return Array.from({ length: times }, () => pick(allowed)).join("");
  };
  return textOf(parseRegExpLiteral(pattern).pattern);
}

/** A token for each mark of each format. */
export function tokenOfEachFormat(seed = 1) {
  return TOKEN_FORMATS.flatMap(([what, marks, rest, before = /(?:)/]) =>
    marks.split(" ").map((mark) =>
      what === "a signed web token" ? WEB_TOKEN : matching(before, seed += 7919) + mark + matching(rest, seed + 1)
    )
  );
}

const pem = (edge: string) => `-----${edge} RSA PRIVATE ` + "KEY-----";
const part = (value: object) => btoa(JSON.stringify(value)).replace(/=+$/, "");

export const GITHUB = "gh" + `p_${random(36)}`;
export const STRIPE = "sk_" + `live_${random(32, 2)}`;
export const AWS = "AK" + `IA${random(16, 3).toUpperCase()}`;
export const PASSWORD = random(24, 4);
export const PRIVATE_KEY = [pem("BEGIN"), ...[5, 6, 7, 8].map((seed) => random(64, seed)), pem("END")].join("\n");
export const WEB_TOKEN = [part({ alg: "HS256" }), part({ sub: "u81", role: "admin" }), random(43, 9)].join(".");

/** The value of SESSION_SECRET in the shop's `.env.local`. Only that file makes it a secret. */
export const SESSION = "FAKE".repeat(4);
