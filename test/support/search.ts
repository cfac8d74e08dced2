import { onTestFinished } from "vitest";
import { buildResults, formatResults } from "../../src/search/answer/answer.ts";
import { createSearch } from "../../src/search/search.ts";
import { memoryFeed } from "./memory-feed.ts";
import { scratch } from "./scratch.ts";

export const SITE = "https://docs.example/";

/** Keyword search over the collection "lib", which holds `pages` by their paths. */
export function library(pages = {}, { feed = memoryFeed(), storePath = scratch() } = {}) {
  for (const [path, text] of Object.entries(pages)) feed.put("lib", SITE + path, text);
  const search = createSearch({ settings: { storePath, embeddingModel: "none" }, feed });
  onTestFinished(search.close);
  async function find(query, { targets = [{ collectionId: "lib", label: "lib" }], maxChars = 8000, ...more } = {}) {
    const { pages, corrections, missingWords } = await search.find({ targets, query, limit: 5, ...more });
    const results = buildResults(pages, maxChars);
    return { results, corrections, missingWords, text: formatResults(results, targets.length > 1) };
  }
  const paths = async (query, more) => (await find(query, more)).results.map(({ url }) => url.slice(SITE.length));
  return { feed, storePath, search, find, paths };
}
