import { createRequire } from "node:module";
import { getPriority, setPriority } from "node:os";
import { Worker, type WorkerOptions } from "node:worker_threads";

/** Starts `<name>.thread.ts`, which the build makes an entry of its own. It always runs from dist/, in tests too. */
export function startThread(name: string, options?: WorkerOptions): Worker {
  return new Worker(createRequire(import.meta.url).resolve(`#dist/${name}.thread.cjs`), options);
}

/** Lowers the calling thread's priority, and that of what it starts. Only on Linux does a thread have its own. */
export function giveWayToOtherThreads(steps: number): void {
  if (process.platform !== "linux") return;
  try {
    setPriority(Math.min(getPriority() + steps, 19));
  } catch {
    // Some sandboxes forbid it, and nothing depends on it.
  }
}
