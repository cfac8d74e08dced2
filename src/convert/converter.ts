import { availableParallelism } from "node:os";
import type { ConvertedDocument } from "../core/document.ts";
import { DogearError } from "../core/errors.ts";
import { onAbort } from "../net/abort.ts";
import {
  ConverterThread,
  HEAP_MB,
  LARGE_BYTES,
  type Task,
  type ThreadLimits,
  type ThreadOwner,
} from "./converter-thread.ts";
import type { ConvertInput } from "./input.ts";

export interface Converter {
  convert(input: ConvertInput, signal?: AbortSignal): Promise<ConvertedDocument>;
  /** Starts a thread now, so that it is ready when the first page arrives. */
  warmUp(): void;
  /** Ends the threads. Inputs that are not yet converted fail. */
  close(): Promise<void>;
}

export interface ConverterLimits extends ThreadLimits {
  threads: number;
}

/** The main thread fetches and stores, and cannot feed more than this many. */
const MAX_THREADS = 3;
/** Inputs sent to a thread ahead of time, so that it has work while the main thread is busy. */
const TASKS_PER_THREAD = 32;
/** Each input that is sent ahead is a copy. */
const BYTES_PER_THREAD = 500_000;
/** Another thread is worth its start only once this many inputs wait in each. */
const BACKLOG_FOR_NEW_THREAD = 2;

/** A pool of worker threads that start on demand and end when idle. */
export function createConverter(overrides: Partial<ConverterLimits> = {}): Converter {
  const limits: ConverterLimits = {
    threads: Math.min(Math.max(availableParallelism() - 1, 1), MAX_THREADS),
    deadlineMs: 120_000,
    heapMb: HEAP_MB,
    idleMs: 30_000,
    ...overrides,
  };
  const threads = new Set<ConverterThread>();
  const waiting: Task[] = [];
  let isClosed = false;

  const owner: ThreadOwner = {
    onReady: dispatch,
    onEnd(thread, unfinished) {
      threads.delete(thread);
      waiting.unshift(...unfinished);
      dispatch();
    },
  };

  function start(): ConverterThread {
    const thread = new ConverterThread(limits, owner);
    threads.add(thread);
    return thread;
  }

  function freestThread(): ConverterThread | undefined {
    let freest: ConverterThread | undefined;
    for (const thread of threads) if (!freest || thread.tasks.length < freest.tasks.length) freest = thread;
    if (!freest || (freest.tasks.length >= BACKLOG_FOR_NEW_THREAD && threads.size < limits.threads)) return start();
    const bytesAhead = freest.tasks.slice(1).reduce((sum, { input }) => sum + input.bytes.length, 0);
    return freest.tasks.length < TASKS_PER_THREAD && bytesAhead < BYTES_PER_THREAD ? freest : undefined;
  }

  function dispatch(): void {
    for (let task = waiting[0]; task; task = waiting[0]) {
      if (isClosed) task.reject(closedError());
      if (!task.isSettled) {
        const thread = freestThread();
        if (!thread) return;
        thread.send(task);
      }
      waiting.shift();
    }
  }

  return {
    convert(input, signal) {
      return new Promise((resolve, reject) => {
        signal?.throwIfAborted();
        const task = createTask(input, resolve, reject, signal);
        // A large one goes first, so that it is stored and indexed while the small ones are converted, and not after.
        if (input.bytes.length > LARGE_BYTES) waiting.unshift(task);
        else waiting.push(task);
        dispatch();
      });
    },
    warmUp() {
      if (threads.size === 0 && !isClosed) start();
    },
    async close() {
      isClosed = true;
      await Promise.all([...threads].map((thread) => thread.end(closedError())));
    },
  };
}

function closedError(): DogearError {
  return new DogearError("internal", "The converter was closed.");
}

function createTask(input: ConvertInput, resolve: Task["resolve"], reject: Task["reject"], signal?: AbortSignal): Task {
  const forget = onAbort(signal, () => task.reject(signal?.reason));
  const settling =
    <T>(settle: (value: T) => void) =>
    (value: T): void => {
      task.isSettled = true;
      forget();
      settle(value);
    };
  const task: Task = { input, isSettled: false, resolve: settling(resolve), reject: settling(reject) };
  return task;
}
