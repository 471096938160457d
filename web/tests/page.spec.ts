import { expect, test } from "@playwright/test";
import { button, open, verdict } from "./page";

test("it opens on an answered example, and loads nothing from elsewhere", async ({ page, context, baseURL }) => {
  const origins = new Set<string>();
  context.on("request", (request) => origins.add(new URL(request.url()).origin));
  await page.goto("/");
  await expect(verdict(page)).toContainText("The player to move wins");
  await expect(page.locator("#why")).toContainText("g(10) = mex{0, 2} = 1");
  await expect(page.locator(".law.proved").first()).toContainText("n % 7");
  expect([...origins]).toEqual([baseURL]);
});

test("answers follow parameters, the misere switch and huge positions, and survive a reload", async ({ page }) => {
  await page.goto("/");
  await page.getByLabel("Parameter S").fill("{1, 2}");
  await page.getByLabel("Position").fill("1e30+2");
  await expect(page.locator("#why")).toContainText("1000000000000000000000000000002 → 1000000000000000000000000000001");
  await expect(verdict(page)).toContainText(/loses.*proved/);
  await page.getByLabel("Misère play").check();
  await expect(verdict(page)).toContainText("wins");
  await page.reload();
  await expect(page.locator("#why")).toContainText("Refuted by");
  await expect(page.getByLabel("Parameter S")).toHaveValue("{1, 2}");
});

test("the editor underlines an error with its fix, and completes built-ins", async ({ page }) => {
  await page.goto("/");
  const editor = page.getByRole("textbox", { name: "Rules" });
  await editor.fill("\n# 石子\nn -> n - k for k in divisor(n)");
  await expect(page.locator(".cm-lintRange-error")).toContainText("divisor");
  await expect(page.getByRole("alert")).toContainText("did you mean divisors");
  await editor.fill("n -> n - k for k in ");
  await editor.pressSequentially("squa");
  await expect(page.getByRole("option")).toContainText("the squares up to n");
  await page.getByText("The rule language").click();
  await button(page, "squares").press("Enter");
  await expect(page.locator(".reference")).toContainText("the squares up to n");
});

test("rules of another shape refuse the position, and offer one that fits", async ({ page }) => {
  await open(page, { rules: "(a, b) -> (a - 1, b)" });
  await expect(page.getByRole("alert")).toContainText("a pair of numbers");
  await button(page, "Pick a small position for me").click();
  await expect(verdict(page)).toContainText("wins");
  await expect(page.getByLabel("Position")).toHaveAttribute("placeholder", /^\d+,\d+$/);
});

test("the gallery is searched, and Back returns to the earlier rules", async ({ page }) => {
  await open(page, { rules: "n -> n - 2" });
  await button(page, "Examples").click();
  await page.getByLabel("Search").fill("georgia");
  await page.locator(".cards button").click();
  await expect(page.locator(".cm-content")).toContainText("POJ 1704");
  await expect(verdict(page).first()).toContainText("wins");
  await page.goBack();
  await expect(page.locator(".cm-content")).toHaveText("n -> n - 2");
});

test("a cell is explained, by mouse or keys, and the table zooms out to a map", async ({ page }) => {
  await open(page, { rules: "wythoff", tab: "table" });
  await page.getByTitle("3,5", { exact: true }).click();
  await expect(verdict(page)).toContainText("loses");
  await page.keyboard.press("ArrowRight");
  await expect(verdict(page)).toContainText("wins");
  await button(page, "Zoom out").dblclick();
  await page.locator("canvas").click({ position: { x: 2, y: 2 } });
  await expect(page.locator(".results")).toContainText("From (0, 0) there is no move");
});

test("a formula is proved or refuted", async ({ page }) => {
  await open(page, { tab: "formula", formula: "n % 7 == 0" });
  await expect(verdict(page)).toContainText("refuted");
  await page.getByLabel("Your formula").fill("n % 7 in {0, 2}");
  await expect(verdict(page)).toContainText("proved");
});

test("a conjecture is the answer only on request", async ({ page }) => {
  await open(page, { rules: "n -> n - 1 if gcd(n, n * n + 1) == 1", position: "1e18" });
  await expect(page.locator("#why [role=alert]")).toContainText("Undecided");
  await expect(verdict(page)).toHaveCount(0);
  await button(page, "Show the conjecture").click();
  await expect(verdict(page)).toContainText("? conjectured");
});

test("the exported program has the judge's words, and is copied", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page, { tab: "export", language: "python", words: "Ann/Ben" });
  await button(page, "Copy").click();
  await expect(button(page, "Copied")).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(/def [^]*Ann/);
});

test("tokens are taken by clicking, with a remark, undo and a hint", async ({ page }) => {
  await open(page, { rules: "kayles", tab: "play", start: "3" });
  const take = async (token: number) => {
    await button(page, `Token ${token} of row 1`).first().click();
    await button(page, "Take the marked tokens").first().click();
  };
  await take(1);
  await expect(verdict(page)).toHaveText("The computer wins.");
  await expect(page.locator(".remark")).toContainText("threw the win away");
  await button(page, "Undo").click();
  await button(page, "Hint").click();
  await expect(page.locator(".hint")).toContainText("3 -> 1 + 1");
  await take(2);
  await expect(page.locator(".log li")).toHaveCount(2);
  await expect(verdict(page)).toHaveText("Your move.");
  await take(1);
  await expect(verdict(page)).toHaveText("You win.");
});

test("boards are played on a grid, and other games from a list", async ({ page }) => {
  await open(page, { rules: "cram", tab: "play", start: "1x3" });
  for (const column of [1, 3]) await button(page, `Row 1, column ${column}`).click();
  await expect(page.getByRole("alert")).toContainText("neighbouring");
  for (const column of [1, 2]) await button(page, `Row 1, column ${column}`).click();
  await expect(verdict(page)).toHaveText("You win.");
  await open(page, { rules: "chomp", tab: "play", start: "1x3" });
  await button(page, "Row 1, column 3").click();
  await expect(verdict(page)).toHaveText("The computer wins.");
  await open(page, { rules: "s: text -> s[1..] if len(s) > 0", tab: "play", start: "abc" });
  await page.locator(".moves button").click();
  await expect(page.locator(".log li")).toHaveCount(2);
  await page.locator(".result[aria-busy=false] fieldset:enabled .moves button").click();
  await expect(verdict(page)).toHaveText("You win.");
});

test("whatever a link holds stays text", async ({ page }) => {
  const markup = "<img src=x onerror=document.title=1>";
  const fields = Object.fromEntries(
    ["position", "formula", "words", "moves", "from", "zoom", "lang"].map((it) => [it, markup]),
  );
  for (const tab of ["answer", "table", "formula", "export", "play"]) {
    await open(page, { ...fields, tab });
    await expect(page.locator(".result[aria-busy=false] > *").first()).toBeVisible();
    await expect(page.locator("main img:not(.cm-widgetBuffer)")).toHaveCount(0);
  }
  await expect(page.locator(".log")).toContainText(markup);
});

test.describe("on a Chinese phone in the dark", () => {
  test.use({ viewport: { width: 360, height: 740 }, locale: "zh-CN", colorScheme: "dark" });

  test("the opening example and the gallery speak the language of the page", async ({ page }) => {
    await page.goto("/");
    await expect(page.locator(".cm-content")).toContainText("石子");
    await button(page, "示例").click();
    await page.getByLabel("搜索示例").fill("威佐夫");
    await expect(page.locator(".cards button")).toContainText("wythoff");
    await page.keyboard.press("Escape");
    await button(page, "English").click();
    await page.reload();
    await expect(page.locator(".cm-content")).toContainText("tokens");
  });

  test("every tab fits", async ({ page }) => {
    await open(page, { formula: "n == 0" });
    await expect(verdict(page)).toContainText("先手必胜");
    await expect(page.locator("body")).toHaveCSS("background-color", "rgb(20, 23, 27)");
    for (const tab of await page.locator("nav button").all()) {
      await tab.press("Enter");
      await expect(page.locator(".result[aria-busy=false] > *").first()).toBeVisible();
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    }
  });
});
