import { expect, test } from "vitest";
import { withHeadersRestored } from "./project-info.ts";

test("hidden headers of one name each get their own value back", () => {
  const given = { headers: ["Cookie: (hidden)", "X-New: 3", "Cookie: (hidden)"] };
  const stored = { headers: ["Cookie: a=1", "Cookie: b=2"] };
  expect(withHeadersRestored(given, stored).headers).toEqual(["Cookie: a=1", "X-New: 3", "Cookie: b=2"]);
});
