import editDistance from "leven";

/** The valid name that `typed` is most likely a slip for, if any is close. */
export function nearest(typed: string, valid: readonly string[]): string | undefined {
  const plain = (name: string) => name.slice(0, 64).toLowerCase().replace(/[-_ ]/g, "");
  const [best] = valid
    .map((name) => ({ name, distance: editDistance(plain(typed), plain(name)) }))
    .sort((a, b) => a.distance - b.distance);
  return best && best.distance <= Math.max(2, typed.length / 3) ? best.name : undefined;
}

/** `Did you mean "x"?`, or the list of valid names when none is close. */
export function suggest(typed: string, valid: readonly string[]): string {
  const twin = valid.find((name) => name !== typed && name.normalize() === typed.normalize());
  if (twin) return `"${twin}" looks the same, but its accents are encoded differently. Copy one over the other.`;
  const name = nearest(typed, valid);
  if (name) return `Did you mean "${name}"?`;
  return valid.length ? `Use one of: ${valid.join(", ")}.` : "None is defined.";
}
