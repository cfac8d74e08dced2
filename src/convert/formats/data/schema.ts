import { unescape as percentDecode } from "node:querystring";
import { flattened } from "../../../core/text.ts";

export type Fields = Record<string, unknown>;

/** Real descriptions break their own specification, so no value's type is taken on trust. */
export const fieldsOf = (value: unknown): Fields => (value && typeof value === "object" ? (value as Fields) : {});
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const stringOf = (value: unknown): string => (typeof value === "object" ? "" : String(value ?? ""));

/** Levels of unnamed schemas that are spelled out. YAML aliases can make them endless. */
const MAX_SCHEMA_DEPTH = 12;
const FACTS = ["default", "minimum", "maximum", "minLength", "maxLength", "pattern", "example"];
const FLAGS = ["nullable", "readOnly", "writeOnly", "deprecated"];

/** Follows `$ref` within the file. One that leads elsewhere, nowhere or in a circle is given back as it is. */
export function resolved(api: Fields, value: unknown): Fields {
  let fields = fieldsOf(value);
  for (const seen = new Set<Fields>(); !seen.has(fields) && stringOf(fields.$ref).startsWith("#/"); ) {
    seen.add(fields);
    const keys = percentDecode(stringOf(fields.$ref)).split("/").slice(1);
    const step = (at: unknown, key: string): unknown => fieldsOf(at)[key.replaceAll("~1", "/").replaceAll("~0", "~")];
    fields = fieldsOf(keys.reduce(step, api) ?? fields);
  }
  return fields;
}

export function typeOf(value: unknown, depth = 0): string {
  const schema = fieldsOf(value);
  if (schema.$ref) return stringOf(schema.$ref).replace(/^.*\//, "");
  if (depth > MAX_SCHEMA_DEPTH) return "";
  if (schema.items) return `array of ${typeOf(schema.items, depth + 1) || "any"}`;
  const parts = listOf(schema.allOf ?? schema.oneOf ?? schema.anyOf).map((part) => typeOf(part, depth + 4));
  const types = parts.some(Boolean) ? parts : [schema.type ?? (schema.properties && "object")].flat().map(stringOf);
  const type = [...new Set(types)].filter(Boolean).join(schema.allOf ? " and " : " or ");
  return schema.format ? `${type} as ${stringOf(schema.format)}` : type;
}

/** Such as: - `limit` (query, integer, required): How many. Default: 20. */
export function fieldLine(name: string, schema: Fields, notes: string[], description = schema.description): string {
  const traits = [typeOf(schema), ...notes, ...FLAGS.filter((flag) => schema[flag] === true)].filter(Boolean);
  const choices = listOf(schema.enum ?? fieldsOf(schema.items).enum).map(stringOf);
  const facts = FACTS.filter((fact) => stringOf(schema[fact])).map((fact) => `${fact}: ${stringOf(schema[fact])}`);
  if (choices.length > 0) facts.unshift(`one of: ${choices.join(", ")}`);
  const about = flattened(`${stringOf(description)} ${facts.length > 0 ? `[${facts.join("; ")}]` : ""}`);
  return `- \`${name}\`${traits.length > 0 ? ` (${traits.join(", ")})` : ""}${about && `: ${about}`}`;
}

/** A schema's fields as a list. A named schema inside a field is only named, since it has a section of its own. */
export function fieldLines(api: Fields, value: unknown, depth = 0, seen = new Set<Fields>()): string[] {
  const schema = depth === 0 ? resolved(api, value) : fieldsOf(value);
  if (seen.has(schema) || depth > MAX_SCHEMA_DEPTH) return [];
  seen.add(schema);
  const required = new Set(listOf(schema.required));
  const parts = [schema.items, schema.additionalProperties, ...listOf(schema.allOf)];
  const choices = listOf(schema.oneOf ?? schema.anyOf).filter((choice) => !fieldsOf(choice).$ref);
  return [
    ...[...parts, ...choices].filter(Boolean).flatMap((part) => fieldLines(api, part, depth, seen)),
    ...Object.entries(fieldsOf(schema.properties)).flatMap(([name, field]) => [
      "  ".repeat(depth) + fieldLine(name, fieldsOf(field), required.has(name) ? ["required"] : []),
      ...fieldLines(api, field, depth + 1, seen),
    ]),
  ];
}
