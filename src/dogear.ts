#!/usr/bin/env node
import nodeModule from "node:module";

// Node 22 and later can keep compiled code between runs.
(nodeModule as { enableCompileCache?(): void }).enableCompileCache?.();
// A reader that has had enough, such as `head`, is no fault.
process.stdout.on("error", () => {});

void import("./cli/main.ts").then(async ({ main }) => {
  const exitCode = await main(process.argv.slice(2));
  // Everything has been closed by now. Only what is still on its way into a pipe is worth waiting for.
  process.stdout.write("", () => process.stderr.write("", () => process.exit(exitCode)));
});
