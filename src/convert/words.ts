// Counts a page's words. It runs on every page of a crawl, so it works on the UTF-8 bytes and allocates nothing.
const WORD_CHARACTER = 1;
const SPACE = 2;
/** Chinese, Japanese and Thai put no spaces between words, so each of their characters counts as one. */
const WORD_IN_ITSELF = 4;

function classify(code: number): number {
  if (code <= 32) return SPACE;
  if (code < 0xc0) return /[a-z\d]/i.test(String.fromCharCode(code)) ? WORD_CHARACTER : 0;
  if ((code >= 0x3040 && code <= 0x9fff) || (code >= 0x0e00 && code <= 0x0e7f)) return SPACE | WORD_IN_ITSELF;
  return code < 0x2000 || code > 0x9fff ? WORD_CHARACTER : 0;
}

/** The class of a character, at `byte * 256 + the byte before it`. Its first two bytes are enough to tell. */
const CLASSES = new Uint8Array(256 * 256);
for (let byte = 0; byte < 0x80; byte++) CLASSES.fill(classify(byte), byte * 256, (byte + 1) * 256);
for (let first = 0xc2; first <= 0xf4; first++) {
  for (let bits = 0; bits < 0x40; bits++) {
    const code = first < 0xe0 ? ((first & 0x1f) << 6) | bits : ((first & 0x1f) << 12) | (bits << 6);
    CLASSES[(0x80 | bits) * 256 + first] = classify(code);
  }
}

/**
 * Counts the runs between spaces that hold a letter or digit, so Markdown's own marks do not count.
 * It takes bytes, since stepping through a string is several times slower.
 */
export function countWords(utf8: Uint8Array): number {
  const classes = CLASSES;
  let words = 0;
  let inWord = 0;
  let before = 0;
  // No branch here depends on the text, since the processor could not predict it.
  for (let index = 0; index < utf8.length; index++) {
    const byte = utf8[index] as number;
    const kind = classes[(byte << 8) | before] as number;
    words += (kind & ~inWord & WORD_CHARACTER) + (kind >> 2);
    inWord = (inWord | kind) & ~(kind >> 1) & WORD_CHARACTER;
    before = byte;
  }
  return words;
}
