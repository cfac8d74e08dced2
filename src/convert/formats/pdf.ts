import { getDocumentProxy } from "unpdf";
import type { Document } from "../../core/document.ts";
import { flattened } from "../../core/text.ts";
import type { ConvertInput } from "../input.ts";
import { MAX_PDF_PAGES, tooLarge, unreadable } from "./limits.ts";
import { collectBareLinks } from "./markdown/inline.ts";
import { DocumentWriter } from "./writer.ts";

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;

interface Line {
  text: string;
  /** Of its longest run of text, so that an initial or a footnote mark does not count. */
  size: number;
  y: number;
}

interface Paragraph extends Line {
  page: number;
}

const MAX_HEADING_LENGTH = 160;
const HEADING_LEVELS = 4;
/** The dots of a table of contents. */
const LEADER = /(?:\. ?){5}/;
/** What word processors write when the author gave no title. */
const NO_TITLE = /^(?:untitled|\(?anonymous\)?|microsoft \w+ - .*|.*\.(?:docx?|dvi|tex|pdf|indd))$/i;

async function linesOf(pdf: Pdf, number: number): Promise<Line[]> {
  const page = await pdf.getPage(number);
  const lines: Line[] = [];
  let line: Line | undefined;
  let longest = 0;
  for (const item of (await page.getTextContent()).items) {
    if (!("str" in item)) continue;
    if (item.str.trim()) {
      const [size, y] = [Math.round(item.height * 2) / 2, item.transform[5]];
      // PDF.js marks no line end between separately drawn blocks.
      if (!line || Math.abs(line.y - y) > 0.6 * Math.max(line.size, size)) {
        [line, longest] = [{ text: "", size, y }, 0];
        lines.push(line);
      }
      if (item.str.length > longest) [line.size, longest] = [size, item.str.length];
    }
    if (line) line.text += item.str;
    if (item.hasEOL) line = undefined;
  }
  page.cleanup();
  return lines;
}

function paragraphsOf(lines: Line[], page: number): Paragraph[] {
  const paragraphs: Paragraph[] = [];
  for (const line of lines) {
    const [last, text] = [paragraphs.at(-1), line.text.trim()];
    if (last && Math.abs(last.size - line.size) <= 1 && Math.abs(last.y - line.y) < 1.7 * line.size) {
      last.text += `\n${text}`;
      last.y = line.y;
    } else paragraphs.push({ ...line, text, page });
  }
  return paragraphs;
}

/** A number at a page's top or foot is the page's own if the page before or after continues the count. */
function withoutPageNumbers(pages: Paragraph[][]): Paragraph[] {
  const edgesOf = (page: Paragraph[] = []): (Paragraph | undefined)[] => [page[0], page.at(-1)];
  return pages.flatMap((page, index) => {
    const counts = (text: string, step: number): boolean =>
      edgesOf(pages[index + step]).some((other) => Number(other?.text) === Number(text) + step);
    return page.filter((one) => !(edgesOf(page).includes(one) && (counts(one.text, -1) || counts(one.text, 1))));
  });
}

/** A PDF file has no headings, only larger type. Gives each paragraph's level, or 0. */
function headingLevels(paragraphs: Paragraph[]): number[] {
  const letters = new Map<number, number>();
  for (const { size, text } of paragraphs) letters.set(size, (letters.get(size) ?? 0) + text.length);
  const [body = 0] = [...letters].sort((a, b) => b[1] - a[1])[0] ?? [];
  const isHeading = ({ size, text }: Paragraph): boolean =>
    size > body * 1.15 && text.length <= MAX_HEADING_LENGTH && /\p{L}{2}/u.test(text) && !LEADER.test(text);
  const sizes = [...new Set(paragraphs.filter(isHeading).map(({ size }) => size))].sort((a, b) => b - a);
  return paragraphs.map((one) => (isHeading(one) ? Math.min(sizes.indexOf(one.size) + 1, HEADING_LEVELS) : 0));
}

function writeParagraphs(writer: DocumentWriter, paragraphs: Paragraph[]): void {
  const levels = headingLevels(paragraphs);
  let [page, level] = [1, 0];
  for (const [index, paragraph] of paragraphs.entries()) {
    const anchors = [`page=${paragraph.page}`];
    const own = levels[index];
    if (own) {
      level = own;
      writer.heading(level, paragraph.text, anchors);
    } else {
      // So that a result opens the page that it is on.
      if (paragraph.page !== page) writer.heading(level + 1, `Page ${paragraph.page}`, anchors);
      // Words that were broken at the end of a line.
      const text = paragraph.text.replace(/(?<=\p{Ll})[-\u00ad]\n(?=\p{Ll})/gu, "");
      writer.block(text);
      collectBareLinks(text, writer.links);
    }
    page = paragraph.page;
  }
}

export async function convertPdf({ bytes }: ConvertInput): Promise<Document> {
  // PDF.js takes over the buffer that it is given, and writes its warnings to stdout.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }).catch((error) => {
    throw error?.name === "PasswordException" ? unreadable("it is encrypted") : error;
  });
  try {
    if (pdf.numPages > MAX_PDF_PAGES) throw tooLarge(`a PDF file may have ${MAX_PDF_PAGES} pages`);
    const pages: Paragraph[][] = [];
    for (let page = 1; page <= pdf.numPages; page++) pages.push(paragraphsOf(await linesOf(pdf, page), page));
    const paragraphs = withoutPageNumbers(pages);
    if (paragraphs.length === 0) throw unreadable("it is scanned, or its fonts hide its text. Run OCR on it first");
    const writer = new DocumentWriter();
    writeParagraphs(writer, paragraphs);
    const { Title = "" } = (await pdf.getMetadata()).info as { Title?: string };
    const document = writer.finish();
    const cover = document.sections.filter(({ anchors }) => anchors[0] === "page=1").sort((a, b) => a.level - b.level);
    return { ...document, title: flattened(Title).replace(NO_TITLE, "") || (cover[0]?.title ?? "") };
  } finally {
    await pdf.destroy();
  }
}
