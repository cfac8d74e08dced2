// Finds the words that a very large library uses nearly everywhere, such as its own name or the articles of its language,
// and makes them stop words. Such a word says almost nothing about a passage, and reading its millions of postings would
// take most of a second. It still counts in a pair with its neighbour, and as part of a name.

import { parseQuery, type Query } from "../query/query.ts";
import type { IndexReader } from "./postings.ts";
import { cached } from "./term-cache.ts";

/** A word is common if it is in this many passages, and in this share of them. Fewer are read in about 0.1 s. */
const LEAST_HOLDERS = 100_000;
const LEAST_SHARE = 1 / 3;

export function ignoreCommonWords(reader: IndexReader, query: Query): Query {
  const least = Math.max(LEAST_HOLDERS, LEAST_SHARE * reader.table.shapes.length);
  if (reader.table.shapes.length < least) return query;
  const common = query.words
    .map(({ text, tokens }) => ({ text, holders: countHolders(reader, tokens.join(" ")) }))
    .filter(({ holders }) => holders >= least)
    .sort((a, b) => a.holders - b.holders);
  const ignored = new Set(common.map(({ text }) => text));
  // Something has to be left to search for, so the rarest word stays if all are common.
  if (common.length === query.words.length) ignored.delete(common[0]?.text ?? "");
  return ignored.size > 0 ? parseQuery(query.text, ignored) : query;
}

/** FTS5 counts a token's passages without reading its positions, which is fifty times faster. */
function countHolders({ file, table }: IndexReader, token: string): number {
  const read = (): number => file.get<{ doc: number }>("SELECT doc FROM vocabulary WHERE term = ?", token)?.doc ?? 0;
  return cached(table, `holders ${token}`, read, () => 0);
}
