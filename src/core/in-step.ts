import { setImmediate as nextTurn } from "node:timers/promises";

let gathering: Promise<void> | undefined;

/**
 * Waits until this turn of the event loop has taken in all that arrived, and lets its callers go on together. Many pages
 * then pass through one stage after another, while each stage's code is in the processor's cache.
 */
export function inStep(): Promise<void> {
  gathering ??= nextTurn().then(() => {
    gathering = undefined;
  });
  return gathering;
}
