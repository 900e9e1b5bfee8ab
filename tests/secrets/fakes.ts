// Made-up secrets, put together here so that no file holds anything that looks like one.

/** Text that looks generated, and is the same on every run. */
export function random(length: number, seed = 1) {
  const alphabet = "ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz0123456789";
  return Array.from({ length }, () => alphabet[(seed = (seed * 48271 + 11) % 2147483647) % alphabet.length]).join("");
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
