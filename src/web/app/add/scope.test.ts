import { expect, test } from "vitest";
import { scopesFor } from "./scope.ts";

const suggestedFor = (url) => scopesFor(new URL(url)).suggested;

test.for([
  ["https://docs.python.org/3.12/library/os.html", "The whole manual: /3.12/"],
  ["https://docs.python.org/3.12/library/", "This section: /3.12/library/"],
  ["https://hono.dev/docs/helpers/cookie", "The whole manual: /docs/"],
  ["https://docs.astro.build/en/getting-started/", "The whole manual: /en/"],
  ["https://kiln.readthedocs.io/en/latest/user/install/", "The whole manual: /en/latest/"],
  ["https://docs.example.com/guide/firing", "The whole manual: /"],
  ["https://docs.example.com/en/actions", "This section: /en/actions"],
  ["https://www.postgresql.org/docs/16/sql-select.html", "This section: /docs/16/"],
  ["https://docs.rs/crate/serde", "This section: /crate/serde"],
  ["https://example.com/blog/2024/notes", "This section: /blog/2024/notes"],
  ["https://example.com/", "This site"],
])("%s suggests %s", ([url, label]) => {
  expect(suggestedFor(url).label).toBe(label);
});

test("a whole manual is without the rest of its site, and its preview without other versions and translations", () => {
  const { config, excluded } = suggestedFor("https://example.com/docs/guide/firing");
  expect(config).toEqual({ scope: "hostname", include_paths: ["/docs/**"], exclude_paths: ["/docs/next/**"] });
  const kept = ["/docs/", "/docs/api/v1/kiln", "/docs/design/a", "/docs/next-steps/a"];
  const others = ["/docs/1.x/a", "/docs/v2/a", "/docs/next/a", "/docs/zh-CN/a"];
  expect([...kept, ...others].filter((path) => !excluded.test(path))).toEqual(kept);
});
