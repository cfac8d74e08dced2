import { expect, test } from "vitest";
import { findBrowser } from "../../src/net/find-browser.ts";
import { dogear } from "../support/dogear.ts";
import { describeWith } from "../support/needs.ts";
import { htmlPage, linksTo, manual, markerOf, serveSite } from "../support/site.ts";

const prose = (words) => `<p>${"lorem ipsum dolor ".repeat(words / 3)}</p>`;

/** Every answer, from the first one on, by its cursor. */
async function allAnswers(agent, first) {
  const answers = [first];
  while (answers.at(-1).data.cursor)
    answers.push(await agent.call("get_job", { ...first.data.job, cursor: answers.at(-1).data.cursor }));
  for (const { text } of answers) expect(text.length).toBeLessThanOrEqual(60_000);
  return answers.map(({ data }) => data);
}

test("scrape_urls gives each page its true status, in the order asked", async () => {
  const routes = {
    ...manual(1),
    "/robots.txt": { body: "User-agent: *\nDisallow: /private", headers: { "content-type": "text/plain" } },
  };
  Object.assign(routes, {
    "/walled": { status: 403 },
    "/odd": { status: 418 },
    "/old": { status: 301, headers: { location: "/guide/0" } },
  });
  const [agent, site] = [await dogear().mcp(), await serveSite(routes)];
  const expected = {
    "/none": "missing",
    "/guide/0": "ok",
    "/walled": "blocked",
    "/private": "robots",
    "/odd": "error",
    "/old": "ok",
  };
  const { data, text } = await agent.call("scrape_urls", {
    urls: Object.keys(expected).map((path) => site.origin + path),
  });
  expect(data.pages.map(({ url, pageStatus }) => [new URL(url).pathname, pageStatus])).toEqual(
    Object.entries(expected),
  );
  expect(data).toMatchObject({ status: "done", counts: { ok: 2, missing: 1, blocked: 1, robots: 1, error: 1 } });
  expect(text).toContain(markerOf(0));
});

test("no tool stores a URL that holds a secret", async () => {
  const [agent, site] = [await dogear().mcp(), await serveSite(manual(1))];
  const { id: project_id } = await agent.data("create_project", { seed: site.origin });
  for (const url of [`${site.origin}/a?api_key=hunter2`, site.origin.replace("//", "//me:hunter2@")]) {
    const calls = {
      scrape_urls: { urls: [site.origin, url] },
      crawl_site: { url },
      scrape_docs: { url, library: "a" },
      create_project: { seed: url, name: "b" },
      start_run: { project_id, urls: [url] },
    };
    for (const [tool, args] of Object.entries(calls)) {
      const { data, text } = await agent.call(tool, args);
      expect([tool, data.code, text.includes("hunter2")]).toEqual([tool, "validation", false]);
    }
  }
  expect(await agent.data("list_jobs")).toEqual({ jobs: [] });
});

test("scrape_urls gives the formats that are asked for", async () => {
  const [agent, site] = [
    await dogear().mcp(),
    await serveSite({ "/a": htmlPage("A", `<p><b>Bold</b> move</p><script>run()</script>${linksTo("/b")}`) }),
  ];
  const [page] = (
    await agent.data("scrape_urls", { urls: [`${site.origin}/a`], formats: "text, cleanhtml,rawHtml,links" })
  ).pages;
  expect(page).toMatchObject({
    text: expect.stringContaining("Bold move"),
    rawHtml: expect.stringContaining("<script>"),
    links: [`${site.origin}/b`],
  });
  expect([page.markdown, page.cleanHtml.includes("<b>Bold</b>"), page.cleanHtml.includes("script")]).toEqual([
    undefined,
    true,
    false,
  ]);
});

test("cursors reach every page of a batch, and every character of a page", async () => {
  const routes = Object.fromEntries(
    Array.from({ length: 150 }, (_, n) => [`/${n}`, htmlPage(`P${n}`, prose(n === 1 ? 30_000 : 600))]),
  );
  const [agent, site] = [await dogear().mcp(), await serveSite(routes)];
  const urls = Object.keys(routes).map((path) => site.origin + path);
  const answers = await allAnswers(agent, await agent.call("scrape_urls", { urls }));
  expect(answers.flatMap(({ pages }) => pages.map(({ url }) => url))).toEqual(urls);

  let { markdown, cursors } = answers[0].pages[1];
  for (let cursor = cursors.markdown; cursor; ) {
    const { data, text } = await agent.call("get_job", { ...answers[0].job, url: urls[1], cursor });
    expect(text.length).toBeLessThanOrEqual(40_000);
    markdown += data.pages[0].markdown;
    cursor = data.cursor;
  }
  expect(markdown.match(/lorem/g)).toHaveLength(10_000);
});

test("crawl_site keeps to its limits, and its cursors reach the whole index", async () => {
  const [agent, site] = [await dogear().mcp(), await serveSite(manual(1200))];
  const url = `${site.origin}/guide/`;
  const small = await agent.data("crawl_site", { url });
  expect([small.status, small.index.length, small.pages.length, small.stop]).toEqual([
    "done",
    50,
    50,
    expect.stringContaining("limit of 50"),
  ]);

  const answers = await allAnswers(agent, await agent.call("crawl_site", { url, limit: 2000 }));
  for (const list of ["index", "pages"]) {
    const urls = answers.flatMap((answer) => answer[list].map((page) => page.url));
    expect([urls.length, new Set(urls).size]).toEqual([1201, 1201]);
  }
  expect((await agent.data("list_libraries")).libraries).toEqual([]);
});

test("a slow crawl is handed back as a job, shows its pages so far, and keeps them when cancelled", async () => {
  const [agent, site] = [await dogear({ DOGEAR_WAIT_MS: "50" }).mcp(), await serveSite(manual(200), { delayMs: 100 })];
  const args = { url: `${site.origin}/guide/`, limit: 300, config: { concurrency: 2 } };
  const { status, job } = await agent.data("crawl_site", args);
  expect([status, job.kind, (await agent.data("crawl_site", args)).job]).toEqual(["running", "crawl", job]);
  await expect.poll(async () => (await agent.data("get_job", job)).pages.length).toBeGreaterThan(3);

  expect((await agent.call("cancel_job", { ...job, kind: "batch" })).text).toBe(`Job with ID ${job.id} not found.`);
  expect(await agent.data("cancel_job", { ...job, project_id: "ignored" })).toMatchObject({
    ...job,
    outcome: "cancelling",
    note: expect.stringContaining("kept"),
  });
  await agent.ended(job.id);
  const stopped = await agent.data("get_job", job);
  expect([stopped.status, stopped.index.length]).toEqual(["cancelled", stopped.counts.ok]);
  expect((await agent.data("crawl_site", args)).job.id).not.toBe(job.id);
});

test("map_site lists, filters and counts URLs without fetching a page", async () => {
  const routes = {};
  const [agent, site] = [await dogear().mcp(), await serveSite(routes)];
  const paths = ["/api/Get", "/api/put", "/blog/get-started"];
  routes["/sitemap.xml"] = {
    body: `<urlset>${paths.map((path) => `<url><loc>${site.origin}${path}</loc></url>`).join("")}</urlset>`,
  };
  const all = await agent.data("map_site", { url: site.origin, limit: 2 });
  expect(all).toMatchObject({
    totals: { found: 3, returned: 2 },
    cursor: "2",
    paths: [
      { path: "/api/", count: 2 },
      { path: "/blog/", count: 1 },
    ],
  });
  expect((await agent.data("map_site", { url: site.origin, search: "API get" })).urls).toEqual([
    `${site.origin}/api/Get`,
  ]);
  expect(paths.map(site.timesAsked)).toEqual([0, 0, 0]);
});

const SHELL = `<html><body><div id="app"></div><script>app.innerHTML = "<h1>Drawn</h1><p>${markerOf(1)}</p>"</script></body></html>`;

test("with no browser, the error names the fix", async () => {
  const [agent, site] = [
    await dogear({ DOGEAR_BROWSER_PATH: "/nowhere/chromium" }).mcp(),
    await serveSite({ "/": SHELL }),
  ];
  for (const tool of ["screenshot_url", "fetch_url"])
    expect((await agent.call(tool, { url: site.origin })).text).toContain("DOGEAR_BROWSER_PATH");
});

describeWith("Chromium", findBrowser({}))("in a browser", () => {
  test("a shell is rendered, and a screenshot is a JPEG", async () => {
    const [agent, site] = [await dogear().mcp(), await serveSite({ "/": SHELL })];
    expect((await agent.data("scrape_urls", { urls: [site.origin] })).pages[0].markdown).toContain(markerOf(1));
    const [image] = (await agent.call("screenshot_url", { url: site.origin, viewport: "mobile" })).content;
    expect([image.mimeType, Buffer.from(image.data, "base64").toString("hex", 0, 3)]).toEqual(["image/jpeg", "ffd8ff"]);
  });
});
