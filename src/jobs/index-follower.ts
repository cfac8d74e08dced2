import { setTimeout as sleep } from "node:timers/promises";
import type { Indexer } from "./indexer.ts";

/** Each step adds a piece to the word index that must later be merged, so pages are gathered for it. */
const GATHER_MS = 80;

export interface IndexFollower {
  pagesStored(): void;
  /** Starts no more steps. */
  stop(): void;
}

/** Has a collection's index catch up now, and after pages are stored. A failure shows when the job settles the index. */
export function followWithIndex(indexer: Pick<Indexer, "catchUp">, collectionId: string): IndexFollower {
  let isBehind = true;
  let isBusy = false;
  let isStopped = false;

  async function follow(): Promise<void> {
    isBusy = true;
    while (isBehind && !isStopped) {
      isBehind = false;
      await Promise.all([indexer.catchUp(collectionId).catch(() => {}), sleep(GATHER_MS, undefined, { ref: false })]);
    }
    isBusy = false;
  }

  void follow();
  return {
    pagesStored() {
      isBehind = true;
      if (!isBusy) void follow();
    },
    stop() {
      isStopped = true;
    },
  };
}
