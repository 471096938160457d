import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const port = 4183;
const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim();

export default defineConfig({
  // These only end a test that hangs.
  timeout: 600_000,
  expect: { timeout: 120_000 },
  workers: 2,
  fullyParallel: true,
  reporter: "list",
  use: { baseURL: `http://localhost:${port}`, locale: "en", actionTimeout: 120_000, launchOptions: { executablePath } },
  webServer: { command: `vite preview --port ${port} --strictPort`, port },
  projects: [
    { name: "tests", testMatch: "tests/*.spec.ts" },
    { name: "bench", testMatch: "tests/*.bench.ts" },
  ],
});
