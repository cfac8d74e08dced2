import type { Library } from "../core/collection.ts";
import type { SourceSpec } from "../core/crawl-config.ts";
import { createCollection, isLibrary, listLibraries } from "../store/collections.ts";
import type { Db } from "../store/tables.ts";

/** A new version's name is spelt as the library's other versions are. */
export async function spellingOf(tx: Db, name: string): Promise<string> {
  return (await listLibraries(tx, name))[0]?.name ?? name;
}

/** Makes a library version. Gives undefined if it is there already. */
export async function createLibrary(
  tx: Db,
  name: string,
  version: string,
  sources: SourceSpec[],
): Promise<Library | undefined> {
  const created = await createCollection(tx, { name: await spellingOf(tx, name), version, sources });
  return isLibrary(created) ? created : undefined;
}
