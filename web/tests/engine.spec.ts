import { isDeepStrictEqual } from "node:util";
import { expect, test } from "@playwright/test";
import { askNative, browserEngine, compressedBytes, gallery, type Ask } from "./engine";

/** Work is counted, so both builds stop at the same point. */
const EFFORT_MS = 100;

/** The two builds work side by side. Gives the share of the requests that were answered. */
async function compare(ask: Ask, requests: object[], env?: object): Promise<number> {
  const inBrowser = async () => {
    const answers = [];
    for (const request of requests) answers.push(await ask(request));
    return answers;
  };
  const [native, browser] = await Promise.all([askNative(requests, env), inBrowser()]);
  expect(requests.filter((_, at) => !isDeepStrictEqual(browser[at], native[at]))).toEqual([]);
  expect(native.filter((answer) => JSON.stringify(answer).includes('"kind":"input"'))).toEqual([]);
  return native.filter((answer) => "ok" in answer).length / requests.length;
}

test("the engine is at most 2.5 MB compressed", () => {
  expect(compressedBytes()).toBeLessThanOrEqual(2_500_000);
});

test("WebAssembly and the native build answer alike on the gallery", async ({ page }) => {
  const ask = await browserEngine(page);
  const requests = (await gallery(ask)).flatMap(({ rules, example = "" }) =>
    ["analyze", "why", "table", "play"].map((kind) => ({
      kind,
      rules,
      position: kind === "why" ? example : "",
      effort: EFFORT_MS,
    })),
  );
  expect(await compare(ask, requests)).toBeGreaterThan(0.9);
});

test("the vector kernels give the tables of the native ones", async ({ page }) => {
  let seed = 1;
  const below = (bound: number) => (seed = (seed * 48271) % 2147483647) % bound;
  const numbers = (count: number, bound: number) => Array.from({ length: count }, () => 1 + below(bound));
  const seeded = (count: number, rules: () => string) => Array.from({ length: count }, rules);
  const table = (rules: string, zoom: number, outcomes = false) => ({ kind: "table", rules, zoom, outcomes });
  const requests = [
    ...seeded(24, () => `0.${numbers(2 + below(3), 7).join("")}`).map((rules) => table(rules, 3)),
    ...seeded(
      4,
      () =>
        `0.${numbers(3, 15)
          .map((digit) => digit.toString(16))
          .join("")}`,
    ).map((rules) => table(rules, 1)),
    ...seeded(24, () => `sub:${numbers(1 << (1 + below(8)), 1 << (4 + below(9)))}`).map((rules, at) =>
      table(rules, 4, at % 3 === 0),
    ),
  ];
  const ask = await browserEngine(page);
  expect(await compare(ask, requests, { SPRAGUE_SIMD: "portable" })).toBe(1);
  // These reach the kernels that probe and look ahead. The portable back end would be too slow for them.
  const long = ["grundy", "0.007", "0.6", "0.16", "0.106", "0.161", "0.354"].map((rules) => table(rules, 5));
  expect(await compare(ask, long)).toBe(1);
});
