import { join, posix } from "node:path";
import { foldersUpFrom, wayTo } from "../paths.ts";
import type { ProjectFiles } from "./project-files.ts";

/** The version that a lock file gives for a dependency of the package in `folder`. */
export type LockedVersion = (folder: string, name: string, spec: string) => string | undefined;

type Entries = Record<string, { version?: string } | undefined>;
type PnpmImporter = Record<string, Record<string, string | { version?: string }> | undefined>;

/** Each is given the package's path from the lock file. */
const PARSERS: Record<string, () => Promise<(text: string) => LockedVersion>> = {
  "pnpm-lock.yaml": pnpmParser,
  "yarn.lock": async () => parseYarnLock,
  "npm-shrinkwrap.json": async () => parsePackageLock,
  "package-lock.json": async () => parsePackageLock,
};

/** The nearest lock file, which in a monorepo lies above the package. */
export async function readLockFile(root: string, files: ProjectFiles): Promise<LockedVersion> {
  for (const above of foldersUpFrom(root)) {
    for (const [file, parser] of Object.entries(PARSERS)) {
      const locked = files.has(join(above, file)) && files.read(join(above, file), await parser());
      if (locked) return (folder, name, spec) => locked(wayTo(folder, above) || ".", name, spec);
    }
    if (files.has(join(above, ".git"))) break;
  }
  return () => undefined;
}

function parsePackageLock(text: string): LockedVersion {
  const { packages, dependencies }: { packages?: Entries; dependencies?: Entries } = JSON.parse(text);
  return (folder, name) => {
    // The first format has only `dependencies`, where an alias reads npm:name@version.
    if (!packages) return folder === "." ? dependencies?.[name]?.version?.replace(/^npm:.+@/, "") : undefined;
    if (folder !== "." && !packages[folder]) return undefined;
    return (packages[posix.join(folder, "node_modules", name)] ?? packages[`node_modules/${name}`])?.version;
  };
}

async function pnpmParser(): Promise<(text: string) => LockedVersion> {
  const { parseAllDocuments } = (await import("yaml")).default;
  return (text) => {
    // A document about pnpm's own version may come first.
    const document = parseAllDocuments(text, { uniqueKeys: false }).at(-1);
    if (document?.errors[0]) throw document.errors[0];
    const lock = document?.toJS() ?? {};
    const importers: Record<string, PnpmImporter | undefined> = lock.importers ?? { ".": lock };
    return (folder, name) => {
      const { dependencies, devDependencies, optionalDependencies } = importers[folder] ?? {};
      const entry = dependencies?.[name] ?? devDependencies?.[name] ?? optionalDependencies?.[name];
      // Peers follow the version, in brackets or after "_". An alias has the real name before it.
      const version = typeof entry === "string" ? entry : entry?.version;
      return version?.replace(/\(.*/, "").match(/(?:^|[@/])(\d+\.\d+\.\d+[^_]*)/)?.[1];
    };
  };
}

/** In both of Yarn's formats, an unindented line lists name@range keys, and the next lines give their version. */
function parseYarnLock(text: string): LockedVersion {
  const versions = new Map<string, string>();
  for (const [, keys = "", version = ""] of text.matchAll(/^([^\s#].*): *\n(?: .*\n)*? {2}version:? "?([^"\s]+)/gm)) {
    for (const key of keys.split(",")) versions.set(key.trim().replaceAll('"', ""), version);
  }
  return (_, name, spec) => versions.get(`${name}@${spec}`) ?? versions.get(`${name}@npm:${spec}`);
}
