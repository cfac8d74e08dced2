import type { Element } from "./element.ts";
import type { LinkResolver } from "./link-resolver.ts";
import type { MarkdownWriter } from "./markdown-writer.ts";
import type { Outline } from "./outline.ts";

/** One page on its way to Markdown: what the writers of tables, lists and the like are given. */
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
  /** The last term of a definition list, and the last one that began an entry. */
  lastTerm: Element | undefined;
  lastEntry: Element | undefined;
  element(element: Element): void;
  content(element: Element): void;
}
