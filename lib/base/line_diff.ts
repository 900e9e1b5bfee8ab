const CONTEXT_LINES = 2;
/** Past this many pairs of lines the changed middle is shown whole, which is still true, only longer. */
const MAX_PAIRS = 4_000_000;

/** The lines that differ between two texts, marked `-` and `+`, with a little of what surrounds them. */
export function lineDiff(before: string, after: string): string[] {
  const [old, fresh] = [before, after].map((text) => text ? text.replace(/\r?\n$/, "").split(/\r?\n/) : []);
  let head = 0, tail = 0;
  const shorter = Math.min(old.length, fresh.length);
  while (head < shorter && old[head] === fresh[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  const lines = [
    ...old.slice(0, head).map((line) => `  ${line}`),
    ...align(old.slice(head, old.length - tail), fresh.slice(head, fresh.length - tail)),
    ...old.slice(old.length - tail).map((line) => `  ${line}`),
  ];
  const isShown = (at: number) =>
    lines.slice(Math.max(0, at - CONTEXT_LINES), at + CONTEXT_LINES + 1).some((line) => line[0] !== " ");
  return lines.flatMap((line, at) => isShown(at) ? line : at > 0 && isShown(at - 1) ? "  …" : []);
}

/** Keeps a longest common subsequence. */
function align(old: string[], fresh: string[]): string[] {
  if (old.length * fresh.length > MAX_PAIRS) {
    return [
      ...old.map((line) => `- ${line}`),
      ...fresh.map((line) => `+ ${line}`),
    ];
  }
  const common = Array.from({ length: old.length + 1 }, () => new Uint32Array(fresh.length + 1));
  for (let i = old.length - 1; i >= 0; i--) {
    for (let j = fresh.length - 1; j >= 0; j--) {
      common[i][j] = old[i] === fresh[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const lines: string[] = [];
  for (let i = 0, j = 0; i < old.length || j < fresh.length;) {
    if (old[i] === fresh[j]) lines.push(`  ${old[(j++, i++)]}`);
    else if (j === fresh.length || (i < old.length && common[i + 1][j] >= common[i][j + 1])) {
      lines.push(`- ${old[i++]}`);
    } else lines.push(`+ ${fresh[j++]}`);
  }
  return lines;
}
