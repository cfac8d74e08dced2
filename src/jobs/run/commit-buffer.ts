// Collects what a job has read, and writes it to the store in batches. One transaction holds the pages, the crawl state
// and the progress, and also renews the lease. After a crash they therefore agree, and the next worker can go on.
import { type JobProgress, pagesRead } from "../../core/job.ts";
import { addSources } from "../../core/library-sources.ts";
import { getCollection, updateCollection } from "../../store/collections.ts";
import { type Lease, renewLease } from "../../store/job-transitions.ts";
import { type PageOrigin, type PageWrite, touchPage, writePages } from "../../store/pages.ts";
import type { Db } from "../../store/tables.ts";
import { writeVisits } from "../../store/visits.ts";
import type { CrawlState } from "./crawl-state.ts";

const PAGES_A_COMMIT = 64;
/** Long pages are committed in smaller batches, so that they do not pile up in memory or keep the indexer waiting. */
const CHARACTERS_A_COMMIT = 200_000;
/** A job commits at least this often, even with nothing new, since that is what renews its lease. */
const HEARTBEAT_MS = 2000;
const MAX_SAMPLES = 60;

export class CommitBuffer {
  #pages: PageWrite[] = [];
  #touches: PageOrigin[] = [];
  #steps = 0;
  #hasNews = false;
  readonly #beganAt = Date.now();
  #committedAt = Date.now();
  #lastCommit: Promise<void> = Promise.resolve();
  #hasJoined = false;

  constructor(
    private readonly db: Db,
    private readonly lease: Lease,
    private readonly crawlState: CrawlState,
    private readonly onPagesStored: () => void,
  ) {
    // A retry begins with the pages that the earlier job read. This first sample keeps them out of its rate.
    const { progress } = crawlState;
    if (progress.samples.length === 0 && pagesRead(progress) > 0) sample(progress, 0);
  }

  /** Call this in the same turn as the page's status is set in the crawl state, so that one commit has both. */
  write(page: PageWrite): void {
    this.#pages.push(page);
  }

  /** Notes new validators for a page whose content has not changed. */
  touch(origin: PageOrigin): void {
    this.#touches.push(origin);
  }

  /** Counts one page as done. The caller waits while a full batch is committed, which bounds what a crash can lose. */
  async advance(): Promise<void> {
    const characters = this.#pages.reduce((sum, { document }) => sum + document.characters, 0);
    if (++this.#steps >= PAGES_A_COMMIT || characters >= CHARACTERS_A_COMMIT) await this.commit();
  }

  /** Updates the job's progress with the next commit. A step forward also clears the count of workers that died on it. */
  report(news: Partial<JobProgress>, isStepForward = false): void {
    Object.assign(this.crawlState.progress, news);
    this.#hasNews = true;
    if (isStepForward) this.#steps++;
  }

  warn(warning: string): void {
    this.report({ warnings: [...new Set([...this.crawlState.progress.warnings, warning])] });
  }

  async commitIfDue(): Promise<void> {
    if (this.#hasNews || this.crawlState.hasUnsaved || Date.now() - this.#committedAt > HEARTBEAT_MS)
      await this.commit();
  }

  /**
   * `alsoWrite` is a further change to the pages, made in the same transaction. Once one commit has failed, so does
   * every later one: it would build on what was lost.
   */
  commit(alsoWrite?: (tx: Db) => Promise<void>): Promise<void> {
    const [pages, touches, visits] = [this.#pages, this.#touches, this.crawlState.takeUnsaved()];
    const hasAdvanced = this.#steps > 0;
    [this.#pages, this.#touches, this.#steps, this.#hasNews, this.#committedAt] = [[], [], 0, false, Date.now()];
    const { job } = this.lease;
    // The store's clock and this machine's may differ. So the time up to the claim is measured on the store's clock,
    // and the time since then on this machine's.
    const elapsedMs = job.updatedAt - (job.startedAt ?? job.updatedAt) + Date.now() - this.#beganAt;
    if (this.crawlState.progress.phase === "reading") sample(this.crawlState.progress, elapsedMs);
    const progress = structuredClone(this.crawlState.progress);

    this.#lastCommit = this.#lastCommit.then(async () => {
      await this.db.transaction().execute(async (tx) => {
        const beganAt = Date.now();
        await renewLease(tx, this.lease, progress, hasAdvanced);
        await writeVisits(tx, visits);
        await writePages(tx, job, pages);
        for (const origin of touches) await touchPage(tx, job.collectionId, origin);
        await alsoWrite?.(tx);
        if (progress.counts.ok) await this.#joinLibrary(tx);
        // A large sitemap's visits can take longer to write than the lease lasts.
        if (Date.now() - beganAt > HEARTBEAT_MS) await renewLease(tx, this.lease);
      });
      if (pages.length > 0 || alsoWrite) this.onPagesStored();
    });
    return this.#lastCommit;
  }

  /**
   * A new source joins the library with its first page, so a mistyped URL leaves no trace. A source that the library
   * has already is left alone: its settings may have been changed since this job was made.
   */
  async #joinLibrary(tx: Db): Promise<void> {
    const { collectionId, plan } = this.lease.job;
    const collection = plan.adopt && !this.#hasJoined && (await getCollection(tx, collectionId));
    if (collection) await updateCollection(tx, collectionId, { sources: addSources(collection.sources, plan.sources) });
    this.#hasJoined = true;
  }
}

/** Adds a point to the job's progress chart. Older points are thinned, so that any job fits in MAX_SAMPLES. */
function sample(progress: JobProgress, elapsedMs: number): void {
  const { samples } = progress;
  const spacing = Math.max(250, elapsedMs / MAX_SAMPLES);
  const [earlier, last] = [samples.at(-2), samples.at(-1)];
  if (earlier && last && last[0] - earlier[0] < spacing) samples.pop();
  samples.push([Math.max(0, elapsedMs), pagesRead(progress)]);
  if (samples.length > MAX_SAMPLES) progress.samples = samples.filter((_, index) => index % 2 === 0);
}
