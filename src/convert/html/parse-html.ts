import { decodeHTML } from "entities/decode";
import { StartTag } from "./start-tag.ts";
import { rememberedTag, rememberTag } from "./tag-cache.ts";
import { type Tree, TreeBuilder } from "./tree-builder.ts";

const SLASH = 0x2f;
const LESS_THAN = 0x3c;
const GREATER_THAN = 0x3e;
const TAG_END_OR_VALUE = />|=[\t\n\f\r ]*["']/g;
/** A start tag whose quotes are all in order. Its bounds keep the pattern's own stack small. */
const TIDY_TAG = /[^>"']*(?:(?<==)"[^"]*"[^>"']*){0,40}>/y;
const END_TAG_NAME = /[^\s/>]*/y;
const NOT_ASCII = /[\x80-\xff]/;

const isLetter = (code: number): boolean => (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a;

/**
 * Cuts a page of UTF-8 at its tags. It is not decoded as a whole: markup is ASCII, and one curly quote would make
 * all of it a string of two-byte characters. A general tokenizer takes as long to report the tags as this takes to
 * build the tree, since it must step through every attribute again.
 */
class Scanner {
  private readonly builder = new TreeBuilder();
  /** The bytes, one character each. */
  private readonly html: string;
  private readonly view: DataView;

  constructor(private readonly bytes: Buffer) {
    this.html = bytes.toString("latin1");
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  scan(): Tree {
    const { bytes } = this;
    let position = 0;
    while (position < bytes.length) position = this.readNext(position);
    return this.builder.finish();
  }

  private readNext(start: number): number {
    const { bytes } = this;
    if (bytes[start] !== LESS_THAN) return this.readText(start);
    const code = bytes[start + 1] ?? 0;
    if (code === SLASH) return this.readEndTag(start);
    return isLetter(code) ? this.readStartTag(start) : this.readOther(start);
  }

  private readText(start: number): number {
    const { bytes } = this;
    let end = start;
    let bits = 0;
    let hasEntity = false;
    let visible = 0;
    for (; end < bytes.length; end++) {
      const byte = bytes[end] as number;
      if (byte === LESS_THAN) break;
      if (byte === 0x26) hasEntity = true;
      if (byte > 32) visible++;
      bits |= byte;
    }
    if (bits < 0x80 && !hasEntity) this.builder.text(this.html.slice(start, end), visible);
    else {
      const raw = bits < 0x80 ? this.html.slice(start, end) : bytes.toString("utf8", start, end);
      const text = hasEntity ? decodeHTML(raw) : raw;
      this.builder.text(text, text.trim() === "" ? 0 : Math.max(1, visible - (end - start - text.length)));
    }
    return end;
  }

  private readStartTag(start: number): number {
    const { bytes } = this;
    const firstEnd = this.after(">", start);
    let tag = rememberedTag(this.view, start, firstEnd);
    const end = tag ? firstEnd : this.endOfStartTag(start);
    if (end > bytes.length) return end;
    if (!tag) {
      tag = new StartTag(bytes.toString("utf8", start, end));
      if (end === firstEnd && tag.source.length === end - start) rememberTag(tag);
    }
    this.builder.open(tag);
    const { rawEnd, name } = tag.type;
    return rawEnd && !tag.isSelfClosing ? this.readRawText(end, rawEnd, name) : end;
  }

  /** The position after the tag's ">", which may also stand in a quoted value. Past the end if it has none. */
  private endOfStartTag(start: number): number {
    const { html } = this;
    TIDY_TAG.lastIndex = start;
    if (TIDY_TAG.test(html)) return TIDY_TAG.lastIndex;
    TAG_END_OR_VALUE.lastIndex = start;
    while (TAG_END_OR_VALUE.test(html)) {
      const after = TAG_END_OR_VALUE.lastIndex;
      if (html.charCodeAt(after - 1) === GREATER_THAN) return after;
      TAG_END_OR_VALUE.lastIndex = this.after(html.charAt(after - 1), after);
    }
    return html.length + 1;
  }

  private readRawText(start: number, endTag: RegExp, name: string): number {
    endTag.lastIndex = start;
    const end = endTag.exec(this.html)?.index ?? this.html.length;
    const slice = this.html.slice(start, end);
    const text = NOT_ASCII.test(slice) ? this.bytes.toString("utf8", start, end) : slice;
    this.builder.text(name === "title" ? decodeHTML(text) : text, text.length);
    return end;
  }

  private readEndTag(start: number): number {
    const { builder, bytes, html } = this;
    const { name } = builder.current.tag.type;
    let length = 0;
    while (length < name.length && bytes[start + 2 + length] === name.charCodeAt(length)) length++;
    if (length === name.length && bytes[start + 2 + length] === GREATER_THAN && name !== "body") {
      builder.closeCurrent();
      return start + 3 + length;
    }
    END_TAG_NAME.lastIndex = start + 2;
    END_TAG_NAME.test(html);
    builder.close(html.slice(start + 2, END_TAG_NAME.lastIndex).toLowerCase());
    return this.after(">", start);
  }

  /** A comment, a declaration, or a "<" that is only text. */
  private readOther(start: number): number {
    const { html } = this;
    if (html.startsWith("<!--", start)) return this.after("-->", start + 2);
    if (html[start + 1] === "!" || html[start + 1] === "?") return this.after(">", start);
    this.builder.text("<", 1);
    return start + 1;
  }

  private after(sought: string, from: number): number {
    const index = this.html.indexOf(sought, from);
    return index < 0 ? this.html.length + 1 : index + sought.length;
  }
}

export function parseHtml(utf8: Buffer): Tree {
  return new Scanner(utf8).scan();
}
