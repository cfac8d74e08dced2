import { expect, test } from "vitest";
import { packFacts, unpackFacts } from "../index/passage-facts.ts";
import { ratePassages } from "./passage-ratings.ts";

/** Each passage is its score, its length, and any other facts. */
function rate(...passages) {
  const facts = passages.map(([, chars, more]) => ({
    headingPath: "Heading",
    text: "x".repeat(chars),
    part: 0,
    linkShare: 0,
    ...more,
  }));
  const scores = Float32Array.from(passages, ([score]) => score);
  return [...ratePassages(scores, unpackFacts(packFacts(facts, [])).shapes)];
}

const unrelated = [0, 500];

test("an introduction passes a later section that scores a little more, but not the best one", () => {
  const [introduction, , , later, best] = rate([0.5, 500], unrelated, unrelated, [0.7, 500], [1, 500]);
  expect(introduction).toBeGreaterThan(later);
  expect(introduction).toBeLessThan(best);
});

test("an introduction that does not match is not lifted", () => {
  expect(rate(unrelated, [1, 500])[0]).toBe(0);
  expect(rate(unrelated, unrelated)).toEqual([0, 0]);
});

test("a synopsis and a table of contents are passed over in looking for the introduction", () => {
  const body = [[0.5, 500], unrelated, unrelated, [1, 500]];
  expect(rate([0.5, 40], [0.5, 500, { linkShare: 0.9 }], ...body).slice(2)).toEqual(rate(...body));
});

test("a full passage comes before a line that scores a little more", () => {
  const [, , , line, full] = rate(unrelated, unrelated, unrelated, [1, 30], [0.8, 500]);
  expect(full).toBeGreaterThan(line);
});

test("an API's entries are rated by their scores alone", () => {
  const entry = { symbol: { module: "lib" } };
  const [first, short, long] = rate([0.5, 500, entry], [0.5, 30, entry], [0.5, 500, entry], [1, 500, entry]);
  expect([short, long]).toEqual([first, first]);
});
