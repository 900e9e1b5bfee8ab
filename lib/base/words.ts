/** `2,400`. Loading the locale data for `toLocaleString` would take as long as all the rest of `log`. */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** `1 call`, `2,400 calls`. */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${grouped(count)} ${count === 1 ? one : many}`;
}

/** `once`, `3 times`. */
export function times(count: number): string {
  return count === 1 ? "once" : `${count} times`;
}

/** The first `most` items as text, and then `and 3 more` if there are others. */
export function firstFew<T>(items: readonly T[], most: number, show: (item: T) => string = String): string[] {
  const more = items.length > most ? [`and ${items.length - most} more`] : [];
  return [...items.slice(0, most).map((item) => show(item)), ...more];
}

/** The first `most` items, and how many more there are. */
export function listed(items: readonly string[], most: number): string {
  return items.slice(0, most).join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");
}
