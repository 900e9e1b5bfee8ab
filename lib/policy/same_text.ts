/** Whether two policies' files differ only in what a formatter changes: spaces, line breaks and trailing commas. */
export async function isReformatted(one: Record<string, string>, other: Record<string, string>): Promise<boolean> {
  const alike = (content: (text: string) => unknown) =>
    JSON.stringify(Object.values(one).map(content)) === JSON.stringify(Object.values(other).map(content));
  // An edit can wait for days, and this spares each hook until then the loading of the parser.
  return alike((text) => text.replace(/[\s,]/g, "")) && alike((await import("../base/jsonc.ts")).tokensOf);
}
