/** The package's version. A module loaded from JSR cannot read `deno.json`, so a test keeps the two equal. */
export const VERSION = "0.1.0";
