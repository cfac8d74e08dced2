import type { StartTag } from "./start-tag.ts";

// A site spells the same few thousand start tags over and over, so each is read once. They are looked up by the
// page's bytes, four at a time: a Map would need a string cut out and hashed for every tag, which was the largest
// single cost.

const SLOT_BITS = 13;
const WORDS_A_SLOT = 64;
const tags = new Array<StartTag | undefined>(2 ** SLOT_BITS).fill(undefined);
const spellings = new Int32Array(2 ** SLOT_BITS * WORDS_A_SLOT);

/** The spelling that was last looked up, and where it belongs. Its slot is -1 if it cannot be kept. */
const sought = { words: new Int32Array(WORDS_A_SLOT), count: 0, slot: -1 };

/** The tag that is spelt as the page is from `start` to `end`, which is just after the first ">". */
export function rememberedTag(page: DataView, start: number, end: number): StartTag | undefined {
  const count = (end - start + 3) >> 2;
  sought.slot = -1;
  if (count > WORDS_A_SLOT || start + count * 4 > page.byteLength) return undefined;
  const { words } = sought;
  let hash = 0;
  for (let n = 0, at = start; n < count; n++, at += 4) {
    // The last word is shifted clear of what follows the tag.
    const word = page.getInt32(at, true) << (at + 4 > end ? (at + 4 - end) * 8 : 0);
    words[n] = word;
    hash = Math.imul(hash ^ word ^ (hash >>> 15), 0x2c1b3c6d);
  }
  const slot = hash >>> (32 - SLOT_BITS);
  sought.slot = slot;
  sought.count = count;
  for (let n = 0; n < count; n++) if (spellings[slot * WORDS_A_SLOT + n] !== words[n]) return undefined;
  const tag = tags[slot];
  return tag?.source.length === end - start ? tag : undefined;
}

/** Keeps the tag that `rememberedTag` has just missed, which must be ASCII. One with an id seldom comes again. */
export function rememberTag(tag: StartTag): void {
  const { words, count, slot } = sought;
  if (slot < 0 || tag.id) return;
  tags[slot] = tag;
  for (let n = 0; n < count; n++) spellings[slot * WORDS_A_SLOT + n] = words[n] as number;
}
