// Reads what a page says about itself outside its text: its title, description, language, links, translations and
// redirect. It looks only at the list of elements that the parser noted for this, and so does not walk the tree.

import type { HtmlFacts } from "../../core/document.ts";
import { checkHtmlTextLength } from "../formats/limits.ts";
import { collapseSpace, type Element } from "./element.ts";
import { isRoute, isWebUrl, type LinkResolver } from "./link-resolver.ts";
import type { StartTag } from "./start-tag.ts";

export interface PageFacts {
  title: string;
  description: string;
  links: Set<string>;
  /** The length of all the links together. Each is absolute, and so may be far longer than it is in the page. */
  linkChars: number;
  hasScripts: boolean;
  html: HtmlFacts;
}

const REFRESH_TARGET = /^\s*[\d.]+\s*[;,\s]\s*(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(\S.*))/i;
const SCRIPT_TYPE = /^$|module|(java|ecma)script/i;

const lowerCased = (tag: StartTag, name: string): string => tag.get(name)?.trim().toLowerCase() ?? "";
const primaryLanguage = (language: string): string => language.toLowerCase().split(/[-_]/)[0] ?? "";

export function readFacts(references: Element[], resolver: LinkResolver): PageFacts {
  const html: HtmlFacts = { isShell: false, hasPasswordField: false, translations: [] };
  const facts: PageFacts = { title: "", description: "", links: new Set(), linkChars: 0, hasScripts: false, html };
  for (const element of references) {
    const { tag } = element;
    switch (tag.type.name) {
      case "a":
      case "area":
        addLink(facts, tag.href, resolver);
        break;
      case "frame":
      case "iframe":
        addLink(facts, tag.get("src"), resolver);
        break;
      case "html":
        if (tag.get("lang")) html.language ??= tag.get("lang")?.trim();
        break;
      case "title":
        if (!isInside(element, "svg")) facts.title ||= collapseSpace(element.text).trim();
        break;
      case "script":
        facts.hasScripts ||= SCRIPT_TYPE.test(tag.get("type") ?? "");
        break;
      case "input":
        html.hasPasswordField ||= lowerCased(tag, "type") === "password";
        break;
      case "meta":
        readMeta(facts, element, resolver);
        break;
      case "link":
        readAlternate(facts, tag, resolver);
        break;
    }
  }
  return facts;
}

function isInside({ parent }: Element, name: string): boolean {
  return parent?.tag.type.name === name || parent?.parent?.tag.type.name === name;
}

function addLink(facts: PageFacts, href: string | undefined, resolver: LinkResolver): void {
  if (!href || (href[0] === "#" && !isRoute(href))) return;
  const url = resolver.resolvePage(href);
  if (!url || facts.links.has(url) || !isWebUrl(url)) return;
  facts.links.add(url);
  countLink(facts, url);
}

function countLink(facts: PageFacts, url: string): void {
  facts.linkChars += url.length;
  checkHtmlTextLength(facts.linkChars);
}

function readMeta(facts: PageFacts, element: Element, resolver: LinkResolver): void {
  const { tag } = element;
  const content = tag.get("content");
  if (!content) return;
  const name = lowerCased(tag, "name") || lowerCased(tag, "property");
  if (name === "description" || (name === "og:description" && !facts.description)) {
    facts.description = collapseSpace(content).trim();
  }
  // A refresh inside <noscript> leads to an apology for the missing scripts, not to the page's new address.
  if (lowerCased(tag, "http-equiv") !== "refresh" || isInside(element, "noscript")) return;
  const target = REFRESH_TARGET.exec(collapseSpace(content))?.slice(1).join("");
  const url = target && resolver.resolvePage(target);
  if (url) facts.html.refreshTo ??= url;
}

function readAlternate(facts: PageFacts, tag: StartTag, resolver: LinkResolver): void {
  const { html } = facts;
  if (!tag.href || !lowerCased(tag, "rel").includes("alternate")) return;
  const url = resolver.resolvePage(tag.href);
  if (!url) return;
  countLink(facts, url);
  if (lowerCased(tag, "type").startsWith("text/markdown")) html.markdownUrl ??= url;
  const language = lowerCased(tag, "hreflang");
  if (!language || language === "x-default" || resolver.isOwnPage(url)) return;
  if (primaryLanguage(language) !== primaryLanguage(html.language ?? "")) html.translations.push(url);
}
