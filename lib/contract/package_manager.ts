import { lstat, readSmallText } from "../base/files.ts";

const SIGNS = { pnpm: ["pnpm-lock.yaml", "pnpm-workspace.yaml"], yarn: ["yarn.lock"], bun: ["bun.lock", "bun.lockb"] };

/** The program that runs the scripts of a project's `package.json`. */
export function packageManagerOf(root: string): string {
  const declared = /"packageManager"\s*:\s*"(npm|pnpm|yarn|bun)@/.exec(readSmallText(`${root}/package.json`) ?? "")
    ?.[1];
  return declared ?? Object.entries(SIGNS).find(([, names]) => names.some((name) => lstat(`${root}/${name}`)))?.[0] ??
    "npm";
}
