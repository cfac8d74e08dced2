// Walks the kept parts of the tree and writes them as Markdown. An element whose classes give it a special purpose, such
// as a callout or a signature, is written by purposes.ts. Any other is written according to its tag.

import type { PageText } from "../../core/document.ts";
import { writeBlock, writeCaption, writeList, writeQuote } from "./blocks.ts";
import { isMultilineCode, writeCodeBlock, writeCodeTable } from "./code-block.ts";
import { areSetApart, type Element } from "./element.ts";
import { Kind } from "./element-types.ts";
import { writeDefinition, writeEntryBox, writeHeading, writeTerm } from "./headings.ts";
import { writeCheckbox, writeDrawing, writeIcon } from "./icons.ts";
import {
  struckOut,
  writeCode,
  writeEmphasis,
  writeImage,
  writeLink,
  writeMarked,
  writeSubscript,
  writeSuperscript,
} from "./inline.ts";
import type { LinkResolver } from "./link-resolver.ts";
import { MarkdownWriter } from "./markdown-writer.ts";
import { writeMath } from "./math.ts";
import { Outline } from "./outline.ts";
import { PURPOSE_HINTS, PURPOSE_TRAITS, writeBox, writeByPurpose } from "./purposes.ts";
import type { Rendering } from "./rendering.ts";
import { writeTable } from "./table.ts";
import { Hint, Trait } from "./traits.ts";
import { isTexScript } from "./visibility.ts";

class Renderer implements Rendering {
  writer = new MarkdownWriter();
  readonly outline = new Outline();
  readonly tabLabels = new Map<Element, string>();
  readonly longLists = new Map<Element | undefined, boolean>();
  readonly iconNumbers = new Map<string, number>();
  openMarks = 0;
  quoteDepth = 0;
  cellCount = 0;
  isStruck = false;
  lastTerm: Element | undefined = undefined;
  lastEntry: Element | undefined = undefined;

  constructor(readonly resolver: LinkResolver) {}

  content(element: Element): void {
    if (this.isStruck || element.tag.traits & Trait.Struck) this.writeStruck(element);
    else this.writeChildren(element);
  }

  element(element: Element): void {
    const { id, traits, hints, kind } = element.tag;
    if (id !== "") this.outline.addId(id);
    if (this.tabLabels.size > 0) this.writeTabLabel(element);
    if (hints & Hint.Spaced) this.writer.separate();
    if ((traits & PURPOSE_TRAITS || hints & PURPOSE_HINTS) && writeByPurpose(this, element)) {
      // It is written.
    } else if (kind === Kind.Inline) this.content(element);
    else if (traits & Trait.Article && element.holds & Trait.Signature) writeEntryBox(this, element);
    else this.writeByKind(element);
    // Javadoc makes a label of the "Type." before a member's name.
    if (hints & Hint.Spaced && !element.text.endsWith(".")) this.writer.separate();
  }

  private writeChildren(element: Element): void {
    if (element.text !== "") this.text(element.text);
    for (let child = element.first; child; child = child.next) {
      if (!child.isDropped) this.element(child);
      else if (child.tag.hints & Hint.Icon) writeIcon(this, child);
      if (child.tail !== "") this.text(child.tail);
      else if (child.next && areSetApart(child, child.next, element)) this.writer.separate();
    }
  }

  /** Markdown's marks cannot span blocks, so inside a struck-out block each run of text gets its own. */
  private writeStruck(element: Element): void {
    const bit = 1 << Kind.Inline;
    const wasStruck = this.isStruck;
    if (this.openMarks & bit) this.writeChildren(element);
    else if (element.holds & Trait.Block) {
      this.isStruck = true;
      this.writeChildren(element);
      this.isStruck = wasStruck;
    } else {
      this.openMarks |= bit;
      struckOut(this, () => this.writeChildren(element));
      this.openMarks &= ~bit;
    }
  }

  private text(text: string): void {
    if (this.isStruck) struckOut(this, () => this.text(text));
    else if (this.writer.text(text)) this.outline.settleIds();
  }

  private writeTabLabel(panel: Element): void {
    const label = this.tabLabels.get(panel);
    if (label === undefined) return;
    this.tabLabels.delete(panel);
    this.writer.breakLine(2);
    this.writer.label(label);
    this.writer.breakLine(2);
  }

  private writeCodeElement(code: Element): void {
    this.outline.settleIds();
    if (this.openMarks === 0 && this.writer.allowsBlocks && isMultilineCode(code)) writeCodeBlock(this, code);
    else if (this.isStruck) struckOut(this, () => writeCode(this, code));
    else writeCode(this, code);
  }

  private writeByKind(element: Element): void {
    const { kind, type } = element.tag;
    switch (kind) {
      case Kind.Link:
        writeLink(this, element);
        break;
      case Kind.Code:
        this.writeCodeElement(element);
        break;
      case Kind.Strong:
        writeEmphasis(this, element, "**");
        break;
      case Kind.Emphasis:
        writeEmphasis(this, element, "*");
        break;
      case Kind.Superscript:
        writeSuperscript(this, element);
        break;
      case Kind.Subscript:
        writeSubscript(this, element);
        break;
      case Kind.Quotation:
        writeMarked(this, element, kind, "“", "”");
        break;
      case Kind.Ruby:
        writeMarked(this, element, kind, "(", ")");
        break;
      case Kind.Break:
        this.writer.breakLine(1);
        break;
      case Kind.Image:
        writeImage(this, element);
        break;
      case Kind.Svg:
        writeDrawing(this, element);
        break;
      case Kind.Heading:
        writeHeading(this, element);
        break;
      case Kind.Pre:
        // Once Mermaid has run, its box holds the diagram in place of the source.
        if (element.holds & Trait.Drawing) writeBlock(this, element);
        else writeCodeBlock(this, element);
        break;
      case Kind.List:
        writeList(this, element);
        break;
      case Kind.Term:
        writeTerm(this, element);
        break;
      case Kind.Definition:
        writeDefinition(this, element);
        break;
      case Kind.Quote:
        writeQuote(this, element);
        break;
      case Kind.Caption:
        writeCaption(this, element);
        break;
      case Kind.Table:
        if (!writeCodeTable(this, element)) writeTable(this, element);
        break;
      case Kind.Silent:
        if (isTexScript(element)) writeMath(this, element);
        else if (type.name === "textarea") writeCodeBlock(this, element);
        else writeBlock(this, element);
        break;
      case Kind.Math:
        writeMath(this, element);
        break;
      case Kind.Input:
        writeCheckbox(this, element);
        break;
      case Kind.Button:
        // A button that is not part of a sentence opens what follows it, and stands on its own line.
        if (element.parent?.tag.kind === Kind.Block && element.tail.trim() === "") writeBlock(this, element);
        else this.content(element);
        break;
      default:
        writeBox(this, element);
    }
  }
}

export function render(parts: Element[], resolver: LinkResolver): PageText {
  const page = new Renderer(resolver);
  for (const part of parts) {
    page.writer.breakLine(2);
    page.element(part);
  }
  return { markdown: page.writer.finish(), sections: page.outline.sections };
}
