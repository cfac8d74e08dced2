import { join } from "node:path";
import picomatch from "picomatch";
import { whyFolderIsLeftOut } from "../files/left-out.ts";
import { wayTo } from "../paths.ts";
import type { ProjectFiles } from "./project-files.ts";

/** How many folders a `**` may stand for. */
const ANY_DEPTH = 3;

/** The packages of a monorepo, from `workspaces` in package.json or from pnpm-workspace.yaml. */
export async function workspaceFolders(
  root: string,
  declared: string[] | undefined,
  files: ProjectFiles,
): Promise<string[]> {
  const pnpmFile = join(root, "pnpm-workspace.yaml");
  const fromPnpm: string[] | undefined = files.has(pnpmFile)
    ? files.read(pnpmFile, (await import("yaml")).default.parse)?.packages
    : undefined;
  const patterns = (fromPnpm ?? declared ?? []).map((pattern) => pattern.replace(/\/$/, ""));
  const isExcluded = picomatch(
    patterns.filter((pattern) => pattern.startsWith("!")).map((pattern) => pattern.slice(1)),
  );
  const isPackage = (folder: string): boolean => files.has(join(folder, "package.json"));
  const children = (folder: string, glob: string): string[] =>
    files
      .namesIn(folder)
      .filter((name) => !whyFolderIsLeftOut(name) && picomatch.isMatch(name, glob))
      .map((name) => join(folder, name));
  const descend = (folder: string, depth: number): string[] =>
    depth === 0 || (folder !== root && isPackage(folder))
      ? [folder]
      : [folder, ...children(folder, "*").flatMap((child) => descend(child, depth - 1))];
  const step = (folders: string[], segment: string): string[] =>
    folders.flatMap((folder) => (segment === "**" ? descend(folder, ANY_DEPTH) : children(folder, segment)));

  const matches = patterns
    .filter((pattern) => !pattern.startsWith("!"))
    .flatMap((pattern) =>
      pattern
        .split("/")
        .filter((segment) => segment && segment !== ".")
        .reduce(step, [root]),
    );
  return [...new Set(matches)].filter(
    (folder) => folder !== root && isPackage(folder) && !isExcluded(wayTo(folder, root)),
  );
}
