import { flattened } from "../../core/text.ts";
import { checkTextLength, MAX_TABLE_CELLS, tooLarge } from "./limits.ts";
import type { DocumentWriter } from "./writer.ts";

/** A row may have holes. */
export type Row = (string | undefined)[];

export function checkCellCount(count: number): void {
  if (count > MAX_TABLE_CELLS) throw tooLarge(`its tables may have ${MAX_TABLE_CELLS} cells`);
}

/** The first row is the header. Columns with nothing in them are left out. */
export function markdownTable(rows: Row[]): string {
  const used = new Set<number>();
  let length = 0;
  for (const row of rows) {
    row.forEach((cell, column) => {
      if (cell?.trim()) used.add(column);
      length += cell?.length ?? 0;
    });
  }
  if (used.size === 0) return "";
  checkCellCount(used.size * rows.length);
  checkTextLength(length);
  const columns = [...used].sort((a, b) => a - b);
  const lines = rows.map(
    (row) => `| ${columns.map((at) => flattened(row[at] ?? "").replaceAll("|", "\\|")).join(" | ")} |`,
  );
  lines.splice(1, 0, `|${"---|".repeat(columns.length)}`);
  return lines.join("\n");
}

/** A sheet as people lay it out: empty rows are dropped, and lone cells above the header are its caption. */
export function writeSheet(writer: DocumentWriter, sheet: Row[]): void {
  const filled = (row: Row): Row => Object.values(row).filter((cell) => cell?.trim());
  const rows = sheet.filter((row) => filled(row).length > 0);
  // Above a column of row names the header is often empty, so that of two columns may be a lone cell too.
  const isHeader = (row: Row, next: Row = []): boolean =>
    filled(row).length > 1 ||
    Boolean(row[1]?.trim() && next[0]?.trim() && next[1]?.trim() && filled(next).length === 2);
  const header = Math.max(
    0,
    rows.findIndex((row, index) => isHeader(row, rows[index + 1])),
  );
  for (const row of rows.slice(0, header)) writer.block(flattened(filled(row)[0] ?? ""));
  writer.block(markdownTable(rows.slice(header)));
}
