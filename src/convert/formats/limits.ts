// The limits on what a file may hold, and the errors for a file that passes one or cannot be read.
import { DogearError } from "../../core/errors.ts";
import { FORMATS, type Format } from "./format-table.ts";

export const MAX_ARCHIVE_ENTRIES = 100_000;
export const MAX_UNPACKED_MEGABYTES = 256;
/** Archives within archives, the outermost included. */
export const MAX_ARCHIVE_NESTING = 3;
export const MAX_PDF_PAGES = 10_000;
export const MAX_TABLE_CELLS = 5_000_000;
/** Elements within elements, or blocks within blocks. */
export const MAX_DEPTH = 200;

/** Files that include files that include files. */
export const MAX_INCLUDE_DEPTH = 10;
/** These two count a file once for each time that a page includes it. */
export const MAX_INCLUDES = 5000;
export const MAX_INCLUDED_MEGABYTES = 64;

/** Repeated cells, shared strings and references can make a small file say a great deal. */
const MAX_TEXT_MEGABYTES = 128;

/** The same for a web page. It is lower, since HTML is converted in a thread, whose heap must never fill at one stroke. */
const MAX_HTML_TEXT_MEGABYTES = 48;

/** The store and the search index hold all of a page's sections in memory at once. */
const MAX_SECTIONS = 250_000;

/** What may still be unpacked. Archives within an archive share one. */
export interface Allowance {
  bytes: number;
  entries: number;
  nesting: number;
}

export function fullAllowance(): Allowance {
  return { bytes: MAX_UNPACKED_MEGABYTES * 2 ** 20, entries: MAX_ARCHIVE_ENTRIES, nesting: MAX_ARCHIVE_NESTING };
}

export function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH) throw tooLarge(`its parts may nest ${MAX_DEPTH} deep`);
}

export function checkSectionCount(count: number): void {
  if (count > MAX_SECTIONS) throw tooLarge(`it may have ${MAX_SECTIONS} sections`);
}

export function checkTextLength(length: number): void {
  if (length > MAX_TEXT_MEGABYTES * 2 ** 20) throw tooLarge(`its text may come to ${MAX_TEXT_MEGABYTES} MB`);
}

/** For a page's Markdown, and for the list of its links, while they grow. */
export function checkHtmlTextLength(length: number): void {
  if (length > MAX_HTML_TEXT_MEGABYTES * 2 ** 20)
    throw tooLarge(`its text or its links may come to ${MAX_HTML_TEXT_MEGABYTES} MB`);
}

export function sizeLimitFor(format: Format): number {
  return FORMATS[format].maxMegabytes * 2 ** 20;
}

/** The error for a file of this size, if it is too large. A source can ask before it loads the file. */
export function checkSizeLimit(format: Format, size: number): DogearError | undefined {
  const { label, maxMegabytes } = FORMATS[format];
  return size > sizeLimitFor(format) ? tooLarge(`the limit for ${label} is ${maxMegabytes} MB`) : undefined;
}

export function unreadable(cause: string, detail?: string): DogearError {
  return new DogearError("validation", `The file cannot be read: ${cause}.`, detail);
}

export function tooLarge(limit: string): DogearError {
  return new DogearError("too_large", `The file is too large: ${limit}.`);
}
