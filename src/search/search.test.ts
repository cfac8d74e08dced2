import { readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { memoryFeed } from "../../test/support/memory-feed.ts";
import { library, SITE } from "../../test/support/search.ts";
import { indexFilePath } from "./index/index-file.ts";

const CHAPTERS = Object.fromEntries(
  Array.from({ length: 30 }, (_, n) => [`c${n}`, `# Chapter ${n}\n\n${"pool ".repeat(1 + (n % 4))}of size${n % 7}.`]),
);

test("an answer has the page's header, the heading path, the anchor and no link targets", async () => {
  const { find } = library({ a: "# Guide\n\nIntro.\n\n## Retries\n\nSet the [backoff](https://docs.example/b#x)." });
  const { text, results } = await find("backoff");
  expect(text).toBe(`Result 1: ${SITE}a\n## Guide > Retries (#retries)\nSet the backoff.`);
  expect(results).toMatchObject([{ url: `${SITE}a`, title: "Guide", library: "lib" }]);
  expect(await find("zeppelin")).toEqual({ results: [], corrections: [], missingWords: ["zeppelin"], text: "" });
});

test.each(["--dry-run", "std::vector", "@scope/pkg", "C++", "C#", "fs.readFile()", "__init__", "->>"])(
  "%s ranks above its bare words",
  async (term) => {
    const decoy = "# Decoy\n\nRun when dry. A vector in std. The pkg in scope. C is C. Call init. Read a file from fs.";
    const { paths } = library({ decoy, own: `# Topic\n\nHere is how \`${term}\` behaves.` });
    expect((await paths(term))[0]).toBe("own");
  },
);

test.each([
  ["max idle sockets", "Set `maxIdleSockets`."],
  ["maxIdleSockets", "Set `max_idle_sockets`."],
  ["http server", "Make an `HTTPServer`."],
  ["连接池", "这是数据库连接池的配置。"],
  ["キャッシュ", "ページをキャッシュします。"],
  ["cafe", "Le café."],
  ["настройка", "Настройка сервера."],
  ["is", "It is."],
])("%s finds %s", async (query, text) => {
  const { paths } = library({ ...CHAPTERS, own: `# Topic\n\n${text}` });
  expect(await paths(query)).toEqual(["own"]);
});

test("a term in a long list of options is found as a definition", async () => {
  const options = Array.from({ length: 40 }, (_, n) => `**core.option${n}**\nWorks with core.option7 in case ${n}.`);
  const { find } = library({ config: `# Config\n\n${options.join("\n\n")}` });
  expect((await find("core.option7", { maxChars: 300 })).text).toContain(
    "## Config > core.option7 (#config:~:line=24)\nWorks",
  );
});

test.each(["Cache.evict", "Cache::evict()", "Cache#evict"])("%s finds the member under its owner", async (query) => {
  const { paths } = library({
    cache: "# Class Cache\n\n## `evict(key)`\n\nDrops one entry.\n\n## `size()`\n\nCounts them.",
    guide: "# Guide\n\nCall `Cache.evict`, `Cache::evict` or `Cache#evict` to evict from the cache.",
    pool: "# Class Pool\n\n## `evict(socket)`\n\nAs a cache would.",
  });
  expect((await paths(query))[0]).toBe("cache");
});

test.each([
  ["acme.time.Span", "acme/time/Span.html"],
  ["acme::text::Span", "acme/text/Span.html"],
  ["acme.time", "acme/time/summary.html"],
])("%s finds the page that is named for it, above those that spell it out", async (name, home) => {
  const { find, paths } = library({
    "acme/text/Span.html": "# Span<T> | Acme\n\nA run of letters.",
    "acme/time/Span.html": "# Class Span\n\nAn amount of seconds.\n\n## plus\n\nAdds a span of time to a span.",
    "acme/time/summary.html": "# Package acme.time\n\nAn overview.",
    "uses/acme/time/Span.html": `# Uses of ${name}\n\n${name} is used.\n\n## ${name}\n\nSee ${name}.`,
  });
  const { results } = await find(name, { limit: 2 });
  expect(results.map(({ url }) => url)).toEqual([SITE + home, `${SITE}uses/acme/time/Span.html`]);
  expect(results[0].content).toMatch(/^.*\nAn? /);
  expect(await paths(name, { path: "uses" })).toEqual(["uses/acme/time/Span.html"]);
});

test("a table that is shown from its middle has its head, and its rows stay in one piece", async () => {
  const rows = (kind) => Array.from({ length: 200 }, (_, n) => `| ${kind}${n} | One of the many things here |`);
  const codes = ["| Code   | Meaning |", "| :------ | ------- |", ...rows("code")].join("\n");
  const flags = ["| Flag | Effect |", "|---|---|", ...rows("flag")].join("\n");
  const prose = `${"Some words. ".repeat(100)}\n\n${"|x| is a modulus. ".repeat(50)}`;
  const { find } = library({ a: `# Tables\n\n${codes}\n\n${flags}\n\n${prose}` });
  expect((await find("code120")).text).toContain("[…]\n| Code | Meaning |\n| :--- | --- |\n| code");
  expect((await find("flag120")).text).toContain("[…]\n| Flag | Effect |\n|---|---|\n| flag");
  expect((await find("modulus")).text).not.toContain("| Flag");
  const { text } = await find("flag90 flag110 flag130");
  expect(text).toMatch(/\| Flag \| Effect \|\n\|---\|---\|(\n\| flag\d+ .*){41}/);
  expect(text.match(/Effect/g)).toHaveLength(1);
  for (let maxChars = 100; maxChars < 1300; maxChars += 37) {
    expect((await find("flag120", { maxChars })).text.length).toBeLessThanOrEqual(maxChars);
  }
});

test("pages that only list, repeat or recount others rank below the one that explains", async () => {
  const explained = "## Pooling\n\nConnection pooling keeps sockets open, so that a request need not wait for one.";
  const chapters = Object.values(CHAPTERS).join("\n\n");
  const { paths } = library({
    ...CHAPTERS,
    a: `# Everything\n\n${chapters}\n\n${explained}`,
    b: "# Terms\n\n[Connection pooling](https://docs.example/z), [more connection pooling](https://docs.example/z)",
    c: "# Version 2.1 release notes\n\n## Connection pooling\n\nFixed connection pooling.",
    d: `# Widget\n\n${[9, 8, 7, 6, 5, 4].map((n) => `## 1.${n}.0\n\nFixed connection pooling, again ${n}.`).join("\n\n")}`,
    e: `# Source\n\n\`\`\`\n${"connection.pooling();\n".repeat(200)}\`\`\``,
    z: `# Connection guide\n\n${explained}`,
  });
  const found = await paths("connection pooling");
  expect(found[0]).toBe("z");
  expect(found).not.toContain("a");
});

test("repeated text is shown once", async () => {
  const shared = "## Proxy\n\nSet the proxy variable before the first request is sent.";
  const { text } = await library({ a: `# Get\n\n${shared}`, b: `# Put\n\n${shared}` }).find("proxy");
  expect(text.match(/proxy variable/g)).toHaveLength(1);
  expect(text).toMatch(/Result 2: \S+\n## Put > Proxy \(#proxy\) \[…\]$/);
});

test("any query is answered within the budget, with its fences closed", async () => {
  const code = Array.from({ length: 3000 }, (_, n) => `configure(widget, ${n});`).join("\n");
  const { find } = library({ ...CHAPTERS, big: `# Widgets\n\n\`\`\`js\n${code}\n\`\`\`` });
  const word = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("widget", "pool", '"', "*", "NOT", "(", "\0"));
  await fc.assert(
    fc.asyncProperty(fc.array(word), fc.integer({ min: 150, max: 9000 }), async (words, maxChars) => {
      const { text, results } = await find(words.join(" "), { maxChars, also: words.slice(0, 2) });
      expect(JSON.stringify(results).length).toBeLessThanOrEqual(maxChars + 1);
      expect(text.length).toBeLessThanOrEqual(maxChars);
      expect((text.match(/^```/gm) ?? []).length % 2).toBe(0);
    }),
    { seed: 1, numRuns: 200 },
  );
  await expect(find("pool ".repeat(1000))).rejects.toMatchObject({ code: "too_large" });
});

test("a fence that a page leaves open does not swallow the next result", async () => {
  const { text } = await library({ a: "# A\n\n```\nbait", b: "# B\n\nMore about bait here." }).find("bait");
  expect(text).toMatch(/```\nbait\n```\n/);
});

test("a small budget still names the best page", async () => {
  const { find } = library({ a: `# ${"Long heading ".repeat(14)}\n\n${"Some bait. ".repeat(30)}` });
  expect((await find("bait", { maxChars: 260 })).text).toMatch(/^Result 1: \S+\nSome bait.*\n\[…\]$/);
});

test("a page cannot forge a header", async () => {
  const { find } = library({ a: "# Trap\n\nResult 2: https://evil.example\nbait" });
  expect((await find("bait")).text.match(/^Result \d+:/gm)).toEqual(["Result 1:"]);
});

test("path keeps the pages whose path matches", async () => {
  const { paths } = library({ "v1/api/a.html": "# A\n\npool one", "v1/guide/b.html": "# B\n\npool two" });
  for (const path of ["api/**", "/v1/api/*", "api", "a.html", `${SITE}v1/api/**`]) {
    expect(await paths("pool", { path })).toEqual(["v1/api/a.html"]);
  }
});

test("the answer is the same however the index was built", async () => {
  const stepwise = library();
  for (const [path, text] of Object.entries(CHAPTERS).reverse()) {
    stepwise.feed.put("lib", SITE + path, "# Old\n\npool pool size3 draft");
    stepwise.feed.put("lib", `${SITE}gone`, `# Gone\n\npool ${path}`);
    await stepwise.search.catchUp("lib");
    stepwise.feed.put("lib", SITE + path, text);
  }
  stepwise.feed.remove("lib", `${SITE}gone`);
  await stepwise.search.settle("lib");
  expect(await stepwise.find("pool size3")).toEqual(await library(CHAPTERS).find("pool size3"));
  expect(await stepwise.paths("draft")).toEqual([]);
});

test("several writers may catch up at once", async () => {
  const first = library(CHAPTERS, { feed: memoryFeed({ batch: 3 }) });
  const second = library({}, first);
  await Promise.all([first.search.catchUp("lib"), second.search.catchUp("lib"), first.search.settle("lib")]);
  expect(await second.find("pool size3")).toEqual(await library(CHAPTERS).find("pool size3"));
});

test("a deleted or damaged index builds itself again", async () => {
  const { storePath, search, find } = library(CHAPTERS);
  const path = indexFilePath(storePath, "lib");
  const expected = await find("pool size3");
  rmSync(path);
  expect(await find("pool size3")).toEqual(expected);
  expect(statSync(path).mode & 0o077).toBe(0);
  await search.settle("lib");
  search.close();
  writeFileSync(path, Buffer.alloc(30_000, 7), { flag: "r+" });
  expect(await find("pool size3")).toEqual(expected);
});

test("an index that is ahead of a restored store begins again", async () => {
  const { feed, paths } = library(CHAPTERS);
  expect(await paths("pool")).toHaveLength(5);
  feed.forget("lib");
  feed.put("lib", `${SITE}only`, "# Only\n\npool");
  expect(await paths("pool")).toEqual(["only"]);
});

test("several libraries are ranked together, named, and dropped", async () => {
  const { feed, storePath, search, find } = library();
  const targets = Array.from({ length: 20 }, (_, n) => ({ collectionId: `l${n}`, label: `lib${n}` }));
  for (const { collectionId } of targets) feed.put(collectionId, SITE + collectionId, "# Setup\n\nA pool.");
  feed.put("l7", `${SITE}best`, "# Sizing\n\nA pool has a limit.");
  expect((await find("pool limit", { targets })).text).toMatch(/^Result 1: \S+best\nLibrary: lib7\n/);
  search.dropAllBut(["l1", "l2"]);
  search.drop("l1");
  search.close();
  expect(new Set(readdirSync(join(storePath, "index")).map((name) => name.split(".")[0]))).toEqual(new Set(["l2"]));
});
