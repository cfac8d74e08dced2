import { expect, test } from "vitest";
import { library } from "../../../test/support/search.ts";

const WORDS = ["certificate", "testing", "create", "local", "long", "size", "limit", "queue", "timeout"];
const options = Array.from({ length: 1200 }, (_, n) => `## Option ${n}\n\nThe pool has a ${WORDS[n % 9]} setting.`);
const LARGE = { options: options.join("\n\n") };

test("a query about something else gets nothing from a large library, and a small one still tries", async () => {
  expect(await library(LARGE).paths("long sourdough baking")).toEqual([]);
  expect(await library({ a: options[4], b: options[5] }).paths("long sourdough baking")).toEqual(["a"]);
});

test("one unknown word does not turn away a longer question, but two do", async () => {
  const { find, paths } = library(LARGE);
  expect(await find("create a local certificate myself for testing")).toMatchObject({
    results: [{ library: "lib" }],
    missingWords: ["myself"],
  });
  expect(await paths("create a local sourdough certificate myself for testing")).toEqual([]);
  expect(await paths("long sourdough")).toEqual([]);
});

test("missing words are named once and as typed, and only if nothing matches well", async () => {
  const { find, feed } = library({ a: options[4], b: options[5], c: options[6] });
  const query = "long Sourdough ->> baking Sourdough";
  expect((await find(query)).missingWords).toEqual(["Sourdough", "baking"]);
  expect((await find(query, { also: ["long setting"] })).missingWords).toEqual([]);

  feed.put("other", "https://other.example/", "# Sourdough baking\n\nA long rise.");
  const targets = ["lib", "other"].map((name) => ({ collectionId: name, label: name }));
  expect((await find("Sourdough baking overnight", { targets })).missingWords).toEqual([]);
});
