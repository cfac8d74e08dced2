// Some generators write sites in which no link leads to the pages, or the HTML holds none of the text, because a script
// draws them from other files. Reading those files is much faster than a browser, and finds more.
// To support another such generator, write a `Generator` and add it to the table below.
import type { Validators } from "../../source.ts";
import type { Content, FetchOutcome } from "../fetch/fetch-outcome.ts";
import type { Generator, GeneratorTools } from "./generator.ts";

interface Entry {
  /** A quick test of a page's HTML. The generator's code is loaded only if it passes, and then looks more closely. */
  mark: RegExp;
  /** It puts other text in the page's place, which is not wanted when the settings select from the HTML. */
  replacesText: boolean;
  load(tools: GeneratorTools): Promise<Generator>;
}

const GENERATORS: Entry[] = [
  {
    mark: /content="Doxygen|="docfx:|menudata\.js|navtreedata\.js/,
    replacesText: false,
    load: async (tools) => (await import("./menu-files.ts")).createMenuReader(tools),
  },
  {
    mark: /docsify/,
    replacesText: true,
    load: async (tools) => new (await import("./docsify.ts")).Docsify(tools),
  },
  {
    mark: /storybook|sb-manager/i,
    replacesText: true,
    load: async (tools) => new (await import("./storybook.ts")).Storybook(tools),
  },
  {
    mark: /swagger-?ui|(?<![a-z])redoc|<rapi-doc|<elements-api|@scalar\/|id="api-reference"/i,
    replacesText: true,
    load: async (tools) => (await import("./api-viewers.ts")).createApiViewerReader(tools),
  },
];

export class Generators {
  readonly #loading = new Map<Entry, Promise<Generator>>();
  readonly #inUse = new Set<Generator>();

  constructor(
    private readonly tools: GeneratorTools,
    private readonly mayReplaceText: boolean,
  ) {}

  get advice(): string[] {
    return [...this.#inUse].flatMap(({ advice }) => advice ?? []);
  }

  /** Gives an HTML page the links or the text that its generator keeps elsewhere. Any other page stays as it is. */
  async complete(url: string, page: Content): Promise<FetchOutcome> {
    const { source } = page;
    if (!source || !page.document.html) return page;
    for (const entry of GENERATORS) {
      if ((entry.replacesText && !this.mayReplaceText) || !entry.mark.test(source)) continue;
      const loading = this.#loading.get(entry) ?? entry.load(this.tools);
      this.#loading.set(entry, loading);
      const [generator, { readMarkup }] = await Promise.all([loading, import("./markup.ts")]);
      const completed = await generator.complete(url, page, readMarkup(source, url));
      if (!completed) continue;
      this.#inUse.add(generator);
      return completed;
    }
    return page;
  }

  loadOwnPage(url: string, known: Validators | undefined): Promise<FetchOutcome> | undefined {
    for (const generator of this.#inUse) {
      const loading = generator.loadOwnPage?.(url, known);
      if (loading) return loading;
    }
    return undefined;
  }
}
