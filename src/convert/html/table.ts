// Writes a table in one of three ways. A table of data becomes a pipe table. One whose cells hold blocks that a pipe
// table cannot, such as several lines of code, becomes a record for each row. One that only lays out the page gives its
// content in order. A cell that spans rows or columns is repeated in each, so that any row or column can be read alone.

import { checkHtmlTextLength, tooLarge } from "../formats/limits.ts";
import { extractCode } from "./code-text.ts";
import { childElements, type Element, findOutermost, textContent } from "./element.ts";
import { Kind } from "./element-types.ts";
import { writeWordlessCell } from "./icons.ts";
import { MarkdownWriter } from "./markdown-writer.ts";
import type { Rendering } from "./rendering.ts";
import { Trait } from "./traits.ts";

const MAX_COLUMNS = 100;
/** A cell counts once for each place that it spans. */
const MAX_CELLS = 1_000_000;
/** A longer cell is written only in the first place that it covers. */
const MAX_REPEATED_LENGTH = 120;
const GRID_COLUMNS = new Map([
  ["two", 2],
  ["three", 3],
  ["four", 4],
]);

type Row = Element[];
/** A row with one entry for each column. */
type PlacedRow = (Element | undefined)[];

const sumLengths = (elements: Element[]): number => elements.reduce((sum, element) => sum + element.textLength, 0);
const isHeaderCell = ({ tag }: Element): boolean => tag.type.name === "th" || tag.get("role") === "columnheader";

function readSpan({ tag }: Element, name: string): number {
  const value = tag.get(name);
  if (value === undefined) return 1;
  // A row span of 0 reaches to the last row.
  return value === "0" && name === "rowspan" ? Number.POSITIVE_INFINITY : Math.max(1, Number.parseInt(value, 10) || 1);
}

function placeCells(page: Rendering, rows: Row[]): PlacedRow[] {
  const above: { cell: Element | undefined; lastRow: number }[] = [];
  return rows.map((row, rowIndex) => {
    const placed: PlacedRow = [];
    const fillFromAbove = (): void => {
      for (let span = above[placed.length]; span && span.lastRow >= rowIndex; span = above[placed.length])
        placed.push(span.cell);
    };
    for (const cell of row) {
      fillFromAbove();
      const lastRow = rowIndex + readSpan(cell, "rowspan") - 1;
      const end = Math.min(placed.length + readSpan(cell, "colspan"), MAX_COLUMNS);
      const repeated = cell.textLength <= MAX_REPEATED_LENGTH && !(cell.holds & Trait.Heading) ? cell : undefined;
      let content: Element | undefined = cell;
      do {
        if (lastRow > rowIndex && placed.length < MAX_COLUMNS)
          above[placed.length] = { cell: content && repeated, lastRow };
        placed.push(content);
        // A cell that fills its row is a title for the rows below, not a value for each column.
        content = row.length > 1 ? repeated : undefined;
      } while (placed.length < end);
    }
    fillFromAbove();
    page.cellCount += placed.length;
    if (page.cellCount > MAX_CELLS) throw tooLarge(`its tables may have ${MAX_CELLS} cells`);
    return placed;
  });
}

function renderCell(page: Rendering, cell: Element | undefined): string {
  if (!cell) return "";
  const { writer } = page;
  page.writer = new MarkdownWriter(true);
  if (cell.tag.id) page.outline.addId(cell.tag.id);
  if (cell.textLength > 0) page.content(cell);
  else writeWordlessCell(page, cell);
  const text = page.writer.finish();
  page.writer = writer;
  return text.includes("|") ? text.replaceAll("|", "\\|") : text;
}

function writePipeTable(page: Rendering, rows: Row[]): void {
  const placed = placeCells(page, rows);
  const width = placed.reduce((widest, row) => Math.max(widest, row.length), 0);
  let table = "";
  for (const row of placed) {
    // Markdown cuts every row to the width of the first.
    const columns = table === "" ? width : row.length;
    let line = "|";
    for (let column = 0; column < columns; column++) {
      line += ` ${renderCell(page, row[column])} |`;
      checkHtmlTextLength(table.length + line.length);
    }
    table += table === "" ? `${line}\n|${"---|".repeat(width)}` : `\n${line}`;
  }
  page.writer.block(table);
}

/** Writes each row as a record, in which each cell follows the name of its column. */
function writeRecords(page: Rendering, rows: Row[]): void {
  const [header = [], ...records] = placeCells(page, rows);
  const names = header.map((cell) => (cell ? textContent(cell).slice(0, MAX_REPEATED_LENGTH) : ""));
  for (const record of records) {
    page.writer.breakLine(2);
    for (const [column, cell] of record.entries()) {
      if (!cell || (cell.textLength === 0 && renderCell(page, cell) === "")) continue;
      page.writer.breakLine(1);
      if (names[column]) page.writer.label(`${names[column]}:`);
      page.writer.text(" ");
      if (cell.textLength > 0) page.content(cell);
      else page.writer.write(renderCell(page, cell));
    }
  }
}

function needsBlocks(table: Element): boolean {
  if (table.holds & (Trait.Table | Trait.Heading)) return true;
  if (!(table.holds & Trait.Pre)) return false;
  return findOutermost(table, ({ tag }) => tag.kind === Kind.Pre).some((pre) => extractCode(pre).isMultiline);
}

/** Doxygen's summary of members has each one's type in one cell and the rest of its declaration in the next. */
function writeMemberSummary(page: Rendering, rows: Row[]): void {
  for (const row of rows) {
    page.writer.breakLine(row[0]?.tag.className === "mdescLeft" ? 1 : 2);
    for (const cell of row) {
      page.content(cell);
      page.writer.text(" ");
    }
  }
}

export function writeTable(page: Rendering, table: Element): void {
  const parts = findOutermost(table, ({ tag }) => tag.kind === Kind.Row || tag.kind === Kind.Caption);
  const captions = parts.filter(({ tag }) => tag.kind === Kind.Caption);
  const rows = parts
    .filter(({ tag }) => tag.kind === Kind.Row)
    .map((row) => childElements(row).filter(({ tag }) => tag.kind === Kind.Cell))
    .filter((row) => row.length > 0);
  const hasStrayText = rows.reduce((sum, row) => sum + sumLengths(row), sumLengths(captions)) < measureShownText(table);
  const isLayout =
    table.tag.get("role") === "presentation" ||
    (rows.length === 1 && (table.holds & Trait.List) !== 0) ||
    rows.every((row) => row.length < 2) ||
    hasStrayText;
  const hasHeader = rows.length > 1 && rows[0]?.every(isHeaderCell) === true;
  const hasBlocks = !isLayout && needsBlocks(table);
  page.writer.breakLine(2);
  if (table.tag.className === "memberdecls" && !hasStrayText) writeMemberSummary(page, rows);
  else if (isLayout || !page.writer.allowsBlocks || (hasBlocks && (!hasHeader || table.holds & Trait.Table)))
    page.content(table);
  else {
    for (const caption of captions) page.element(caption);
    if (hasBlocks) writeRecords(page, rows);
    else writePipeTable(page, rows);
  }
  page.writer.breakLine(2);
}

/** The length of a table's text, less that of the rows and cells that were dropped as furniture. */
function measureShownText(element: Element): number {
  let length = element.textLength;
  for (let child = element.first; child; child = child.next) {
    if (child.isDropped) length -= child.textLength;
    else if (child.tag.kind !== Kind.Cell) length -= child.textLength - measureShownText(child);
  }
  return length;
}

/** Javadoc's summaries are cells with no rows. The class names the number of columns. */
export function writeGrid(page: Rendering, grid: Element): void {
  const columns = GRID_COLUMNS.get(/(\w+)-column-/.exec(grid.tag.className)?.[1] ?? "");
  const cells = childElements(grid);
  if (!columns || cells.length === 0 || !page.writer.allowsBlocks || sumLengths(cells) < grid.textLength) {
    page.content(grid);
    return;
  }
  const rows: Row[] = [];
  for (let start = 0; start < cells.length; start += columns) rows.push(cells.slice(start, start + columns));
  writePipeTable(page, rows);
}
