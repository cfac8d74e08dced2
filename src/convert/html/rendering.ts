// The interface between render.ts and the files that write each kind of element. It lets them call back for an
// element's children without importing render.ts, which would be a circle.
import type { Element } from "./element.ts";
import type { LinkResolver } from "./link-resolver.ts";
import type { MarkdownWriter } from "./markdown-writer.ts";
import type { Outline } from "./outline.ts";

/** The state of writing one page, which the functions that write tables, lists and so on share. */
export interface Rendering {
  writer: MarkdownWriter;
  readonly outline: Outline;
  readonly resolver: LinkResolver;
  /** The labels of the tab panels that are still to come. */
  readonly tabLabels: Map<Element, string>;
  /** Whether each definition list that has been looked at is a long one. */
  readonly longLists: Map<Element | undefined, boolean>;
  /** A bit for each `Kind` of inline mark that is open, since marks of one kind do not nest. */
  openMarks: number;
  quoteDepth: number;
  /** How many places the cells of its tables have filled so far. */
  cellCount: number;
  /** The last term of a definition list, and the last one that began an entry. */
  lastTerm: Element | undefined;
  lastEntry: Element | undefined;
  /** A line is drawn through the blocks that are being written. */
  isStruck: boolean;
  /** The number that each unlabelled icon of the page has been given, by its shape. */
  readonly iconNumbers: Map<string, number>;
  /** Writes an element as its kind requires. */
  element(element: Element): void;
  /** Writes only what is inside an element. */
  content(element: Element): void;
}
