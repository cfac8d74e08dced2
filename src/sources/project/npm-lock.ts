import { join, posix } from "node:path";
import { foldersUpFrom, wayTo } from "../paths.ts";
import type { ProjectFiles } from "./project-files.ts";

/** `resolved` is where the package came from, if the lock file says: a tarball's URL, a git URL or a path. */
type Locked = { version?: string; resolved?: string };

/** What a lock file says of a dependency of the package in `folder`. */
export type LockedVersion = (folder: string, name: string, spec: string) => Locked | undefined;

type Entries = Record<string, Locked | undefined>;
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
    if (folder !== "." && !packages?.[folder]) return undefined;
    if (packages) return packages[posix.join(folder, "node_modules", name)] ?? packages[`node_modules/${name}`];
    // The first format has only `dependencies`, where a version may read npm:name@version, or be a URL.
    const { version: written, resolved } = dependencies?.[name] ?? {};
    const version = written?.replace(/^npm:.+@/, "");
    return { version, resolved: version?.includes(":") ? version : resolved };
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
      const written = (typeof entry === "string" ? entry : entry?.version) ?? "";
      if (/^[^@(]*:|^[\w.-]+\//.test(written)) return { resolved: written };
      const id = written.replace(/\(.*/, "");
      const keys = [id, written, `${name}@${id}`, `/${name}@${written}`, `/${name}/${id}`];
      const resolved = keys.map((key) => lock.packages?.[key]?.resolution?.tarball).find(Boolean);
      return { version: id.match(/(?:^|[@/])(\d+\.\d+\.\d+[^_]*)/)?.[1], resolved };
    };
  };
}

/** In both of Yarn's formats, an unindented line lists name@range keys, and the next lines are their entry. */
function parseYarnLock(text: string): LockedVersion {
  const entries = new Map<string, string>();
  for (const [, keys = "", entry = ""] of text.matchAll(/^([^\s#].*): *((?:\n .*)+)/gm)) {
    for (const key of keys.split(",")) entries.set(key.trim().replaceAll('"', ""), entry);
  }
  return (_, name, spec) => {
    const entry = entries.get(`${name}@${spec}`) ?? entries.get(`${name}@npm:${spec}`) ?? "";
    const field = (key: string): string | undefined => new RegExp(`^ {2}${key}:? "?([^"\\s]+)`, "m").exec(entry)?.[1];
    // The newer format has name@npm:version for any registry, with the tarball's URL only if that is unusual.
    const reference = field("resolution")?.replace(/^.[^@]*@/, "");
    const archive = new URLSearchParams(reference?.split("::")[1]).get("__archiveUrl") ?? undefined;
    return {
      version: field("version"),
      resolved: field("resolved") ?? (reference?.startsWith("npm:") ? archive : reference),
    };
  };
}
