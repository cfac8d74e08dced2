// The V8 flags under which jobs run. docs/design.md gives what each one saves.
import { setFlagsFromString } from "node:v8";

/** Later versions have a cheaper middle tier of compiler, and need none of the flags that limit optimizing. */
const IS_NODE_20 = process.versions.v8.startsWith("11.");

/** How much bytecode a function runs before V8 considers optimizing it. */
const LARGE_BUDGET = "--interrupt-budget=1000000";
const SMALL_BUDGET = "--interrupt-budget=200000";
/** The inner loops show themselves in a job's first moments, and should be optimized then. */
const SMALL_BUDGET_MS = 400;

/**
 * A job runs much code only a few thousand times, and Node 20 spends a quarter of a short job's processor time on
 * optimizing it. These flags make it wait longer before it does, and inline less.
 */
export const OPTIMIZE_LATE = IS_NODE_20
  ? [LARGE_BUDGET, "--max-bytecode-size-for-early-opt=0", "--max-inlined-bytecode-size-cumulative=100"]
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
  if (!IS_NODE_20) return;
  setFlagsFromString(SMALL_BUDGET);
  setTimeout(() => setFlagsFromString(LARGE_BUDGET), SMALL_BUDGET_MS).unref();
}
