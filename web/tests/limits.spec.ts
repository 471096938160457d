// Long work, and work that the browser has no stack for.

import { expect, test } from "@playwright/test";
import { button, endOfWorkerWith, open, verdict } from "./page";

test("long work shows how far it has come, can be stopped, and is cancelled by an edit", async ({ page }) => {
  // However fast the machine is, the page gets the reports on this formula and never the answer.
  await page.addInitScript(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (this: Worker, message: { request: string }) {
      const listener = this.onmessage;
      if (message.request.includes("987654")) this.onmessage = (it) => it.data.answer ?? listener?.call(this, it);
      postMessage.call(this, message);
    };
  });
  await open(page, { rules: "grundy", tab: "table", from: "3987654" });
  await expect(page.locator(".progress")).toContainText(/\d+% of the effort allowed · [\d,]+ of 3,987,\d+ positions/);
  await expect(page.getByRole("progressbar")).toHaveAttribute("value", /^0\.\d/);
  await button(page, "Stop").click();
  await button(page, "Try again").click();
  await expect(page.getByRole("progressbar")).toBeVisible();
  const ended = Promise.any(page.workers().map((worker) => new Promise((resolve) => worker.on("close", resolve))));
  await page.getByLabel("From").fill("5");
  await expect(page.getByTitle("5", { exact: true })).toHaveText("2");
  await ended;
});

test("a lack of stack is undecided, and a fresh worker answers the next question", async ({ page }) => {
  const ended = await endOfWorkerWith(page, '"position":"1"');
  const rules = "def f(x) = if x == 0 then 1 else 0 + f(x - 1)\nn -> n - f(90000)";
  await open(page, { rules, position: "1", tab: "play" });
  await expect(page.getByRole("alert")).toContainText(/Undecided.*lack of stack/);
  await ended();
  await page.getByRole("textbox", { name: "Rules" }).fill("n -> n - 1");
  await expect(verdict(page)).toHaveText("Your move.");
});
