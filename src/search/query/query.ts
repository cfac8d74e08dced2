// Parses a query into the terms that ranking looks up. A query is plain text, with no operators of its own.
// For `set pool.maxIdle`, the terms are the words (set, pool, maxIdle), the name as a phrase (pool maxIdle), the parts
// of the camelCase word (max, idle), and each two neighbouring words. `pool.maxIdle` is also kept as typed, as a symbol.

import { DogearError } from "../../core/errors.ts";
import { isUnspaced, OPERATOR_WORD, operatorToken, spaceOutCharacters, splitCamelCase } from "../index/words.ts";
import { createStemmer } from "./stems.ts";
import { isStopWord } from "./stop-words.ts";

const LONGEST_QUERY = 4000;
/** More would cost time and add nothing. */
const MOST_WORDS = 96;
/** In words. Anything longer is a path or a URL rather than a name. */
const LONGEST_NAME = 8;
const MOST_PUNCTUATED = 4;
export const WORD = /[\p{L}\p{N}\p{M}]+/gu;
const MEMBER = /(?:^|\W)(\w+)(?:\.|::|#|->)(\w+)$/;
const ARTICLE = /^(?:a|an|the)$/i;
/** Punctuation, or a capital after the first letter. */
const LOOKS_LIKE_CODE = /[!-&(-/:-@[-`{-~]|.[A-Z]/;
/** Opens with punctuation that is part of the name, as in `--force`, `@{u}`, `%D` or `\timing`. */
const PUNCTUATED = /^[-@%$\\:.#&*!~^+]+[{([]?\w[\w-]*[})\]]?$/;

/** Something that a passage can hold: one token, or several in a row. */
export interface Term {
  /** A `name` is several words joined by punctuation, a `subword` part of a camelCase word, a `pair` two neighbours. */
  role: "word" | "name" | "subword" | "pair";
  tokens: string[];
}

/** A name whose definition the query may be asking for. */
export interface QuerySymbol {
  /** As typed, without arguments or a value: `Map.get`. */
  text: string;
  /** Its last part, `get`, and the tokens of that. */
  name: string;
  tokens: string[];
  /** The part before the last, `Map`, which a page may have only in its title. Empty if there is none. */
  owner: string;
  ownerTokens: string[];
}

export interface Query {
  text: string;
  /** Its words in order, without stop words. `subwords` are the tokens of the parts of a camelCase word. */
  words: { text: string; tokens: string[]; subwords: string[] }[];
  terms: Term[];
  /** Two neighbouring words of which one is a stop word, such as "passed by". */
  stopWordPairs: string[];
  /** The words that look like code, as typed. Tokens do not keep their punctuation or capitals. */
  literals: string[];
  /** The literals that open with punctuation. */
  punctuated: string[];
  symbols: QuerySymbol[];
  /** How many words it has, counting a name as one. */
  length: number;
}

/** `ignored` are further words, as typed, to be treated as stop words. */
export function parseQuery(raw: string, ignored?: ReadonlySet<string>): Query {
  const text = raw.normalize("NFC").trim();
  if (text.length > LONGEST_QUERY) {
    const advice = "Send the question, or the error's own line.";
    throw new DogearError(
      "too_large",
      `The query has ${text.length} characters; the limit is ${LONGEST_QUERY}. ${advice}`,
    );
  }
  const chunks = text.split(/\s+/).map(withoutQuotes).filter(Boolean).slice(0, MOST_WORDS);
  const words = chunks.flatMap(splitIntoWords).slice(0, MOST_WORDS);
  const names = chunks
    .filter((chunk) => !/\w['’]\w/.test(chunk))
    .map(splitIntoWords)
    .filter(({ length }) => length > 1 && length <= LONGEST_NAME);
  const stem = createStemmer([...words, ...words.map(splitCamelCase), ...names.flat()]);
  const isFiller = (word: string): boolean => isStopWord(word) || ignored?.has(word) === true;

  const typed = [...new Set(chunks.map((chunk) => chunk.replace(/(?<=.)\(\)$/, "")))];
  const literals = typed.filter((chunk) => LOOKS_LIKE_CODE.test(chunk));
  const punctuated = literals
    .map((literal) => literal.replace(/=.*/, ""))
    .filter((literal) => PUNCTUATED.test(literal));
  return {
    text,
    words: words
      .filter((word) => !isFiller(word))
      .map((word) => ({ text: word, tokens: stem(word), subwords: stem(splitCamelCase(word)) })),
    ...listTerms(words, names, stem, isFiller),
    literals,
    punctuated: punctuated.slice(0, MOST_PUNCTUATED),
    // A query of one word is taken for a name, even if it does not look like code.
    symbols: (typed.length === 1 ? typed : literals).flatMap(withValue).map((chunk) => parseSymbol(chunk, stem)),
    length: chunks.length,
  };
}

type Stemmer = (text: string) => string[];

function listTerms(
  words: string[],
  names: string[][],
  stem: Stemmer,
  isFiller: (word: string) => boolean,
): Pick<Query, "terms" | "stopWordPairs"> {
  // A query made only of stop words, such as "is", means those words.
  const isIgnored = words.every(isFiller) ? (): boolean => false : isFiller;
  const terms = new Map<string, Term>();
  const stopWordPairs = new Set<string>();
  function add(role: Term["role"], tokens: string[]): void {
    const key = tokens.join(" ");
    if (key && !terms.has(key)) terms.set(key, { role, tokens });
  }
  for (const word of words) if (!isIgnored(word)) add("word", stem(word));
  for (const name of names) add("name", name.flatMap(stem));
  for (const subwords of words.map((word) => stem(splitCamelCase(word))).filter(({ length }) => length > 1)) {
    for (const subword of subwords) if (!isStopWord(subword)) add("subword", [subword]);
    if (!subwords.some(isStopWord)) add("pair", subwords);
  }
  for (const [n, second] of words.slice(1).entries()) {
    const pair = [words[n] ?? "", second];
    // In a script without spaces each character is a word here, so two in a row count as much as a name.
    if (!pair.some(isIgnored)) add(pair.every(isUnspaced) ? "name" : "pair", pair.flatMap(stem));
    else if (!pair.every(isIgnored) && !pair.some((word) => ARTICLE.test(word))) stopWordPairs.add(pair.join(" "));
  }
  return { terms: [...terms.values()], stopWordPairs: [...stopWordPairs] };
}

/** In `on_delete=models.SET_NULL`, the value may be the name that is asked about. */
function withValue(chunk: string): string[] {
  const value = /(?<=\w=)[A-Za-z_][\w.]*$/.exec(chunk)?.[0];
  return value && LOOKS_LIKE_CODE.test(value) ? [chunk, value] : [chunk];
}

function parseSymbol(chunk: string, stem: Stemmer): QuerySymbol {
  // A decorator's @, and any arguments or value, are not part of the name.
  const text = chunk.replace(/^@(?=\w)|(?<=\w)[=(].*/g, "");
  const [, owner = "", name = text] = MEMBER.exec(text) ?? [];
  const tokenize = (part: string): string[] => splitIntoWords(part).flatMap(stem);
  return { text, name, tokens: tokenize(name), owner, ownerTokens: tokenize(owner) };
}

/** Takes off the quotes and the sentence's punctuation around a word. */
function withoutQuotes(chunk: string): string {
  const bare = chunk.replace(/^["'`“‘]{1,3}|["'`”’]{1,3}[,.;:?!]?$/g, "");
  return /[\p{L}\p{N}]/u.test(bare) ? bare.replace(/^\(|[,.;:?!]$/g, "") : bare;
}

function splitIntoWords(chunk: string): string[] {
  return OPERATOR_WORD.test(chunk) ? [operatorToken(chunk)] : (spaceOutCharacters(chunk).match(WORD) ?? []);
}
