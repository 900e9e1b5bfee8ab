/** Path patterns for the source files of common languages. */
export const SOURCE_FILES: string[] = [
  "*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte}",
  "*.{py,rb,php,go,rs,java,kt,swift,cs,c,cc,cpp}",
];

/** Matches a line that is only a comment. */
export const COMMENT_LINE = "^\\s*(?://|/?\\*|#|<!--)";
