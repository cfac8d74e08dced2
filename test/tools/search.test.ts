import { expect, test } from "vitest";
import { dogear } from "../support/dogear.ts";
import { htmlPage, linksTo, serveSite } from "../support/site.ts";

const options = Array.from(
  { length: 60 },
  (_, n) => `<p><b>core.option${n}</b></p><p>Sets knob${n}x of the engine.</p>`,
);
const PAGES = {
  "/guide/config": htmlPage("Config", options.join("")),
  "/guide/admin/vacuum": htmlPage("Vacuum", "<p>Vacuum reclaims storage.</p>"),
  ...Object.fromEntries(
    Array.from({ length: 60 }, (_, n) => [
      `/guide/api/p${n}`,
      htmlPage(`Entry ${n} ${"of a long name ".repeat(7)}`, `<p>Text${n}.</p>`),
    ]),
  ),
};

async function indexed() {
  const program = dogear();
  const agent = await program.mcp();
  const site = await serveSite({ ...PAGES, "/guide/": htmlPage("Home", linksTo(...Object.keys(PAGES))) });
  await agent.index({ library: "kit", url: `${site.origin}/guide/` });
  const ask = (tool, args) => agent.data(tool, { library: "kit", ...args });
  return { program, agent, ask };
}

test("guesses, corrections and the path filter reach the caller", async () => {
  const { program, ask } = await indexed();
  const guessed = await ask("search_docs", { query: "shrink disk", also: ["Zorb.compact", "vacuum"] });
  expect(guessed.results[0].title).toBe("Vacuum");
  const printed = await program.run(["search", "kit", "shrink disk", "--also", "Zorb.compact", "--also", "vacuum"]);
  expect(JSON.parse(printed.stdout)).toEqual(guessed.results);

  expect((await ask("search_docs", { query: "vaccum", path: "admin" })).notes).toEqual([
    'Note: "vaccum" is not in kit, so "vacuum" was tried.',
    "Note: only pages under admin were searched.",
  ]);
  expect(await ask("search_docs", { query: "vaccum", path: "api" })).toMatchObject({
    results: [],
    notes: [expect.stringContaining('"vacuum" was tried'), expect.stringMatching(/under api.*Try without path/)],
  });
});

test("a note names the missing words when the matches are weak", async () => {
  const { ask } = await indexed();
  const { results, notes } = await ask("search_docs", { query: "kubectl drain storage engine knob3x knob4x knob5x" });
  expect(results.map(({ title }) => title)).toContain("Vacuum");
  expect(notes).toEqual(['Note: these are weak matches, and "kubectl", "drain" are not in kit.']);
});

test("a passage with no anchor has an address, at which read_page finds and marks it", async () => {
  const { ask } = await indexed();
  const [{ url, content }] = (await ask("search_docs", { query: "core.option41" })).results;
  const address = content.match(/^## .*core\.option41 \((#\S+)\)$/m)[1];
  const { markdown, range } = await ask("read_page", { url: url + address });
  expect(markdown.trim()).toBe("**core.option41**\n\nSets knob41x of the engine.");
  expect((await ask("read_page", { url })).markdown.slice(range.start, range.end)).toBe(markdown);
});

test("a long outline says where its folders begin", async () => {
  const { ask } = await indexed();
  const { notes } = await ask("read_page", { maxChars: 5000 });
  const offset = Number(notes.join().match(/api\/ \(60 pages\) (\d+)/)[1]);
  expect((await ask("read_page", { offset })).markdown).toMatch(/^- api\/p0: Entry 0/);
});
