// Paths have one spelling everywhere: absolute, forward slashes, no dot segments, an upper-case drive letter.
// `node:path` would double the hook's start-up time, and cannot judge a Windows path on another system.

const DRIVE = /^[A-Za-z]:([\\/]|$)/;

/** Whether the path starts with a drive letter or names a UNC share. */
export function isWindowsPath(path: string): boolean {
  return DRIVE.test(path) || path.startsWith("\\\\");
}

/** Resolves `path` against the absolute directory `base`. Under a Windows base, Git Bash's `/d/x` is `D:/x`. */
export function resolvePath(base: string, path = ""): string {
  if (!isWindowsPath(base)) return collapse(path.startsWith("/") ? path : `${base}/${path}`);
  const from = plainWindows(base);
  let to = plainWindows(path);
  // `\x` starts at the root of the current drive, and `D:x` in its current folder.
  if (/^\\[^\\/]/.test(path) && DRIVE.test(from)) to = from.slice(0, 2) + path.replaceAll("\\", "/");
  else if (/^[A-Za-z]:[^/]/.test(to)) {
    to = to[0].toUpperCase() === from[0].toUpperCase() ? to.slice(2) : `${to.slice(0, 2)}/${to.slice(2)}`;
  }
  const joined = to.startsWith("/") || DRIVE.test(to) ? to : `${from}/${to}`;
  const named = (rest: string) => collapse(rest.split("/").map(windowsName).join("/"));
  if (DRIVE.test(joined)) return `${joined[0].toUpperCase()}:${named(joined.slice(2))}`;
  return joined.startsWith("//") ? `/${named(joined)}` : named(joined);
}

/** With forward slashes, and a drive's letter in place of each other way to name that drive. */
function plainWindows(path: string): string {
  return path.replaceAll("\\", "/").replace(/^\/\/[?.]\/UNC\//i, "//").replace(/^\/\/[?.]\/(?=[A-Za-z]:)/, "")
    .replace(/^(?:\/cygdrive)?\/([A-Za-z])(?:\/|$)/, "$1:/")
    .replace(/^\/\/(?:localhost|127\.0\.0\.1)\/([a-z])\$(?:\/|$)/i, "$1:/");
}

/** Windows drops dots and spaces from the end of a name, and `name::$DATA` is the file's own content. */
function windowsName(segment: string): string {
  const name = segment.replace(/:(?:\$I30)?:\$(?:DATA|INDEX_ALLOCATION)$/i, "");
  let end = name.length;
  while (name[end - 1] === "." || name[end - 1] === " ") end--;
  return end ? name.slice(0, end) : name;
}

function collapse(path: string): string {
  const kept: string[] = [];
  for (const segment of path.split("/")) {
    if (segment === "..") kept.pop();
    else if (segment && segment !== ".") kept.push(segment);
  }
  return `/${kept.join("/")}`;
}

/** The folder that holds `path`. A root is its own parent. */
export function dirname(path: string): string {
  const parent = path.slice(0, path.lastIndexOf("/"));
  return parent.includes("/") ? parent : `${parent}/`;
}

/** The last segment of `path`. */
export function basename(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Whether names under `path` are the same in any letter case, as on Windows and by default on macOS. */
export function ignoresCase(path: string): boolean {
  return Deno.build.os !== "linux" || DRIVE.test(path);
}

/** One spelling for all the paths that its file system takes for the same. */
export function comparable(path: string): string {
  return ignoresCase(path) ? path.normalize().toLowerCase() : path;
}

/** Whether `path` is `dir` or lies beneath it. */
export function isWithin(dir: string, path: string): boolean {
  if (ignoresCase(dir)) [dir, path] = [comparable(dir), comparable(path)];
  return path === dir || path.startsWith(dir.endsWith("/") ? dir : `${dir}/`);
}

/** `path` as seen from `dir`: relative when it lies within ("." for `dir` itself), otherwise unchanged. */
export function relativeTo(dir: string, path: string): string {
  if (!isWithin(dir, path)) return path;
  const depth = dir.endsWith("/") ? 1 : dir.split("/").length;
  return path.split("/").slice(depth).join("/") || ".";
}

/** `dir` and each folder above it, nearest first. */
export function* ancestors(dir: string): Generator<string> {
  for (let last = ""; dir !== last; last = dir, dir = dirname(dir)) yield dir;
}
