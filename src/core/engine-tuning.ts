// The V8 flags under which jobs run. docs/design.md gives what each one saves.
import { setFlagsFromString } from "node:v8";

/**
 * A job runs much code only a few thousand times, and Node 20 spends a quarter of a short job's processor time on
 * optimizing it. These flags make it wait longer before it does, and inline less. Later versions have a cheaper middle tier.
 */
export const OPTIMIZE_LATE = process.versions.v8.startsWith("11.")
  ? ["--interrupt-budget=300000", "--max-bytecode-size-for-early-opt=0", "--max-inlined-bytecode-size-cumulative=100"]
  : [];

/** Several threads have a heap each. By default, each grows to several times what it holds before it is collected. */
const GROW_SLOWLY = "--heap-growing-percent=50";

let isTuned = false;

/**
 * To be called once a job has read a page. Node's own modules and the bundle's chunks come precompiled for the default
 * flags, and by then the job's threads have loaded most of them.
 *
 * V8 may be compiling on another thread at that moment, and aborts if a flag that it reads twice has changed between.
 * It reads each of these only once for a function. Check that in V8's source before you add another.
 */
export function tuneEngineForJobs(): void {
  if (isTuned) return;
  isTuned = true;
  for (const flag of [GROW_SLOWLY, ...OPTIMIZE_LATE]) setFlagsFromString(flag);
}
