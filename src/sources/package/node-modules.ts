import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { foldersUpFrom } from "../paths.ts";

export function typesPackageOf(name: string): string {
  return `@types/${name.replace(/^@(.+)\//, "$1__")}`;
}

/** Finds a package as Node does: in the nearest node_modules that has it. */
function installedFolderOf(name: string, from: string): string | undefined {
  return foldersUpFrom(from)
    .map((folder) => join(folder, "node_modules", name))
    .find((folder) => existsSync(join(folder, "package.json")));
}

export function typesFolderOf(name: string, packageFolder: string): string | undefined {
  return installedFolderOf(typesPackageOf(name), dirname(packageFolder));
}
