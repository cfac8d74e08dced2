// Decides whether a library has anything to say about a query. Some passage always scores best, but for a question about
// another subject it would only mislead. The sign of such a question is that many of its words are unknown to the
// library, and that no passage comes close in keywords or in its vector.

import type { PassageTable } from "../index/passage-table.ts";
import type { Scores } from "./keyword-scores.ts";

/** A passage with this score is an answer, whatever else the query holds. */
const GOOD_SCORE = 0.3;
/** Texts about other subjects seldom reach this closeness of vectors. */
const GOOD_CLOSENESS = 0.35;
// The share of a query that may be unknown words. A small library lacks many ordinary words, so it tolerates more.
const SMALL_LIBRARY = { passages: 10, unknownShare: 0.95 };
const LARGE_LIBRARY = { passages: 1000, unknownShare: 0.33 };
/** So does a package's API, however large: it is mostly signatures, and short comments in a narrow vocabulary. */
const API_UNKNOWN_SHARE = 0.72;
/** A library counts as an API if this share of its passages are entries. The rest is usually its README. */
const LEAST_API_SHARE = 0.2;
/** Even a large manual lacks everyday words such as "myself". So one unknown word beside this many known ones proves nothing. */
const KNOWN_BESIDE_ONE_UNKNOWN = 4;

export function isRelevant({ apiShare }: PassageTable, scores: Scores, closeness = 0): boolean {
  const { passageScores, unknownShare, wordCounts } = scores;
  const [small, large] = [SMALL_LIBRARY, LARGE_LIBRARY];
  const size = Math.log(passageScores.length / small.passages) / Math.log(large.passages / small.passages);
  const tolerated = small.unknownShare + (large.unknownShare - small.unknownShare) * Math.min(1, Math.max(0, size));
  return (
    unknownShare < Math.max(tolerated, apiShare > LEAST_API_SHARE ? API_UNKNOWN_SHARE : 0) ||
    (wordCounts.unknown === 1 && wordCounts.known >= KNOWN_BESIDE_ONE_UNKNOWN) ||
    hasGoodMatch(scores, closeness)
  );
}

export function hasGoodMatch({ passageScores }: Scores, closeness = 0): boolean {
  return closeness >= GOOD_CLOSENESS || passageScores.some((score) => score >= GOOD_SCORE);
}
