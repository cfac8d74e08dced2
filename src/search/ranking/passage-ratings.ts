// Rates the passages of one page against one another, to choose which of them to show. A rating starts from the
// passage's own score, and adds what its place in the page and its length tell.

import { apiFlags, linkShare, opensSection, textChars } from "../index/passage-facts.ts";

const CARRIED_SHARE = 0.4;
const OPENING_WEIGHT = 1.05;
/** Both keywords and vectors favour a very short passage, but it seldom holds a whole answer. */
const FULL_CHARS = 400;
const SHORTNESS_EXPONENT = 0.25;
/** How much of the gap to the page's best passage is closed by each of the passages that introduce the page. */
const LIFT_BY_PLACE = [0.6, 0.25, 0.1];
/** A shorter passage, or one with more links, is a synopsis or a table of contents, and not the introduction. */
const INTRODUCTION = { leastChars: 150, mostLinkShare: 0.5 };

/** `scores` and `shapes` are those of the page's passages, in order. */
export function ratePassages(scores: Float32Array, shapes: Uint32Array): Float32Array {
  // The entries of an API are short by nature, and the first in a file introduces nothing.
  const isProse = apiFlags(shapes[0] ?? 0) === 0;
  let carried = 0;
  const ratings = scores.map((own, n) => {
    const shape = shapes[n] ?? 0;
    // An explanation runs on past the words that were asked for, so a part inherits from the part before it.
    carried = opensSection(shape) ? own : own + CARRIED_SHARE * Math.max(0, carried - own);
    // A list of links seldom says anything itself.
    const weight = (opensSection(shape) ? OPENING_WEIGHT : 1) * (1 - linkShare(shape) ** 2 / 2);
    return carried * weight * (isProse ? weighLength(shape) : 1);
  });
  if (isProse) liftIntroduction(ratings, shapes);
  return ratings;
}

function weighLength(shape: number): number {
  return Math.min(1, 0.1 + textChars(shape) / FULL_CHARS) ** SHORTNESS_EXPONENT;
}

/**
 * A page's first paragraphs say what its subject is for, which often answers the question, while its later sections
 * repeat the query's words more. An introduction with under half of the best rating is lifted less, down to not at all.
 */
function liftIntroduction(ratings: Float32Array, shapes: Uint32Array): void {
  const top = ratings.reduce((most, rating) => Math.max(most, rating), Number.MIN_VALUE);
  const lifts = [...LIFT_BY_PLACE];
  for (let n = 0; n < ratings.length && lifts.length > 0; n++) {
    const [shape = 0, rating = 0] = [shapes[n], ratings[n]];
    if (textChars(shape) < INTRODUCTION.leastChars || linkShare(shape) > INTRODUCTION.mostLinkShare) continue;
    ratings[n] = rating + (lifts.shift() ?? 0) * (top - rating) * Math.min(1, (2 * rating) / top);
  }
}
