// Converts inputs away from the calling thread, so that no input can hold up or end the program.
//
// Ordinary HTML, which is nearly all of a crawl, goes to worker threads, since bytes move to a thread at no cost.
// Everything else goes to child processes. A thread's heap limit is not a real barrier: when it is reached, Node grants
// V8 a further 16 MB in which to stop the thread, and V8 aborts the whole process if one allocation needs more. A long
// array or string that has to grow does need more. Only a process can be lost without harm.
import { availableParallelism } from "node:os";
import type { ConvertedDocument } from "../core/document.ts";
import type { PythonFile, ScriptFile } from "./api/declarations.ts";
import { createPool, type Pool, type PoolLimits } from "./converter-pool.ts";
import { detectFormat } from "./formats/detect-format.ts";
import type { ConvertInput } from "./input.ts";
import { HEAP_MB, THREAD_HEAP_MB } from "./worker-host.ts";
import { startProcessHost } from "./worker-process.ts";
import { startThreadHost } from "./worker-thread.ts";

export interface Converter {
  convert(input: ConvertInput, signal?: AbortSignal): Promise<ConvertedDocument>;
  /** Reads what a TypeScript or JavaScript file declares. The parser is native code, and deep nesting can crash it. */
  readScript(path: string, bytes: Uint8Array, signal?: AbortSignal): Promise<ScriptFile>;
  /** The same for a Python file, whose path must end in .py or .pyi. */
  readPythonModule(path: string, bytes: Uint8Array, signal?: AbortSignal): Promise<PythonFile>;
  /** Starts a worker for HTML, or for other files, so that it is ready when the first of them arrives. */
  warmUp(inputs?: "html" | "other"): void;
  /** The same converter, but with HTML in the child processes too. It is for input that may have ended a process before. */
  isolated(): Converter;
  /** Ends the workers. Inputs that are not yet converted fail. */
  close(): Promise<void>;
}

/** The thread that fetches and stores cannot keep more workers busy than this. */
const MAX_WORKERS = 3;
/** Up to this size, a page's tree and the longest Markdown that it may give stay inside a thread's heap together. */
const MAX_THREAD_BYTES = 8 * 2 ** 20;

export function createConverter(overrides: Partial<PoolLimits> = {}): Converter {
  const limits: PoolLimits = {
    workers: Math.min(Math.max(availableParallelism() - 1, 1), MAX_WORKERS),
    deadlineMs: 120_000,
    heapMb: HEAP_MB,
    idleMs: 30_000,
    ...overrides,
  };
  const threads = createPool(startThreadHost, { ...limits, heapMb: THREAD_HEAP_MB, ...overrides });
  const processes = createPool(startProcessHost, limits);

  const convertIn = (pool: Pool): Converter["convert"] => pool.convert as Converter["convert"];
  const converter: Converter = {
    convert(input, signal) {
      const isOrdinaryHtml =
        input.bytes.length <= MAX_THREAD_BYTES && detectFormat(input.url, input.contentType) === "html";
      return convertIn(isOrdinaryHtml ? threads : processes)(input, signal);
    },
    readScript: (url, bytes, signal) =>
      processes.convert({ url, bytes, wantsDeclarations: true }, signal) as Promise<ScriptFile>,
    readPythonModule: (url, bytes, signal) =>
      processes.convert({ url, bytes, wantsDeclarations: true }, signal) as Promise<PythonFile>,
    warmUp: (inputs = "html") => (inputs === "html" ? threads : processes).warmUp(),
    isolated: () => ({ ...converter, convert: convertIn(processes), warmUp: processes.warmUp }),
    async close() {
      await Promise.all([threads.close(), processes.close()]);
    },
  };
  return converter;
}
