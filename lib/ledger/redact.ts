const TOKENS =
  /\b(?:gh[pousr]_|github_pat_|glpat-|npm_|xox[abprs]-|[sr]k_live_|sk-|AKIA|ASIA|AIza|eyJ)[\w.+/=-]{12,}|-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[^-]*/g;
const ASSIGNMENTS = /((?:secret|token|passw(?:or)?d|_key|apikey|bearer)\w{0,30}["']?[ =:]{1,3}["']?)[^\s"'$]{8,}/gi;

/** Replaces what looks like a secret, so that messages and the ledger never repeat one. */
export function redact(text: string): string {
  return text.replace(TOKENS, "[redacted]").replace(ASSIGNMENTS, "$1[redacted]");
}
