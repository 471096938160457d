// A browser that gives WebAssembly 32 MB, and so runs out of memory at once.

import { expect, test } from "@playwright/test";
import { endOfWorkerWith, open, verdict } from "./page";

test.use({
  launchOptions: [
    ({ launchOptions }, use) => use({ ...launchOptions, args: ["--js-flags=--wasm-max-mem-pages=512"] }),
    { scope: "worker" },
  ],
});

test("a lack of memory is undecided, and a fresh worker answers the next question", async ({ page }) => {
  const ended = await endOfWorkerWith(page, '"position":"a"');
  const rules = "s: text -> s + s if len(s) < 1e9";
  await open(page, { rules, tab: "play", start: "a", computerFirst: "true" });
  await expect(page.getByRole("alert")).toContainText(/Undecided.*lack of memory/);
  await ended();
  await page.getByRole("textbox", { name: "Rules" }).fill("s: text -> s[1..] if len(s) > 0");
  await expect(verdict(page)).toHaveText("The computer wins.");
});

test("memory that a list is refused counts as the limit", async ({ page }) => {
  await open(page, { rules: "param S = [k for k in 1..900000]\nn -> n - 1" });
  await expect(page.getByRole("alert")).toContainText("Undecided the memory limit was reached");
});
