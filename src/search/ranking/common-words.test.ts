import { expect, test } from "vitest";
import { library } from "../../../test/support/search.ts";

test("a word that a very large library uses everywhere counts only beside its neighbours", async () => {
  const filler = (n) => `# Page ${n}\n\n${"## Acme\n\nAcme cloud.\n\n".repeat(1000)}`;
  const { paths } = library({
    ...Object.fromEntries(Array.from({ length: 101 }, (_, n) => [`filler${n}`, filler(n)])),
    apart: "# One\n\nAcme has no bucket.",
    together: "# Two\n\nHas no Acme bucket.",
    reversed: "# Three\n\nThe cloud Acme.",
  });
  expect(await paths("acme bucket")).toEqual(["together", "apart"]);
  // With nothing but common words, the search still finds them, and in their order.
  expect((await paths("cloud acme"))[0]).toBe("reversed");
  expect(await paths("acme")).toHaveLength(5);
}, 30_000);
