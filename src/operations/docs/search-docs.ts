// The tool search_docs. It resolves the libraries' names, has search/ rank their passages, and packs the best into the
// size limit. It also adds the notes on which version answered, and on why nothing was found.
import * as z from "zod";
import { formatLabel } from "../../core/collection.ts";
import { DogearError } from "../../core/errors.ts";
import { argument, formatMessage, type Message, say, tool } from "../../core/message.ts";
import { buildResults, formatResults } from "../../search/answer/answer.ts";
import { CUT } from "../../search/answer/layout.ts";
import { listLibraries } from "../../store/collections.ts";
import { address, label, wholeNumber } from "../framework/fields.ts";
import { type Call, defineOperation } from "../framework/operation.ts";
import { commaList, oneLine } from "../framework/wording.ts";
import { bestVersion, findLibrary } from "./find-library.ts";
import type { FoundLibrary } from "./found-library.ts";
import { groupByName } from "./list-libraries.ts";
import { notesOn } from "./notes.ts";

/** For "*": one version of each stored library, which is the project's if it has one. Nothing is indexed for this. */
async function findEveryLibrary(call: Call, version: string | undefined): Promise<FoundLibrary[]> {
  const groups = groupByName(await listLibraries(call.app.db));
  if (groups.length === 0)
    throw new DogearError("not_found", say`No library is indexed yet. Give a package's name in place of *.`);
  const found: FoundLibrary[] = [];
  for (const versions of groups) {
    const mayBeInstalled = !version && versions.length > 1 && versions[0];
    const library = mayBeInstalled
      ? (await findLibrary(call, mayBeInstalled.name, undefined, { index: false })).library
      : bestVersion(versions, version);
    if (library?.pageCount) found.push({ library, companions: [], notes: [] });
  }
  return found;
}

async function findNamedLibraries(call: Call, names: string, version: string | undefined): Promise<FoundLibrary[]> {
  if (names === "*") return findEveryLibrary(call, version);
  const found = new Map<string, FoundLibrary>();
  for (const name of commaList(names)) {
    const one = await findLibrary(call, name, version);
    found.set(one.library.id, one);
  }
  return [...found.values()];
}

function describeNoMatch(query: string, where: string, path: string | undefined, found: FoundLibrary[]): Message {
  const opening = `No results found for "${oneLine(query, 100)}" in ${where}${path ? ` under ${path}` : ""}`;
  const outline = say`${tool("read_page")} gives the outline.`;
  if (found.some(({ library }) => library.indexedAt === null))
    return say`${opening}: its indexing has not finished. ${outline}`;
  const advice = path ? say`Try without ${argument("path")}, or with other words.` : "Try other words.";
  return say`${opening}: nothing there is relevant. ${advice} ${outline}`;
}

const MOST_WORDS_NAMED = 3;

function describeDoubt(missingWords: string[], where: string): Message {
  const words = missingWords.slice(0, MOST_WORDS_NAMED).map((word) => `"${oneLine(word, 40)}"`);
  return `Note: these are weak matches, and ${words.join(", ")} ${words.length > 1 ? "are" : "is"} not in ${where}.`;
}

const SEARCH_TEXT = z.string().trim();
/** The characters of JSON that surround the results and the notes. */
const FRAME_CHARS = 32;

export const searchDocs = defineOperation({
  name: "search_docs",
  title: "Search documentation",
  description:
    "Ask about any dependency of this project, at its installed version, with no indexing first. Gives the passages that answer. Unless the query is an exact symbol, " +
    'add two guesses in `also`: for "am I on the replica", ["pg_is_in_recovery", "hot standby recovery status"]. ' +
    "A wrong guess does little harm. For a whole page or section, use read_page.",
  effect: "reads",
  input: z.object({
    library: address
      .refine((names) => commaList(names).length > 0, "must name a library")
      .describe("An installed package, npm:name@version, pypi:name or an indexed library; several with commas, or *"),
    query: SEARCH_TEXT,
    also: z.array(SEARCH_TEXT).max(4).optional().describe("Other wordings, and the API names that the answer may use"),
    version: label.optional().describe("Such as 18.2.0 or 5.x. Default: the installed one, or the newest"),
    path: address.optional().describe("A glob for page paths"),
    limit: wholeNumber(1, 100).default(5).describe("Pages"),
    maxChars: wholeNumber(200, 60_000).default(8000),
  }),
  output: z.object({
    results: z.array(
      z.object({ url: z.string(), title: z.string(), content: z.string(), score: z.number(), library: z.string() }),
    ),
  }),
  async run({ library: names, query, also, version, path, limit }, call) {
    const found = await findNamedLibraries(call, names, version);
    const notes: Message[] = [];
    if (names !== "*") for (const one of found) notes.push(...(await notesOn(call.app.db, one)));

    const libraries = new Map(
      found.flatMap(({ library, companions }) => [library, ...companions]).map((each) => [each.id, each]),
    );
    const targets = [...libraries.values()].map((library) => ({
      collectionId: library.id,
      label: formatLabel(library),
    }));
    const search = await call.app.search();
    const { pages, corrections, missingWords } = await search.find({ targets, query, also, path, limit });

    const where = names === "*" ? "any library" : targets.map((target) => target.label).join(", ");
    for (const { typed, tried } of corrections)
      notes.push(`Note: "${typed}" is not in ${where}, so "${tried}" was tried.`);
    if (pages.length > 0 && missingWords.length > 0) notes.push(describeDoubt(missingWords, where));
    if (pages.length === 0) notes.push(describeNoMatch(query, where, path, found));
    else if (path) notes.push(`Note: only pages under ${path} were searched.`);
    const cutNote = say`${CUT} marks a cut. ${tool("read_page")} gives the rest, by URL and #anchor.`;
    // The notes count towards the size limit, so their room is set aside before the passages are chosen.
    const noteChars = JSON.stringify([...notes, cutNote].map((note) => formatMessage(note, call.wording))).length;
    return (room) => {
      const results = buildResults(pages, room - noteChars - FRAME_CHARS);
      return {
        data: { results },
        notes,
        rest: results.some(({ content }) => content.includes(CUT)) ? cutNote : undefined,
      };
    };
  },
  toPageText: ({ results }, { library: names }) => formatResults(results, names === "*" || commaList(names).length > 1),
});
