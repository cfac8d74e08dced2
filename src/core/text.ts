export function flattened(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** At most `length` characters, the mark of the cut included. No character is cut in half. */
export function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…` : text;
}
