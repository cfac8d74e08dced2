// Follows a query from its text to its pages: parse it and the caller's guesses, rank each library's pages, and merge
// them by score. If a word is unknown to every library and looks misspelt, the search is run again with the correction.

import type { LabelledPage } from "./answer/answer.ts";
import type { IndexFile } from "./index/index-file.ts";
import { loadPassageTable } from "./index/passage-table.ts";
import { compilePathFilter } from "./query/path-filter.ts";
import { parseQuery, type Query } from "./query/query.ts";
import { type FoundPages, findPages, type Lookup } from "./ranking/find-pages.ts";
import { applyCorrections, type Correction, suggestSpellings } from "./ranking/spelling.ts";
import { byScore } from "./ranking/top-k.ts";

export interface SearchRequest {
  /** The collections to search, each with the name by which results call it. */
  targets: { collectionId: string; label: string }[];
  query: string;
  /** The caller's guesses: other wordings of the query, and names that the answer may use. */
  also?: string[];
  /** A glob for the pages' paths. */
  path?: string;
  /** The most pages to give. */
  limit: number;
}

export interface Findings {
  /** The best first. `buildResults` fits them into a budget. */
  pages: LabelledPage[];
  /** The words of the query that were replaced by their nearest spelling. */
  corrections: Correction[];
  /** The words of the query that no library uses. They are given only if nothing matches well, as the likely reason. */
  missingWords: string[];
}

interface MergedPages extends FoundPages {
  pages: LabelledPage[];
}

export interface SearchServices extends Pick<Lookup, "feed" | "vectors" | "model"> {
  embedQuery(text: string): Promise<Float32Array | undefined>;
  /** Runs `work` on a collection's index. Gives undefined if the collection is empty or gone. */
  searchIndex<T>(collectionId: string, work: (file: IndexFile) => Promise<T>): Promise<T | undefined>;
}

/** A shorter query may be asking about the name itself. */
const WORDS_BESIDE_NAME = 4;

/** Agents often open a question with "django 4.2". Within that library, those words only favour its front pages. */
function withoutLibraryName({ query, targets }: SearchRequest): string {
  const names = new Set(targets.map(({ label }) => label.replace(/(?<=.)@.*/, "").toLowerCase()));
  if (names.size > 1) return query;
  const words = query.trim().split(/\s+/);
  const isName = (word = ""): boolean => names.has(word.toLowerCase());
  const others = words.filter((word, n) => !isName(word) && !(isName(words[n - 1]) && /^v?\d[\d.]*[,?]?$/.test(word)));
  return others.length >= WORDS_BESIDE_NAME ? others.join(" ") : query;
}

export async function searchLibraries(request: SearchRequest, services: SearchServices): Promise<Findings> {
  const { targets, also = [], path, limit } = request;
  const { feed, vectors, model, embedQuery, searchIndex } = services;
  const typed = parseQuery(withoutLibraryName(request));
  const guesses = [...new Set(also)]
    .map((guess) => parseQuery(guess))
    .filter(({ text, terms }) => terms.length > 0 && text !== typed.text);
  if (typed.terms.length === 0 && guesses.length === 0) return { pages: [], corrections: [], missingWords: [] };
  const isWanted = path ? await compilePathFilter(path) : undefined;

  async function search(query: Query): Promise<MergedPages> {
    let vector: Promise<Float32Array | undefined> | undefined;
    function queryVector(): Promise<Float32Array | undefined> {
      vector ??= embedQuery(query.text);
      return vector;
    }
    const lookup: Lookup = { feed, vectors, model, query, guesses, limit, isWanted, queryVector };
    let pages: LabelledPage[] = [];
    let unknownWords = query.words.map(({ text }) => text);
    let isDoubtful = true;
    for (const { collectionId, label } of targets) {
      // A later library's pages are read only if they beat what has been found so far.
      const scoreToBeat = pages[limit - 1]?.score;
      const found = await searchIndex(collectionId, (file) =>
        findPages(file, collectionId, { ...lookup, scoreToBeat }),
      );
      if (!found) continue;
      pages = [...pages, ...found.pages.map((page) => ({ ...page, label }))].sort(byScore).slice(0, limit);
      unknownWords = unknownWords.filter((word) => found.unknownWords.includes(word));
      isDoubtful &&= found.isDoubtful;
    }
    return { pages, unknownWords, isDoubtful };
  }

  async function findCorrections(unknownWords: string[]): Promise<Correction[]> {
    const suggestions: (Correction & { score: number })[] = [];
    for (const { collectionId } of unknownWords.length > 0 ? targets : []) {
      const suggest = async (file: IndexFile): Promise<typeof suggestions> =>
        file.read(() => suggestSpellings({ file, table: loadPassageTable(file) }, typed, unknownWords));
      suggestions.push(...((await searchIndex(collectionId, suggest)) ?? []));
    }
    suggestions.sort(byScore);
    return unknownWords.flatMap((word) => {
      const best = suggestions.find((suggestion) => suggestion.typed === word);
      return best ? { typed: word, tried: best.tried } : [];
    });
  }

  const first = await search(typed);
  const corrections = await findCorrections(first.unknownWords);
  const { pages, unknownWords, isDoubtful } =
    corrections.length === 0 ? first : await search(parseQuery(applyCorrections(typed.text, corrections)));
  // An operator's word is an encoded token, which the caller never typed and would not recognise.
  const missingWords = isDoubtful ? [...new Set(unknownWords)].filter((word) => typed.text.includes(word)) : [];
  return { pages, corrections, missingWords };
}
