import type { Pattern, WrittenPattern } from "./rule.ts";

/** Compiled patterns as a policy would spell them, each in its shortest form. */
export function writtenPatterns(patterns: readonly Pattern[]): WrittenPattern[] {
  const spelled = ({ pattern, ignoreCase }: Pattern) => ignoreCase ? `(?i)${pattern}` : pattern;
  return patterns.map((one) => {
    const { reason, within, except } = one, pattern = spelled(one);
    if (!within && !except) return reason ? [pattern, reason] : pattern;
    return { pattern, reason, within: within && spelled(within), except: except?.map(spelled) };
  });
}
