import { expect, type Page } from "@playwright/test";

export function open(page: Page, state: Record<string, string>) {
  return page.goto(`/#${new URLSearchParams(state)}`);
}

export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
export const verdict = (page: Page) => page.locator(".result[aria-busy=false] .verdict");

/** Gives a check that the worker which is sent these words has been ended. */
export async function endOfWorkerWith(page: Page, words: string): Promise<() => Promise<unknown>> {
  await page.addInitScript((words) => {
    const { postMessage, terminate } = Worker.prototype;
    Worker.prototype.postMessage = function (this: Worker, message: { request: string }) {
      if (message.request.includes(words)) {
        this.terminate = () => {
          document.body.dataset.ended = "true";
          terminate.call(this);
        };
      }
      postMessage.call(this, message);
    };
  }, words);
  return () => expect(page.locator("body")).toHaveAttribute("data-ended", "true");
}
