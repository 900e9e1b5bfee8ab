import { visible } from "./markdown_text.ts";

/** Markup that the template below made, and that is therefore not escaped again. */
export class Html {
  constructor(readonly markup: string) {}
}

/** What a template takes. `false` and `undefined` are nothing. */
export type HtmlContent = Html | string | number | false | undefined | HtmlContent[];

function markupOf(content: HtmlContent): string {
  if (content instanceof Html) return content.markup;
  if (Array.isArray(content)) return content.map(markupOf).join("");
  if (content === false || content === undefined) return "";
  return visible(String(content)).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

/**
 * A template whose every value is escaped, so that text from the ledger cannot become markup. It is not named `html`,
 * because `deno fmt` would then put white space into the elements that keep theirs.
 */
export function markup(parts: TemplateStringsArray, ...values: HtmlContent[]): Html {
  return new Html(parts.map((part, index) => part.replace(/\n\s*/g, "\n") + markupOf(values[index])).join(""));
}
