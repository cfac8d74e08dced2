// Searches one library, in these steps:
//   1. Catch up with the store, so that the index has every page.
//   2. Score the passages against the query and against each guess (common-words.ts, keyword-scores.ts, exact-names.ts).
//   3. Stop if the library has nothing on the subject (relevance.ts).
//   4. Add the closeness of vectors to the query's scores (vectors/blend.ts), and then the guesses' scores (fuse.ts).
//   5. Order the pages, and read the passages that may be shown (rank.ts).

import type { PageFeed } from "../../store/page-feed.ts";
import { isBusy } from "../../store/sqlite-file.ts";
import type { VectorStore } from "../../store/vectors.ts";
import type { ChosenModel } from "../embeddings/model-choice.ts";
import { catchUp, lacksOnlyRunningJob } from "../index/catch-up.ts";
import type { IndexFile } from "../index/index-file.ts";
import { loadPassageTable } from "../index/passage-table.ts";
import type { Query } from "../query/query.ts";
import { blend, measureSpread } from "../vectors/blend.ts";
import { computeCosines, loadVectors } from "../vectors/cosines.ts";
import { copyVectors } from "../vectors/embed-pages.ts";
import { weighApiEntries } from "./api-entries.ts";
import { ignoreCommonWords } from "./common-words.ts";
import { rewardExactNames } from "./exact-names.ts";
import { fuseScores } from "./fuse.ts";
import { findTermFrequencies, scoreKeywords } from "./keyword-scores.ts";
import { type RankedPage, type RankOptions, rankPages } from "./rank.ts";
import { hasGoodMatch, isRelevant } from "./relevance.ts";

export interface Lookup extends RankOptions {
  feed: PageFeed;
  vectors: VectorStore;
  query: Query;
  guesses: Query[];
  /** Absent when the embedding model is set to `none`. */
  model?: ChosenModel;
  /** Called only for a collection that has vectors, so that the model is not loaded in vain. */
  queryVector(): Promise<Float32Array | undefined>;
}

export interface FoundPages {
  pages: RankedPage[];
  /** The words of the query that the library never uses. */
  unknownWords: string[];
  /** Some of its words are unknown, and no passage matches the query or a guess well. */
  isDoubtful: boolean;
}

export async function findPages(file: IndexFile, collectionId: string, lookup: Lookup): Promise<FoundPages> {
  const { feed, vectors, model } = lookup;
  // The stamp is read before catching up, so that the file has every page whose vectors the stamp covers.
  const stamp = model && (await vectors.readStamp(collectionId, model.id));
  const isCurrent = await catchUp(file, feed, collectionId, { mayLag: true });
  if (stamp && isCurrent) {
    await copyVectors({ file, vectors, collectionId, model }, stamp).catch(async (error) => {
      // While a job holds the file, the vectors that it already has are enough. Otherwise the search is tried again.
      if (!isBusy(error) || !(await lacksOnlyRunningJob(file.state, feed, collectionId))) throw error;
    });
  }
  const rows = stamp ? file.read(() => loadVectors(file, loadPassageTable(file), model.id)) : undefined;
  const queryVector = rows && (await lookup.queryVector());

  return file.read(() => {
    const table = loadPassageTable(file);
    const reader = { file, table };
    const query = ignoreCommonWords(reader, lookup.query);
    const unknownWords = query.words
      .filter(({ tokens }) => findTermFrequencies(reader, tokens).passages.indexes.length === 0)
      .map(({ text }) => text);

    const own = scoreKeywords(reader, query);
    const cosines = rows && queryVector && computeCosines(table, rows, queryVector);
    const spread = cosines && measureSpread(cosines);
    // Each is judged by itself, so that an invented guess cannot make the query seem irrelevant.
    const guesses = lookup.guesses
      .map((guess) => ignoreCommonWords(reader, guess))
      .map((guess) => ({ guess, scores: scoreKeywords(reader, guess) }))
      .filter(({ scores }) => isRelevant(table, scores));
    const isOwnRelevant = own.queryWeight > 0 && isRelevant(table, own, spread?.closeness);
    const isDoubtful =
      unknownWords.length > 0 &&
      !hasGoodMatch(own, spread?.closeness) &&
      !guesses.some(({ scores }) => hasGoodMatch(scores));
    if (guesses.length === 0 && !isOwnRelevant) return { pages: [], unknownWords, isDoubtful };

    if (cosines && spread) blend(table, own, cosines, spread);
    for (const { guess, scores } of [{ guess: query, scores: own }, ...guesses]) {
      weighApiEntries(table, guess, scores);
      rewardExactNames(reader, guess, scores);
    }
    const scores = fuseScores(
      own,
      guesses.map(({ scores }) => scores),
      isOwnRelevant,
    );
    return { pages: rankPages(reader, query, scores, lookup), unknownWords, isDoubtful };
  });
}
