import { homedir } from "node:os";
import { join } from "node:path";
import { parse as parseIni } from "ini";
import { foldersUpFrom } from "../paths.ts";
import type { ProjectFiles } from "./project-files.ts";

/** The registry that a project's own settings give for a package. Only npm's and Yarn 1's lock files record it. */
export async function projectRegistries(
  root: string,
  files: ProjectFiles,
): Promise<(name: string) => string | undefined> {
  const settings: Record<string, unknown> = {};
  for (const folder of foldersUpFrom(root).reverse()) {
    // The user's own file is where the configured registry comes from.
    if (folder !== homedir()) Object.assign(settings, files.read(join(folder, ".npmrc"), parseIni));
    const yarnrc = join(folder, ".yarnrc.yml");
    const yarn = files.has(yarnrc) ? files.read(yarnrc, (await import("yaml")).default.parse) : undefined;
    settings.registry = yarn?.npmRegistryServer ?? settings.registry;
    for (const scope of Object.keys(yarn?.npmScopes ?? {}))
      settings[`@${scope}:registry`] = yarn.npmScopes[scope]?.npmRegistryServer;
  }
  return (name) => (settings[`${name.split("/")[0]}:registry`] || settings.registry || undefined)?.toString();
}
