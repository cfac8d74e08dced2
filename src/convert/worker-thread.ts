// Runs a converter worker in a thread. Its entry is convert.thread.ts.
import type { Worker } from "node:worker_threads";
import { errorMessage } from "../core/errors.ts";
import { startThread } from "../core/thread.ts";
import type { ConvertInput } from "./input.ts";
import { converterFailed, outOfMemory, type StartHost, THREAD_HEAP_MB, YOUNG_HEAP_MB } from "./worker-host.ts";

function startWorker(heapMb: number): Worker {
  // With `stdout` set, what a library prints stays in the thread, since the process's own may carry JSON-RPC.
  const worker = startThread("convert", {
    stdout: true,
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: heapMb, maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
  });
  worker.unref();
  return worker;
}

let spare: Worker | undefined;

/** Starts the first converter's thread on another core, while this one is still loading the program. */
export function startAhead(): void {
  spare ??= startWorker(THREAD_HEAP_MB);
}

export const startThreadHost: StartHost = (heapMb, { onReply, onDeath }) => {
  const worker = spare ?? startWorker(heapMb);
  spare = undefined;
  worker.on("message", onReply);
  worker.on("error", (error: NodeJS.ErrnoException | undefined) =>
    onDeath(error?.code === "ERR_WORKER_OUT_OF_MEMORY" ? outOfMemory(heapMb) : converterFailed(errorMessage(error))),
  );
  worker.on("exit", () => onDeath(converterFailed("its thread ended.")));
  // Listening for messages has made the thread keep the program alive again.
  worker.unref();
  return {
    send(input) {
      // The caller keeps its bytes, which are sent again if an earlier input ends the thread. So a copy is moved.
      // Posting the view itself would copy the whole buffer that it is a part of.
      const bytes = new Uint8Array(input.bytes);
      const { url, contentType, options } = input;
      worker.postMessage({ bytes, url, contentType, options } satisfies ConvertInput, [bytes.buffer]);
    },
    async stop() {
      await worker.terminate();
    },
  };
};
