import { expect, test } from "vitest";
import { dogear } from "../support/dogear.ts";
import { htmlPage, linksTo, manual, markerOf, serveSite } from "../support/site.ts";

async function watching(routes, more = {}) {
  const [agent, site] = [await dogear().mcp(), await serveSite(routes)];
  const project_id = (await agent.data("create_project", { seed: `${site.origin}/guide/`, name: "kit", ...more })).id;
  const changes = async (args = {}) => (await agent.data("get_changes", { project_id, ...args })).change;
  const run = async (args = {}) => {
    await agent.data("start_run", { project_id, wait: true, ...args });
    return changes();
  };
  return { agent, site, project_id, run, changes };
}

const counts = (added, modified, removed, withheld = 0) => ({ added, modified, removed, withheld });

test("a project is made without a fetch, changed by key, archived and deleted", async () => {
  const { agent, site, project_id, run } = await watching(manual(2), { config: { max_pages: 9, concurrency: 2 } });
  expect(site.requests).toEqual([]);
  expect((await agent.call("create_project", { seed: site.origin, name: "KIT" })).data).toMatchObject({
    code: "conflict",
    status: 409,
  });
  expect(await agent.data("create_project", { seed: site.origin })).toMatchObject({
    name: "127.0.0.1",
    version: null,
    schedule: "manual",
    pages: 0,
    lastRunAt: null,
  });
  expect((await agent.call("update_project", { project_id, name: "127.0.0.1" })).data.code).toBe("conflict");
  expect((await agent.call("update_project", { project_id, schedule: "often" })).data.code).toBe("validation");

  const updated = await agent.data("update_project", {
    project_id,
    name: "tool",
    schedule: "0 6 * * 1",
    config: { max_pages: null, max_depth: 2 },
  });
  expect([updated.name, updated.config, updated.nextRunAt]).toEqual([
    "tool",
    { concurrency: 2, max_depth: 2 },
    expect.stringContaining("T06:00:00"),
  ]);
  expect((await agent.data("get_project")).settings).toContainEqual({
    key: "respect_robots",
    meaning: expect.any(String),
    default: true,
  });

  await run();
  expect((await agent.call("archive_project", { project_id, confirm_name: "kit" })).data.code).toBe("validation");
  expect(await agent.data("archive_project", { project_id, confirm_name: "tool" })).toMatchObject({
    archived: true,
    nextRunAt: null,
    pages: 3,
  });
  expect((await agent.call("start_run", { project_id })).data.code).toBe("conflict");
  expect((await agent.data("search_docs", { library: "tool", query: markerOf(1) })).results).toHaveLength(1);
  await agent.data("delete_project", { project_id, confirm_name: "tool" });
  expect((await agent.data("list_projects")).projects).toMatchObject([{ name: "127.0.0.1" }]);
});

test("a kept crawl becomes the first run, with nothing fetched again", async () => {
  const routes = manual(3);
  const [agent, site] = [await dogear().mcp(), await serveSite(routes)];
  const { crawl_id } = await agent.data("crawl_site", { url: `${site.origin}/guide/` });
  const asked = site.requests.length;
  const { id: project_id, pages } = await agent.data("create_project", { crawl_id, name: "kit" });
  expect((await agent.data("list_runs", { project_id })).runs).toMatchObject([
    { id: crawl_id, status: "done", trigger: "crawl" },
  ]);
  expect((await agent.data("search_docs", { library: "kit", query: markerOf(2) })).results).toHaveLength(1);
  expect((await agent.data("get_job", { kind: "crawl", id: crawl_id })).index).toHaveLength(4);
  expect([pages, site.requests.length]).toEqual([4, asked]);
  expect((await agent.call("create_project", { crawl_id, name: "again" })).data.code).toBe("conflict");

  routes["/guide/1"] = htmlPage("Topic 1");
  await agent.data("start_run", { project_id, wait: true });
  expect((await agent.data("get_changes", { project_id })).change.counts).toEqual(counts(0, 1, 0));
});

test("one run is active at a time, and cancelling it takes its project_id", async () => {
  const [agent, site] = [await dogear().mcp(["--no-worker"]), await serveSite(manual(1))];
  const project_id = (await agent.data("create_project", { seed: site.origin })).id;
  const { id, job, status } = await agent.data("start_run", { project_id });
  expect([status, job]).toEqual(["queued", { kind: "run", id, project_id }]);
  expect((await agent.call("start_run", { project_id })).data).toMatchObject({
    status: 409,
    error: expect.stringContaining(id),
  });
  expect((await agent.call("cancel_job", { kind: "run", id })).data.status).toBe(400);
  expect((await agent.call("cancel_job", { ...job, project_id: id })).data.status).toBe(404);
  expect(await agent.data("cancel_job", job)).toMatchObject({ ...job, outcome: "cancelled" });
});

test("changes name the sections, the fields and the pages, between any two runs", async () => {
  const parts = (second) => `<h2>Install</h2><p>Stays.</p><h2>Limits</h2><p>${second}</p>`;
  const routes = { ...manual(5), "/guide/0": htmlPage("Setup", parts("At most 5.")) };
  const { agent, site, project_id, run, changes } = await watching(routes);
  const first = await run();
  expect(first).toMatchObject({ baseline: true, counts: counts(0, 0, 0) });

  const described = routes["/guide/2"].replace(
    "<head>",
    '<head><meta name="description" content="Now with a summary">',
  );
  Object.assign(routes, {
    "/guide/0": htmlPage("Setup", parts("At most 9.")),
    "/guide/1": { status: 410 },
    "/guide/2": described,
    "/guide/9": htmlPage("Nine"),
  });
  routes["/guide/3"] = htmlPage("Topic 3", `<p>Look for ${markerOf(3)}.</p>`).replace(
    "<main>",
    `<nav>${linksTo("9")}</nav><main class="new">`,
  );
  const second = await run();
  expect(second).toMatchObject({ baseline: false, coverage: 1, counts: counts(1, 1, 1) });
  expect(second.feed.at(-1)).toMatchObject({
    url: `${site.origin}/guide/0`,
    sections: ["Setup > Limits"],
    diff: "@@ Setup > Limits @@\n ## Limits\n-At most 5.\n+At most 9.",
  });
  expect(second.fields).toEqual([
    { url: `${site.origin}/guide/2`, field: "description", before: "", after: "Now with a summary" },
  ]);

  routes["/guide/0"] = htmlPage("Setup", parts("At most 5."));
  expect((await run()).counts).toEqual(counts(0, 1, 0));
  expect((await changes({ against: first.run_id })).counts).toEqual(counts(1, 0, 1));
  expect((await changes({ run_id: second.run_id })).counts).toEqual(second.counts);

  const [page] = (await agent.data("list_pages", { project_id, run_id: second.run_id, url: `${site.origin}/guide/0` }))
    .pages;
  expect([page.markdown.includes("At most 9."), page.versions.length]).toEqual([true, 3]);
  const listed = async (args) =>
    (await agent.data("list_pages", { project_id, ...args })).pages.map(
      ({ url, pageStatus }) => `${url.split("/").at(-1)} ${pageStatus}`,
    );
  expect(await listed({})).toEqual([" ok", "0 ok", "1 missing", "2 ok", "3 ok", "4 ok", "9 ok"]);
  expect(await listed({ run_id: first.run_id, q: markerOf(1).toUpperCase() })).toEqual(["1 ok"]);
});

test("a mass removal is withheld once; a run of named pages removes nothing", async () => {
  const routes = manual(5);
  const { site, run } = await watching(routes);
  await run();
  for (const n of [0, 1, 2, 3]) delete routes[`/guide/${n}`];
  routes["/guide/4"] = htmlPage("Four");
  const asked = site.timesAsked("/guide/1");
  expect((await run({ urls: [`${site.origin}/guide/0`, `${site.origin}/guide/4`] })).counts).toEqual(counts(0, 1, 0));
  expect(site.timesAsked("/guide/1")).toBe(asked);
  expect((await run()).counts).toEqual(counts(0, 0, 0, 4));
  expect((await run()).counts).toEqual(counts(0, 0, 4));
});

test("new extraction settings make a new baseline", async () => {
  const { agent, project_id, run } = await watching({
    "/guide/": { body: htmlPage("Guide", '<p class="ad">Buy now</p>'), headers: { etag: '"1"' } },
  });
  await run();
  await agent.data("update_project", { project_id, config: { exclude_tags: [".ad"] } });
  expect(await run()).toMatchObject({ baseline: true, feed: [] });
  expect((await agent.data("read_page", { library: "kit", url: "guide/" })).markdown).not.toContain("Buy now");
  expect((await run()).baseline).toBe(false);
});

test("two versions are compared by the paths below their roots", async () => {
  const version = (root, pages) => ({
    [`${root}/`]: htmlPage("Home", `<nav>${linksTo(...Object.keys(pages))}</nav>`),
    ...Object.fromEntries(Object.entries(pages).map(([name, body]) => [`${root}/${name}`, htmlPage(name, body)])),
  });
  const same = '<p>See <a href="api">the API</a>.</p>';
  const site = await serveSite({
    ...version("/4.2", { same, api: "<p>old()</p>", legacy: "" }),
    ...version("/en/5.0", { same, api: "<p>fresh()</p>", async: "" }),
  });
  const agent = await dogear().mcp();
  const old = await agent.index({ library: "kit", version: "4.2", url: `${site.origin}/4.2/` });
  const { project_id } = await agent.index({ library: "kit", version: "5.0", url: `${site.origin}/en/5.0/` });
  for (const against of [old.id, "4.2"]) {
    const { feed } = (await agent.data("get_changes", { project_id, against })).change;
    expect(feed.map(({ type, url }) => `${type} ${new URL(url).pathname}`)).toEqual([
      "added /en/5.0/async",
      "removed /4.2/legacy",
      "modified /en/5.0/api",
    ]);
  }
});

test("cursors reach every line of a large diff", async () => {
  const pageOf = (word) =>
    htmlPage("Guide", Array.from({ length: 4000 }, (_, n) => `<p>${word} line number ${n}.</p>`).join(""));
  const routes = { "/guide/": pageOf("Old") };
  const { agent, project_id, run } = await watching(routes);
  await run();
  routes["/guide/"] = pageOf("New");
  await run();
  let [all, cursor] = ["", undefined];
  do {
    const { text, data } = await agent.call("get_changes", { project_id, cursor });
    expect(text.length).toBeLessThanOrEqual(60_000);
    [all, cursor] = [`${all}\n${text}`, data.cursor];
  } while (cursor);
  expect([all.match(/^-Old line/gm).length, all.match(/^\+New line/gm).length]).toEqual([4000, 4000]);
});

test("unchanged pages are read anew under settings that would give other links or text", async () => {
  const tagged = (body) => ({ body, headers: { etag: '"1"' } });
  const routes = {
    "/guide/": tagged(htmlPage("Home", `<p>Welcome.</p><nav>Menu ${linksTo("/guide/a")}</nav>`)),
    "/guide/a": tagged(htmlPage("A", "<p>Linked.</p>")),
  };
  const { agent, project_id, run } = await watching(routes, { config: { crawl_mode: "sitemap_only" } });
  const textAfter = async (config) => {
    await agent.data("update_project", { project_id, config });
    await run();
    return (await agent.call("search_docs", { library: "kit", query: "linked menu welcome" })).text;
  };
  expect(await textAfter({})).not.toContain("Linked.");
  const linked = await textAfter({ crawl_mode: "links" });
  expect([linked.includes("Linked."), linked.includes("Menu")]).toEqual([true, false]);
  expect(await textAfter({ only_main_content: false })).toContain("Menu");
});

test("a kept crawl is spelt as its library's other versions are", async () => {
  const [agent, site] = [await dogear().mcp(), await serveSite(manual(1))];
  await agent.data("create_project", { seed: site.origin, name: "Kiln", version: "1" });
  const { crawl_id } = await agent.data("crawl_site", { url: `${site.origin}/guide/` });
  expect((await agent.data("create_project", { crawl_id, name: "kiln", version: "2" })).name).toBe("Kiln");
});
