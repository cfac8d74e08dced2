import { expect, it } from "vitest";
import { stringify } from "yaml";
import { convertFile, outlineOf, sectionText } from "../../../../test/support/formats.ts";

const TABLE = "| name | price |\n|---|---|\n| a\\|b | 1,5 |";

it.each([
  ['name,price\na|b,"1,5"', TABLE],
  ["name;price\n\na|b;1,5\n;", TABLE],
  ["name\tprice\t\na|b\t1,5\t", TABLE],
  ["sep=;\nname;price\na|b;1,5", TABLE],
  ["Prices, 2024\n\nname;price\na|b;1,5", `Prices, 2024\n\n${TABLE}`],
  [",price\n0,5", "|  | price |\n|---|---|\n| 0 | 5 |"],
  ['a\tb\n"c\td\ne\tf', '| a | b |\n|---|---|\n| "c | d |\n| e | f |'],
])("reads the table %j", async (text, markdown) => {
  expect((await convertFile("a.csv", text)).markdown).toBe(markdown);
});

it("parts a TSV file at its tabs, however many commas it has", async () => {
  expect((await convertFile("a.tsv", "a\tb,c,d\ne\tf,g,h")).markdown).toBe("| a | b,c,d |\n|---|---|\n| e | f,g,h |");
});

it("spreads minified JSON without changing a number", async () => {
  expect((await convertFile("a.json", '{"id":12345678901234567890}')).markdown).toBe(
    '```json\n{\n  "id": 12345678901234567890\n}\n```',
  );
});

it("gives each record of large minified JSON a line", async () => {
  const record = JSON.stringify({ text: "},".repeat(2 ** 20) });
  const lines = (await convertFile("a.json", `[${record},${record}]`)).markdown.split("\n");
  expect(lines.map((line) => line.length)).toEqual([7, record.length + 2, record.length + 1, 3]);
});

it("takes JSON with comments, a last comma and Python's NaN", async () => {
  const text = '// note\n{ "a": [NaN, -Infinity], }';
  expect((await convertFile("a.json", text)).markdown).toContain(text);
});

it("splits long data at its top-level keys", async () => {
  const value = { first: { inner: "x".repeat(3000) }, second: 1 };
  expect(outlineOf(await convertFile("a.json", JSON.stringify(value)))).toEqual(["1 first", "1 second"]);
  expect(outlineOf(await convertFile("a.yml", stringify(value)))).toEqual(["1 first", "1 second"]);
});

it("refuses broken and endlessly nested JSON", async () => {
  await expect(convertFile("a.json", '{\n"a": }')).rejects.toThrow("line 2");
  await expect(convertFile("a.json", "[".repeat(100_000))).rejects.toThrow("nest 200 deep");
});

const nodeAt = (path) => ({ $ref: `#/${path}/Node` });
const schemasAt = (path) => ({
  Node: { required: ["id"], properties: { id: { type: "integer" }, next: nodeAt(path) } },
  Loop: { $ref: `#/${path}/Loop` },
});
const apiOf = (parameter, payload) => ({
  info: { title: "Nodes" },
  paths: {
    "/nodes/{id}": {
      parameters: [{ name: "id", in: "path", required: true, ...parameter }],
      get: { operationId: "getNode", summary: "Read", responses: { 200: { description: "Found", ...payload } } },
    },
  },
});
const V2 = {
  swagger: "2.0",
  ...apiOf({ type: "string" }, { schema: nodeAt("definitions") }),
  definitions: schemasAt("definitions"),
};
const V3 = {
  openapi: "3.1.0",
  ...apiOf({ schema: { type: "string" } }, { content: { "text/xml": { schema: nodeAt("components/schemas") } } }),
  components: { schemas: schemasAt("components/schemas") },
};

it.each([
  ["2.json", JSON.stringify(V2)],
  ["3.yaml", stringify(V3)],
])("gives each operation and schema of %s a section, with cyclic references", async (name, text) => {
  const document = await convertFile(name, text);
  expect(outlineOf(document)).toEqual(["1 Nodes", "2 GET /nodes/{id}: Read", "2 Schemas", "3 Node", "3 Loop"]);
  expect(sectionText(document, "GET /nodes/{id}: Read")).toContain(
    "- `id` (string, in path, required)\n\nResponses:\n- `200` (Node): Found\n  - `id` (integer, required)\n  - `next` (Node)",
  );
});

it("gives an API's version as it was written", async () => {
  const { markdown } = await convertFile("a.yaml", "openapi: 3.0.0\ninfo: { version: 1.10 }\npaths: {}");
  expect(markdown).toContain("Version 1.10");
});
