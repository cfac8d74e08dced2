// Indexes a job's pages while it is still crawling, so that they can be found at once and little is left for the end.
import { setTimeout as sleep } from "node:timers/promises";
import { type Repeating, repeatOnWake } from "../repeat.ts";
import type { Indexer } from "./indexer.ts";

/** Each step adds a segment to the full-text index, and segments must later be merged. So pages are gathered for this long. */
const GATHER_MS = 60;

/** Catches up now, and again whenever it is woken. A failure is ignored here, since it shows when the job settles the index. */
export function followWithIndex(indexer: Pick<Indexer, "catchUp">, collectionId: string): Repeating {
  return repeatOnWake(() =>
    Promise.all([indexer.catchUp(collectionId).catch(() => {}), sleep(GATHER_MS, undefined, { ref: false })]),
  );
}
