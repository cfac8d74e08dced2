// Indexes a job's pages while it is still crawling, so that they can be found at once and little is left for the end.
import { type Repeating, repeatOnWake } from "../repeat.ts";
import type { Indexer } from "./indexer.ts";

/** Catches up now, and again whenever it is woken. A failure is ignored here, since it shows when the job settles the index. */
export function followWithIndex(indexer: Pick<Indexer, "catchUp">, collectionId: string): Repeating {
  return repeatOnWake(() => indexer.catchUp(collectionId).catch(() => {}));
}
