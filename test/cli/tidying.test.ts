import { expect, onTestFinished, test } from "vitest";
import { openStore } from "../../src/store/store.ts";
import { ageJobs, storedTexts } from "../cluster/fixtures.ts";
import { dogear } from "../support/dogear.ts";
import { htmlPage, serveSite } from "../support/site.ts";

test("a store that only commands use is rid of expired history and crawls", async () => {
  const routes = { "/a/": htmlPage("First"), "/b/": htmlPage("Crawled") };
  const [{ json, storePath }, site] = [dogear(), await serveSite(routes)];
  await json(["scrape", "kit", `${site.origin}/a/`]);
  await json(["crawl", `${site.origin}/b/`]);
  routes["/a/"] = htmlPage("Second");
  await json(["refresh", "kit"]);
  const { db, close } = await openStore({ storePath });
  onTestFinished(close);
  const titles = async () => (await storedTexts(db)).map((text) => text.split("\n")[0]);
  expect(await titles()).toEqual(["# Crawled", "# First", "# Second"]);

  await ageJobs(db, 91);
  await json(["refresh", "kit"]);
  expect(await titles()).toEqual(["# Second"]);
});
