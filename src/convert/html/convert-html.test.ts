import { describe, expect, test } from "vitest";
import { convertHtml } from "./convert-html.ts";

const URL = "https://example.test/docs/guide/page.html";
const PROSE = "<p>This paragraph is the page's own, and long enough to outweigh the links around it.</p>";
const markdownOf = (html, options?) => convertHtml(html, URL, options).markdown;

describe("main content", () => {
  test.each([
    [
      "around main",
      `<div>GONE</div><main><h1>KEPT</h1><nav>GONE</nav>${PROSE}<footer><a href="/e">GONE</a></footer></main>`,
    ],
    [
      "with no main",
      `<header>GONE</header><div class="sidebar"><a href="/a">GONE</a></div><h1>KEPT</h1>${PROSE}<footer>GONE</footer>`,
    ],
    ["an unnamed menu", `<div><h1><a href="/">GONE</a></h1></div><div><h1>KEPT</h1>${PROSE}</div>`],
    ["several articles", `<article>${PROSE}</article><article><header>KEPT</header></article>`],
    ["a wrapper named as furniture", `<div class="has-sidebar header toc"><p>KEPT</p>${PROSE}</div>`],
    ["a title in a header", `<header><h1>KEPT</h1></header>${PROSE}`],
    [
      "a section about navigation",
      `<main>${PROSE}<div id="navigation"><h2>KEPT</h2><a href="/a">A long list of links</a></div></main>`,
    ],
    ["a section about footers", `<main>${PROSE}<div id="footer"><h2>KEPT</h2><p>Set it so.</p></div></main>`],
    ["prose in an aside", `<main>${PROSE}<aside class="sidebar"><p>KEPT</p></aside></main>`],
    ["names on code and terms", `<main>${PROSE}<pre><span class="footer">KEPT</span></pre></main>`],
    ["an empty main", `<main> </main><div>KEPT</div>`],
    ["a page of contents", '<h1>Book</h1><div class="toc"><a href="/a">KEPT chapter</a></div>'],
    ["nothing but navigation", '<nav><a href="/a">KEPT</a></nav>'],
    ["a streamed part", '<main>Loading</main><div hidden id="S:0"><h1>KEPT</h1><p>Late text.</p></div>'],
    ["a nav that was never closed", `<nav><a href="/a">a</a><h1>KEPT</h1>${PROSE}`],
    [
      "a sidebar with a menu and a date",
      `<h1>KEPT</h1>${PROSE}<div id="sidebar"><nav><a href="/a">a</a></nav>GONE</div>`,
    ],
    ["a title beside breadcrumbs", `<header><nav>GONE</nav><h1>KEPT</h1></header>${PROSE}`],
    [
      "links in a callout",
      `${PROSE}<aside class="starlight-aside"><div class="starlight-aside__content"><a href="/a">KEPT</a></div></aside>`,
    ],
    [
      "a callout's own title",
      '<aside class="starlight-aside"><p class="starlight-aside__title" aria-hidden="true">KEPT</p>a</aside>',
    ],
    [
      "a page for readers without scripts",
      `<noscript>GONE</noscript><noscript>KEPT${PROSE.repeat(9)}</noscript><script></script>`,
    ],
    ["an accordion", '<h3><button aria-expanded="false">KEPT</button></h3>'],
  ])("%s", (_name, html) => {
    expect(markdownOf(html)).toContain("KEPT");
    expect(markdownOf(html)).not.toContain("GONE");
  });

  const html = '<nav>menu</nav><main><p class="a">one</p><p>two <b>three</b></p></main>';
  test("can be turned off", () =>
    expect(markdownOf(html, { onlyMainContent: false })).toBe("menu\n\none\n\ntwo **three**"));
  test("is chosen by selectors", () => {
    expect(markdownOf(html, { includeTags: ["nav", "p.a + p"], excludeTags: ["main b"] })).toBe("menu\n\ntwo");
    expect(markdownOf(html, { excludeTags: ["p:first-child"] })).toBe("two **three**");
  });
});

describe("sections", () => {
  const outlineOf = (html) =>
    convertHtml(html, URL).sections.map(({ level, kind, title, anchors }) =>
      [level, kind, title, ...anchors].join("|"),
    );

  test.each([
    ["on the heading", '<h2 id="a">T<a class="hash-link" href="#a">&#8203;</a></h2>', "2|heading|T|a"],
    [
      "where the permalink points",
      '<section id="s-a"><span id="a"></span><span id="b"></span><h2>T<a href="#a">¶</a></h2></section>',
      "2|heading|T|a|b|s-a",
    ],
    [
      "readable before generated",
      '<section id="id3"><a name="a"></a><h2 id="id-1.2">T</h2></section>',
      "2|heading|T|a|id-1.2",
    ],
    [
      "a heading that is its own permalink",
      '<h2 id="a"><a class="header-anchor" href="#a">Go</a></h2>',
      "2|heading|Go|a",
    ],
    [
      "GitHub",
      '<div class="markdown-heading"><h2>T</h2><a id="user-content-t" class="anchor" href="#t"><svg></svg></a></div>',
      "2|heading|T|t",
    ],
    ["Node", '<h3><code>f(a)</code><span><a class="mark" href="#f" id="f">#</a></span></h3>', "3|entry|f(a)|f"],
    [
      "Javadoc",
      '<ul><li><section id="run()"><h3>run</h3><div class="member-signature">void run()</div></section></ul>',
      "3|entry|run|run()",
    ],
    [
      "rustdoc",
      '<details><summary><section id="method.f"><span class="since">1.2</span><a class="src" href="/s">Source</a><h4 class="code-header">fn <a href="#method.f">f</a>()</h4></section></summary></details>',
      "4|entry|fn f()|method.f",
    ],
    [
      "Doxygen",
      '<a id="a1f"></a><h2 class="memtitle"><span class="permalink"><a href="#a1f">◆&nbsp;</a></span>f()</h2>',
      "2|entry|f()|a1f",
    ],
    ["MDN", '<dl><dt id="a"><a href="#a"><code>a</code></a></dt><dd>b</dd></dl>', "1|entry|a|a"],
  ])("%s", (_name, html, section) => expect(outlineOf(html)).toEqual([section]));

  test("each plain term of a long list is an entry, and those of a short one are not", () => {
    const listOf = (terms) => `<dl>${Array.from({ length: terms }, (_, n) => `<dt>core.o${n}<dd>x`).join("")}</dl>`;
    expect(outlineOf(listOf(8))).toContain("1|entry|core.o7");
    expect(outlineOf(listOf(3))).toEqual([]);
  });

  test("entries nest, and terms may share a definition", () => {
    const html = `<h1>M</h1><dl><dt class="sig" id="C">class C</dt><dd><dl><dt class="sig" id="C.f">f()</dt><dt class="sig" id="C.g">g()</dt>
      <dd><dl><dt>Returns<dd>x</dl></dd></dl></dd><dt><code>h</code><dd>y</dl>`;
    expect(outlineOf(html)).toEqual(["1|heading|M", "2|entry|class C|C", "3|entry|f(), g()|C.f|C.g", "2|entry|h"]);
  });
});

describe("the page as a whole", () => {
  test.each([
    ["<title>Setup | Tool</title><h1>Setup</h1>", "Setup"],
    ["<title>Tool</title><h1>Setup</h1>", "Setup"],
    ["<title>Using threads</title><h1>1. Overview</h1>", "Using threads"],
    ["<title>Basics | Tool</title><h1>1. Basics</h1>", "1. Basics"],
    ["<title>Setup | Tool</title><h1>Tool</h1>", "Setup | Tool"],
    ["<title>A &amp; B</title><svg><title>Icon</title></svg><h3>Part</h3>", "A & B"],
  ])("title of %s", (html, title) => expect(convertHtml(html, URL).title).toBe(title));

  test("links", () => {
    const html =
      '<nav><a href="a#x">1</a><a href="a#y">2</a></nav><a href="#top"></a><a href="#/r"></a><a href="mailto:a@b"></a><a href=" /b?c=1&amp;d "></a><a href="http://["></a>';
    expect(convertHtml(html, URL).links).toEqual([
      "https://example.test/docs/guide/a",
      `${URL}#/r`,
      "https://example.test/b?c=1&d",
    ]);
  });

  test("facts", () => {
    const { description, html } = convertHtml(
      `<html lang="en-US"><meta name="Description" content=" About  it "><meta http-equiv="Refresh" content="0; URL='/new'">
      <link rel="alternate" hreflang="de" href="/de/"><link rel="alternate" hreflang="en" href="/en/">
      <link rel="alternate" type="text/markdown" href="page.md"><script src="a.js"></script><input type="PASSWORD"><noscript>Enable scripts</noscript>`,
      URL,
    );
    expect(description).toBe("About it");
    expect(html).toEqual({
      language: "en-US",
      refreshTo: "https://example.test/new",
      translations: ["https://example.test/de/"],
      markdownUrl: "https://example.test/docs/guide/page.md",
      isShell: true,
      hasPasswordField: true,
    });
  });

  test.each([
    ['<div id="root">Loading…</div><script>go()</script>', true],
    ['<nav><a href="/">Home</a></nav><div id="root"></div><script>go()</script>', true],
    ["<p>Short.</p><script>go()</script>", false],
    ['<script type="application/ld+json">{}</script>', false],
  ])("shell: %s", (html, isShell) => expect(convertHtml(html, URL).html?.isShell).toBe(isShell));

  test("clean HTML has nothing that runs", () => {
    const page =
      '<main><p onclick="x()" style="a:b">&lt;a<script>x()</script><a href="javascript:x()">b</a><a href="/c">c</a></p><object data="x"></object></main>';
    expect(convertHtml(page, URL, { keepHtml: { clean: true, raw: true } }).html).toMatchObject({
      cleanHtml: '<main><p>&lt;a<a>b</a><a href="https://example.test/c">c</a></p></main>',
      rawHtml: page,
    });
  });

  test.each([
    ["deep", "<div>".repeat(1001), /1000 deep/],
    ["many elements", "<br>".repeat(1_000_001), /elements/],
    ["long", "a".repeat(33 * 2 ** 20), /32 MB/],
  ])("refuses a page that is too %s", (_name, html, message) => expect(() => convertHtml(html, URL)).toThrow(message));

  const base = `<base href="https://example.test/${"a".repeat(1900)}/">`;
  const numbered = (count, tag) => Array.from({ length: count }, (_, n) => tag(n)).join("");
  test.each([
    ["images below a long base", base + "<img src=x alt=y>".repeat(30_000), /48 MB/],
    ["links below a long base", base + numbered(30_000, (n) => `<nav><a href=${n}></a></nav>`), /48 MB/],
    ["translations", base + numbered(30_000, (n) => `<link rel=alternate hreflang=de href=${n}>`), /48 MB/],
    ["a cell in many columns", `${base}<table><tr><td>a<td colspan=99>${"<img src=x alt=y>".repeat(500)}`, /48 MB/],
    ["deeply quoted code", `${"<blockquote>".repeat(20)}<pre>${"a\n".repeat(1_300_000)}`, /48 MB/],
    ["spanning cells", "<table><tr><td colspan=50><td colspan=50></table>".repeat(10_001), /1000000 cells/],
  ])("refuses a small page that grows too much through %s", (_name, html, message) => {
    expect(() => convertHtml(html, URL)).toThrow(message);
  });

  test.each(["<ul><li>", "<blockquote>", "<table><tr><td>a<td>", "<dl><dd>", "<b><i>"])(
    "converts %s nested up to the limit",
    (tags) => {
      expect(markdownOf(`${tags.repeat(Math.floor(990 / (tags.split("<").length - 1)))}end`)).toContain("end");
    },
  );
});
