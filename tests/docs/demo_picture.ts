// Draws docs/demo.svg from the real output of `deno task demo`: deno run -A tests/docs/demo_picture.ts
import { CHECKOUT } from "../support/sandbox.ts";

const [COLUMN, ROW, MARGIN] = [7.8, 18, 16];
/** The demo has no colour in a pipe, so the picture gives it again. */
const COLOURS: [start: RegExp, lead: string, rest: string][] = [
  [/^(agent |owner )?\$/, "#8b949e", "#ffffff"],
  [/^✗ stopped/, "#ff7b72", "#c9d1d9"],
  [/^! noticed/, "#e3b341", "#c9d1d9"],
  [/^✓ passed/, "#56d364", "#c9d1d9"],
];

const escaped = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

function row(line: string, index: number) {
  const [start, lead, rest] = COLOURS.find(([start]) => start.test(line)) ?? [/^/, "", "#c9d1d9"];
  const [head] = start.exec(line)!;
  const content = (head && `<tspan fill="${lead}">${head}</tspan>`) + escaped(line.slice(head.length));
  return `  <text x="${MARGIN}" y="${MARGIN + ROW * index + 13}" fill="${rest}" xml:space="preserve">${content}</text>`;
}

/** The demo's output as a picture of a terminal. */
function demoPicture(output: string) {
  const lines = ["$ deno task demo", ...output.trimEnd().split("\n")];
  const width = Math.ceil(Math.max(...lines.map(({ length }) => length)) * COLUMN) + 2 * MARGIN;
  const height = lines.length * ROW + 2 * MARGIN;
  const font = `font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="13"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" ${font}>`,
    `  <rect width="100%" height="100%" rx="8" fill="#0d1117" />`,
    ...lines.flatMap((line, index) => line ? row(line, index) : []),
    "</svg>\n",
  ].join("\n");
}

async function deno(...args: string[]) {
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), { args, cwd: CHECKOUT }).output();
  if (!success) throw new Error(new TextDecoder().decode(stderr));
  return new TextDecoder().decode(stdout);
}

Deno.writeTextFileSync(`${CHECKOUT}/docs/demo.svg`, demoPicture(await deno("task", "demo")));
await deno("fmt", "docs/demo.svg");
