// Scores every passage and page against one query, with BM25F. Each term of the query adds its weight, times its
// strength in the text (see term-frequencies.ts). A term's weight is its rarity in the library, reduced for terms that
// only support the words, such as pairs. The sum is divided by the weight of all the query's words, so a score is
// roughly the share of the query that a text covers, and scores from different libraries can be compared.

import type { Query, Term } from "../query/query.ts";
import { findLiteralPostings } from "./literal-postings.ts";
import { bodyPosting, findMemberPostings, findPassagesWithPhrase, findPostings, type IndexReader } from "./postings.ts";
import { findFrequencies, type Strengths, type TermFrequencies } from "./term-frequencies.ts";

const WEIGHT_BY_ROLE = { word: 1, name: 0.8, literal: 0.8, subword: 0.35, pair: 0.3, stopWordPair: 0.2 };
/** Flattens the inverse document frequency a little, so that one rare word does not outweigh all the others. */
const RARITY_EXPONENT = 0.8;
/**
 * A word counts for more if the passages that contain it tend to repeat it. Topic words such as "vacuum" are repeated.
 * Rare filler words such as "actually" are not.
 */
const REPETITION_EXPONENT = 0.8;

export interface Scores {
  /** For each passage, by its number. It decides which of a page's passages are shown. */
  passageScores: Float32Array;
  /** The same with more weight on the query's topic words. It decides which pages are shown. */
  topicScores: Float32Array;
  /** For each page, the topic score of its whole text. */
  pageScores: Float32Array;
  /** The stems of the query's words, each with its weight. */
  keywords: Map<string, number>;
  /** The weight of all the query's words, by which the scores were divided. */
  queryWeight: number;
  /** The share of that weight that belongs to words which the library never uses. */
  unknownShare: number;
  /** How many different words of the query the library uses, and how many it does not. */
  wordCounts: { known: number; unknown: number };
  /** If guesses have been added to these scores, the scores of the query alone. */
  withoutGuesses?: Scores;
}

type Role = keyof typeof WEIGHT_BY_ROLE;

export function scoreKeywords(reader: IndexReader, query: Query): Scores {
  const size = reader.table.shapes.length;
  let [queryWeight, topicWeight, unknownWeight] = [0, 0, 0];
  const wordCounts = { known: 0, unknown: 0 };
  const terms = readTerms(reader, query).map(([role, { passages, pages, occurrences }]) => {
    const holders = passages.indexes.length;
    const weight = WEIGHT_BY_ROLE[role] * rateRarity(holders, size);
    if (role !== "word") return { passages, pages, weight, asTopic: weight };
    const asTopic = weight * Math.max(1, occurrences / (holders || 1)) ** REPETITION_EXPONENT;
    queryWeight += weight;
    topicWeight += asTopic;
    if (holders === 0) unknownWeight += weight;
    wordCounts[holders === 0 ? "unknown" : "known"]++;
    return { passages, pages, weight, asTopic };
  });

  const passageScores = new Float32Array(size);
  const topicScores = new Float32Array(size);
  const pageScores = new Float32Array(reader.table.pages.length);
  for (const { passages, pages, weight, asTopic } of queryWeight > 0 ? terms : []) {
    addStrengths(passageScores, passages, weight / queryWeight);
    addStrengths(topicScores, passages, asTopic / topicWeight);
    addStrengths(pageScores, pages, asTopic / topicWeight);
  }
  const keywords = new Map(
    query.words.map(({ tokens }) => [
      tokens.join(" "),
      rateRarity(findTermFrequencies(reader, tokens).passages.indexes.length, size),
    ]),
  );
  return {
    passageScores,
    topicScores,
    pageScores,
    keywords,
    queryWeight,
    unknownShare: unknownWeight / (queryWeight || 1),
    wordCounts,
  };
}

/** The inverse document frequency of a term that is in `holders` of `size` passages. */
function rateRarity(holders: number, size: number): number {
  return Math.log(1 + (size - holders + 0.5) / (holders + 0.5)) ** RARITY_EXPONENT;
}

export function findTermFrequencies(reader: IndexReader, tokens: Term["tokens"]): TermFrequencies {
  return findFrequencies(reader.table, tokens.join(" "), () => findPostings(reader, tokens));
}

function readTerms(reader: IndexReader, query: Query): [Role, TermFrequencies][] {
  const { table } = reader;
  const isUnknown = (tokens: string[]): boolean => findTermFrequencies(reader, tokens).passages.indexes.length === 0;
  // A caller who misremembers `clearCookie` as `deleteCookie` still has the right words in part. So a camelCase name that
  // the library lacks is replaced by its parts, which then count as words.
  const invented = query.words.filter(({ tokens, subwords }) => subwords.length > 1 && isUnknown(tokens));
  const terms = query.terms
    .filter(({ tokens }) => !invented.some((word) => word.tokens.join() === tokens.join()))
    .map(({ role, tokens }): [Role, TermFrequencies] => [
      role === "subword" && invented.some(({ subwords }) => subwords.includes(tokens.join())) ? "word" : role,
      findTermFrequencies(reader, tokens),
    ]);
  for (const pair of query.stopWordPairs) {
    const read = (): number[] => findPassagesWithPhrase(reader, pair).map(bodyPosting);
    terms.push(["stopWordPair", findFrequencies(table, `"${pair}"`, read)]);
  }
  for (const { ownerTokens, tokens } of query.symbols.filter(({ owner }) => owner)) {
    const key = `${ownerTokens.join(" ")} > ${tokens.join(" ")}`;
    terms.push(["name", findFrequencies(table, key, () => findMemberPostings(reader, ownerTokens, tokens))]);
  }
  for (const literal of query.punctuated)
    terms.push(["literal", findFrequencies(table, `\`${literal}\``, () => findLiteralPostings(reader, literal))]);
  return terms;
}

function addStrengths(scores: Float32Array, { indexes, values }: Strengths, weight: number): void {
  for (let n = 0; n < indexes.length; n++) {
    const index = indexes[n] as number;
    scores[index] = (scores[index] as number) + weight * (values[n] as number);
  }
}
