/** Output without colours and other terminal codes, and with plain line ends. */
export function plainOutput(output: string): string {
  // deno-lint-ignore no-control-regex
  return output.replace(/\x1b(\[[0-?]{0,40}[ -/]?[@-~]|\][^\x07\x1b]{0,2000}(\x07|\x1b\\))|^\ufeff/g, "")
    .replace(/\r\n?/g, "\n");
}
