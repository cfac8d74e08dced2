// Turns the scores of passages into an ordered list of pages. A page's score is that of its best passage, plus a bonus:
// shares of its second passage and of its whole text, so that a page about the subject beats a passing mention. Pages
// that explain little, such as indexes and release notes, count for less. A page named for the query comes first.

import { findTableHead } from "../answer/table-head.ts";
import type { StoredPassage } from "../index/index-file.ts";
import type { PageKind } from "../index/page-kind.ts";
import { apiFlags, opensSection } from "../index/passage-facts.ts";
import type { IndexedPage } from "../index/passage-table.ts";
import type { Query } from "../query/query.ts";
import type { Scores } from "./keyword-scores.ts";
import { findNamedPages } from "./named-pages.ts";
import { ratePassages } from "./passage-ratings.ts";
import type { IndexReader } from "./postings.ts";
import { byScore, findBest, TopK } from "./top-k.ts";

const WEIGHT_BY_KIND: Record<PageKind, number> = { text: 1, changes: 0.7, links: 0.6, listing: 0.6, compilation: 0.4 };
const ASKS_FOR_CHANGES = /change ?log|release note|what.s new|breaking change|(?:new|changed|added|removed) in v?\d/i;
const SECOND_PASSAGE_SHARE = 0.2;
const WHOLE_PAGE_SHARE = 0.35;
/** Pages beyond the limit that are kept at first, since some may turn out to be copies. */
const SPARE_PAGES = 10;
/** For a page whose best passage is also that of a better page, such as an option that twenty commands share. */
const COPY_WEIGHT = 0.8;
/** How many places guesses cannot take from the query, if the limit is at least twice that. */
const KEPT_PLACES = 2;

// These choose between the passages of a page, and between those of different pages.
const PASSAGES_PER_PAGE = 10;
/** The share of its page's bonus that each passage gets. */
const PAGE_BONUS_SHARE = 0.5;

export interface RankedPassage extends StoredPassage {
  /** Its index among its page's passages. */
  index: number;
  /** Whether its section goes on after it. */
  isContinued: boolean;
  /** The header row and rule of a table that it continues. */
  tableHead?: string;
  /** Equal for passages that are copies of one another. */
  checksum: number;
  /** On the scale of the pages' scores: a page's best passage has the score of the page. */
  score: number;
}

export interface RankedPage {
  url: string;
  title: string;
  score: number;
  /** The stems of the query's words with their weights, by which the best part of a passage is found. */
  keywords: Scores["keywords"];
  /** Its sections are entries of a package's API, whose order in the file means nothing to a reader. */
  isApi: boolean;
  /** The best first. There is at least one. */
  passages: RankedPassage[];
}

export interface RankOptions {
  limit: number;
  isWanted?: (url: string) => boolean;
  /** Pages that score no higher than this are left out. */
  scoreToBeat?: number;
}

interface Candidate {
  page: IndexedPage;
  /** The number of its best passage. */
  best: number;
  /** What the page adds to its best passage's score: shares of its second passage and of its whole text. */
  pageBonus: number;
  score: number;
  isNamed?: boolean;
}

export function rankPages(reader: IndexReader, query: Query, scores: Scores, options: RankOptions): RankedPage[] {
  const { limit, isWanted, scoreToBeat = 0 } = options;
  const weights = ASKS_FOR_CHANGES.test(query.text) ? { ...WEIGHT_BY_KIND, changes: 1 } : WEIGHT_BY_KIND;
  const rate = (page: IndexedPage): Candidate => ratePage(reader, scores, page, weights);
  const candidates = findCandidates(reader, rate, options);
  const [first] = candidates;
  if (!first || first.score <= scoreToBeat) return [];

  const named = findNamedPages(reader.table, query)
    .filter(({ url }) => isWanted?.(url) ?? true)
    .map(rate)
    .sort(byScore)
    .map((candidate) => ({ ...candidate, score: first.score, isNamed: true }));
  // Guesses may fill the list with pages of their own, so places are kept for the best pages of the query alone.
  const own = scores.withoutGuesses;
  const kept = own ? findCandidates(reader, (page) => ratePage(reader, own, page, weights), options) : [];
  const keptCount = Math.min(KEPT_PLACES, Math.floor(limit / 2));

  const chosen = new Map<IndexedPage, Candidate>();
  for (const candidate of [...named, ...kept.slice(0, keptCount).map(({ page }) => rate(page)), ...candidates])
    if (chosen.size < limit && !chosen.has(candidate.page)) chosen.set(candidate.page, candidate);
  return [...chosen.values()].sort(byScore).map((candidate) => readPassages(reader, scores, candidate));
}

/** The best pages, best first. */
function findCandidates(
  { table }: IndexReader,
  rate: (page: IndexedPage) => Candidate,
  options: RankOptions,
): Candidate[] {
  const candidates = new TopK<Candidate>(options.limit + SPARE_PAGES);
  for (const page of table.pages) {
    const candidate = rate(page);
    if (candidate.score > candidates.threshold && (options.isWanted?.(page.url) ?? true)) candidates.add(candidate);
  }
  const seen = new Set<number | undefined>();
  const distinct = candidates.items.flatMap((candidate) => {
    const checksum = table.checksums[candidate.best];
    const isCopy = seen.has(checksum);
    seen.add(checksum);
    if (!isCopy) return candidate;
    // An all-in-one page adds nothing to the page that it copies. Another page at least tells where else the text applies.
    return candidate.page.kind === "compilation" ? [] : { ...candidate, score: COPY_WEIGHT * candidate.score };
  });
  return distinct.sort(byScore);
}

function ratePage(
  { table }: IndexReader,
  { topicScores, pageScores }: Scores,
  page: IndexedPage,
  weights: Record<PageKind, number>,
): Candidate {
  let best = page.start;
  let first = 0;
  let second = 0;
  for (let n = page.start; n < page.end; n++) {
    const score = topicScores[n] as number;
    if (score <= second) continue;
    second = Math.min(first, score);
    if (score > first) best = n;
    first = Math.max(first, score);
  }
  const wholeText = first > 0 ? (pageScores[table.pageByPassage[best] as number] as number) : 0;
  const pageBonus = SECOND_PASSAGE_SHARE * second + WHOLE_PAGE_SHARE * wholeText;
  return { page, best, pageBonus, score: (first + pageBonus) * weights[page.kind] };
}

/** Chooses the passages of a page that may be shown, and reads their text. */
function readPassages(
  { file, table }: IndexReader,
  { keywords, passageScores }: Scores,
  candidate: Candidate,
): RankedPage {
  const { page, pageBonus, score, isNamed } = candidate;
  const opens = (n: number): boolean => n >= page.end || opensSection(table.shapes[n] ?? 0);
  const ratings = ratePassages(
    passageScores.subarray(page.start, page.end),
    table.shapes.subarray(page.start, page.end),
  );
  const top = ratings[findBest(ratings, 1)[0] ?? 0] ?? 0;
  // The opening of a page that is named for the query says what the name stands for.
  if (isNamed) ratings[0] = top || 1;
  const chosen = findBest(ratings, PASSAGES_PER_PAGE).filter((index) => (ratings[index] ?? 0) >= top / 4);

  const bonus = PAGE_BONUS_SHARE * pageBonus;
  const passages = chosen.map((index): RankedPassage => {
    const stored = file.passage(page.firstId + index);
    return {
      ...stored,
      index,
      isContinued: !opens(page.start + index + 1),
      tableHead: findTableHead(file, page.firstId + index, stored),
      checksum: table.checksums[page.start + index] ?? 0,
      score: score * Math.min(1, ((ratings[index] ?? 0) + bonus) / (top + bonus)),
    };
  });
  const isApi = apiFlags(table.shapes[page.start] ?? 0) !== 0;
  return { url: page.url, title: page.title, isApi, score, keywords, passages };
}
