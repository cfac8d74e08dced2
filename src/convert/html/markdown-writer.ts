import { collapseSpace } from "./element.ts";
import { escapeInline, escapeLineStart } from "./escape.ts";

const SPACE = 32;
const LINE_FEED = 10;
/** Deeper lists and quotes are indented no further, so the output stays in proportion to the input. */
const MAX_INDENT = 40;
const NEEDS_CARE = /[^\S ]| {2}|[\u200b\\`*<\]]/;

/**
 * Builds Markdown from left to right. Breaks, spaces and opening marks are owed until text follows, so that empty
 * elements leave nothing behind.
 */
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

  /** In a table's cell, breaks become `<br>`. */
  constructor(readonly isCell = false) {}

  get allowsBlocks(): boolean {
    return !this.isFlat && !this.isCell;
  }

  /** Returns whether it held more than space. */
  text(raw: string): boolean {
    if (raw === "") return false;
    if (raw === "\n" || raw === " " || (raw.charCodeAt(0) === LINE_FEED && raw.trimStart() === "")) {
      this.owesSpace = true;
      return false;
    }
    const text = NEEDS_CARE.test(raw) ? escapeInline(collapseSpace(raw)) : raw;
    const inner = this.trim(text);
    if (inner === "") return false;
    const startsLine = this.owedBreaks > 0 && this.owedMarks === "" && !this.isCell;
    this.write(startsLine ? escapeLineStart(inner) : inner);
    this.owesSpace = text.charCodeAt(text.length - 1) === SPACE;
    return true;
  }

  code(raw: string): void {
    const text = collapseSpace(raw);
    const inner = this.trim(text);
    if (inner === "") return;
    if (this.owedBreaks > 0 || this.owesSpace || this.owedMarks !== "") this.write("");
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
    this.settleCode();
    if (this.owedBreaks > 0) this.startLine();
    else if (this.owesSpace) this.output += " ";
    this.output += this.owedMarks === "" ? markdown : this.owedMarks + markdown;
    this.owedMarks = "";
    this.owesSpace = false;
  }

  /** Adds a block of Markdown as it is, each line indented. */
  block(markdown: string): void {
    this.isTight &&= this.nextIndent !== this.indent || markdown[0] === "`";
    this.breakLine(2);
    this.write(this.indent === "" ? markdown : markdown.replaceAll("\n", `\n${this.indent}`));
    this.breakLine(2);
  }

  /** 1 ends the line; 2 leaves a blank one. */
  breakLine(count: number): void {
    if (this.isFlat) this.owesSpace = true;
    else if (count > this.owedBreaks) this.owedBreaks = count;
  }

  /** Makes what follows begin on the very next line. */
  keepWithNext(): void {
    this.breakLine(1);
    this.isTight = this.owedBreaks > 0;
  }

  open(mark: string): void {
    this.owedMarks += mark;
  }

  close(openingMark: string, closingMark: string): void {
    if (this.owedMarks !== "") this.owedMarks = this.owedMarks.slice(0, this.owedMarks.length - openingMark.length);
    else {
      this.settleCode();
      this.output += closingMark;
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
    this.settleCode();
    this.isTight = false;
    this.breakLine(2);
    return this.output === "" ? 0 : this.output.length + this.sharedIndent.trimEnd().length + 2;
  }

  finish(): string {
    this.settleCode();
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

  private settleCode(): void {
    const code = this.owedCode;
    if (code === "") return;
    this.owedCode = "";
    if (!code.includes("`")) this.output += `\`${code}\``;
    else {
      const fence = fenceFor(code, 1);
      this.output += `${fence} ${code} ${fence}`;
    }
  }
}

/** A run of backticks longer than any in the code. */
export function fenceFor(code: string, minimum: number): string {
  let length = minimum;
  if (code.includes("`")) for (const [run] of code.matchAll(/`+/g)) length = Math.max(length, run.length + 1);
  return "`".repeat(length);
}
