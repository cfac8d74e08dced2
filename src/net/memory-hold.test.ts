import { expect, test } from "vitest";
import { MemoryHold } from "./memory-hold.ts";

test("large bodies wait for the oldest, and small ones for nothing", async () => {
  const [oldest, later, small] = [new MemoryHold(), new MemoryHold(), new MemoryHold()];
  expect(oldest.growTo(30e6)).toBeUndefined();
  const room = later.growTo(30e6);
  expect(room).toBeInstanceOf(Promise);
  expect(small.growTo(5e5)).toBeUndefined();
  expect(oldest.growTo(100e6)).toBeUndefined();
  oldest.release();
  await room;
  later.release();
});
