// Builds Markdown from left to right. Line breaks, spaces and opening marks are not written when they are asked for: they
// are owed until text follows. So an empty element leaves nothing behind, and marks always touch their words.

import { checkHtmlTextLength } from "../formats/limits.ts";
import { collapseSpace } from "./element.ts";
import { escapeLineStart, MAY_NEED_ESCAPING, ProseEscaper } from "./escape.ts";
import { splitVerbatim } from "./verbatim.ts";

const SPACE = 32;
const LEFT_PARENTHESIS = 40;
const LINE_FEED = 10;
/** Deeper lists and quotes are indented no further, so the output stays in proportion to the input. */
const MAX_INDENT = 40;
/** One test for all that plain text may need, since nearly all text needs nothing. */
const NEEDS_CARE = new RegExp(`[^\\S ]| {2}|\\u200b|${MAY_NEED_ESCAPING.source}`);
/** No space is put before or after these to set a label apart. */
const CLOSING_PUNCTUATION = /^(?:[.,;:!?)\]}’”]|\[$)/;
const OPENING_PUNCTUATION = /[([{‘“]$/;

export class MarkdownWriter {
  output = "";
  /** Breaks become spaces, as in a heading. */
  isFlat = false;
  private indent = "";
  /** The indent of the next line, with the list markers that are still owed. */
  private nextIndent = "";
  /** The indent that the last line and the next one share. */
  private sharedIndent = "";
  private owedBreaks = 1;
  private owesSpace = false;
  private owedMarks = "";
  /** Until text follows, a break is one line break at most. */
  private isTight = false;
  /** A code span is held back, since one that follows it at once must be joined to it. */
  private owedCode = "";
  /** A closing mark is held back too, since `**a****b**` is not read as two bold words. */
  private owedClosing = "";
  /** The next text needs a space before it, unless punctuation stands on either side. */
  private owesGap = false;
  /** What was added last. Reading the end of `output` would make V8 copy all of it. */
  private lastPiece = "";
  readonly escaper = new ProseEscaper();

  /** In a table's cell, breaks become `<br>`. */
  constructor(readonly isCell = false) {}

  get allowsBlocks(): boolean {
    return !this.isFlat && !this.isCell;
  }

  /** Adds text from the page, with its white space collapsed and its markup escaped. Returns false if it was all space. */
  text(raw: string): boolean {
    if (raw === "") return false;
    if (raw === "\n" || raw === " " || (raw.charCodeAt(0) === LINE_FEED && raw.trimStart() === "")) {
      this.owesSpace = true;
      return false;
    }
    if (!NEEDS_CARE.test(raw)) return this.addEscaped(raw);
    const text = collapseSpace(raw);
    if (!MAY_NEED_ESCAPING.test(text)) return this.addEscaped(text);
    for (const { kind, value } of splitVerbatim(text)) {
      if (kind === "code") this.code(value);
      else if (kind === "tex") this.write(value);
      else this.addEscaped(this.escaper.escape(value, this.characterBefore));
    }
    return true;
  }

  /** The character that the next text will touch, or "" if a space or break comes between. */
  get characterBefore(): string {
    if (this.owedBreaks > 0 || this.owesSpace) return "";
    return this.owedCode === "" ? this.owedClosing.slice(-1) || this.lastPiece.slice(-1) : "`";
  }

  /** Keeps what follows from being glued to what came before. */
  separate(): void {
    this.owesGap = !OPENING_PUNCTUATION.test(this.characterBefore);
  }

  private addEscaped(text: string): boolean {
    const inner = this.trim(text);
    if (inner === "") return false;
    if (this.owedBreaks > 0 && this.owedMarks === "" && !this.isCell) this.write(escapeLineStart(inner));
    // After "]", a parenthesis would make a link of the text in brackets.
    else this.write(inner.charCodeAt(0) === LEFT_PARENTHESIS && this.characterBefore === "]" ? `\\${inner}` : inner);
    this.owesSpace = text.charCodeAt(text.length - 1) === SPACE;
    return true;
  }

  code(raw: string): void {
    const text = collapseSpace(raw);
    const inner = this.trim(text);
    if (inner === "") return;
    if (this.owedBreaks > 0 || this.owesSpace || this.owesGap || this.owedMarks !== "" || this.owedClosing !== "")
      this.write("");
    this.owedCode += inner;
    this.owesSpace = text.charCodeAt(text.length - 1) === SPACE;
  }

  /** Adds text in bold. */
  label(text: string): void {
    this.open("**");
    this.text(text);
    this.close("**", "**");
  }

  /** Adds Markdown as it is. */
  write(markdown: string): void {
    if (this.owedCode !== "" || this.owedClosing !== "") this.settle();
    if (this.owedBreaks > 0) this.startLine();
    else if (this.owesSpace || (this.owesGap && (this.owedMarks !== "" || !CLOSING_PUNCTUATION.test(markdown))))
      this.output += " ";
    // After "!", a link would be an image. A space is the least change that prevents it.
    else if (this.owedMarks !== "" && this.owedMarks[0] === "[" && this.lastPiece.endsWith("!")) this.output += " ";
    this.output += this.owedMarks === "" ? markdown : this.owedMarks + markdown;
    checkHtmlTextLength(this.output.length);
    this.lastPiece = markdown;
    this.owedMarks = "";
    this.owesSpace = this.owesGap = false;
  }

  /** Adds a block of Markdown as it is, each line indented. */
  block(markdown: string): void {
    this.isTight &&= this.nextIndent !== this.indent || markdown[0] === "`";
    this.breakLine(2);
    this.write(this.indent === "" ? markdown : indentLines(markdown, this.indent));
    this.breakLine(2);
  }

  /** 1 ends the line; 2 leaves a blank one. */
  breakLine(count: number): void {
    if (this.isFlat) this.owesSpace = true;
    else if (count > this.owedBreaks) {
      this.owedBreaks = count;
      if (count > 1 && !this.isTight && !this.isCell) this.escaper.startBlock();
    }
  }

  /** Makes what follows begin on the very next line. */
  keepWithNext(): void {
    this.breakLine(1);
    this.isTight = this.owedBreaks > 0;
  }

  open(mark: string): void {
    if (mark[0] === "*") this.escaper.emphasisDepth++;
    const touches = this.owedBreaks === 0 && !this.owesSpace && !this.owesGap && this.owedMarks === "";
    if (touches && mark === this.owedClosing) this.owedClosing = "";
    else this.owedMarks += mark;
  }

  close(openingMark: string, closingMark: string): void {
    if (openingMark[0] === "*") this.escaper.emphasisDepth--;
    if (this.owedMarks !== "") this.owedMarks = this.owedMarks.slice(0, this.owedMarks.length - openingMark.length);
    else {
      this.settle();
      this.owedClosing = closingMark;
    }
  }

  /** Begins a list item or a quote. Returns what `outdent` needs. */
  indentBy(marker: string, continuation: string): string {
    const outer = this.indent;
    if (outer.length < MAX_INDENT) {
      this.indent += continuation;
      this.nextIndent += marker;
    }
    return outer;
  }

  outdent(outer: string): void {
    this.indent = outer;
    this.nextIndent = this.nextIndent.slice(0, outer.length);
    if (this.sharedIndent.length > outer.length) this.sharedIndent = outer;
    this.isTight = false;
  }

  get isIndented(): boolean {
    return this.indent !== "";
  }

  /** Where the next block will begin, after a blank line. */
  startBlock(): number {
    this.settle();
    this.isTight = false;
    this.breakLine(2);
    return this.output === "" ? 0 : this.output.length + this.sharedIndent.trimEnd().length + 2;
  }

  finish(): string {
    this.settle();
    return this.output;
  }

  private trim(text: string): string {
    if (text === "") return text;
    const start = text.charCodeAt(0) === SPACE ? 1 : 0;
    if (start === 1) this.owesSpace = true;
    return text.charCodeAt(text.length - 1) === SPACE ? text.slice(start, -1) : text.slice(start);
  }

  private startLine(): void {
    if (this.output === "") this.output = this.nextIndent;
    else if (this.isCell) this.output += "<br>";
    else if (this.owedBreaks === 1 || this.isTight) this.output += `\n${this.nextIndent}`;
    else this.output += this.indent === "" ? "\n\n" : `\n${this.sharedIndent.trimEnd()}\n${this.nextIndent}`;
    this.nextIndent = this.sharedIndent = this.indent;
    this.owedBreaks = 0;
    this.isTight = false;
  }

  /** Writes the closing mark or code span that was held back. */
  private settle(): void {
    if (this.owedClosing !== "") {
      this.output += this.owedClosing;
      this.lastPiece = this.owedClosing;
      this.owedClosing = "";
    }
    const code = this.owedCode;
    if (code === "") return;
    this.owedCode = "";
    this.lastPiece = "`";
    if (!code.includes("`")) this.output += `\`${code}\``;
    else {
      const fence = fenceFor(code, 1);
      this.output += `${fence} ${code} ${fence}`;
    }
  }
}

/** Indents every line but the first. The result's length is checked before it is made, since it can be many times longer. */
function indentLines(text: string, indent: string): string {
  let length = text.length;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) length += indent.length;
  checkHtmlTextLength(length);
  return text.replaceAll("\n", `\n${indent}`);
}

/** A run of backticks longer than any in the code. */
export function fenceFor(code: string, minimum: number): string {
  let length = minimum;
  if (code.includes("`")) for (const [run] of code.matchAll(/`+/g)) length = Math.max(length, run.length + 1);
  return "`".repeat(length);
}
