import type { Document } from "../../../core/document.ts";
import { flattened } from "../../../core/text.ts";
import { writeMarkdown } from "../markdown/markdown.ts";
import { DocumentWriter, fenced } from "../writer.ts";
import { type Fields, fieldLine, fieldLines, fieldsOf, listOf, resolved, stringOf, typeOf } from "./schema.ts";

const METHODS = new Set(["get", "put", "post", "delete", "options", "head", "patch", "trace", "query"]);
const MAX_EXAMPLE_LENGTH = 2000;

export function isOpenApi(value: unknown): value is Fields {
  const api = fieldsOf(value);
  return /^[23]/.test(stringOf(api.openapi ?? api.swagger)) && !!(api.paths ?? api.webhooks ?? api.components);
}

const titled = (title: string, lines: string[]): string => (lines.length > 0 ? `${title}\n${lines.join("\n")}` : "");

/** Version 3 has a schema for each media type; version 2 has one. */
function payloadOf(holder: Fields): Fields {
  const content = fieldsOf(holder.content);
  return fieldsOf(content["application/json"] ?? Object.values(content)[0] ?? holder);
}

function parameterLines(api: Fields, path: Fields, operation: Fields): string[] {
  const all = [...listOf(path.parameters), ...listOf(operation.parameters)].map((one) => resolved(api, one));
  // An operation's own parameter replaces the path's.
  const distinct = new Map(all.map((one) => [`${stringOf(one.in)} ${stringOf(one.name ?? one.$ref)}`, one]));
  return [...distinct.values()].flatMap((parameter) => {
    const schema = fieldsOf(payloadOf(parameter).schema ?? parameter);
    const notes = [parameter.in ? `in ${stringOf(parameter.in)}` : "", parameter.required === true ? "required" : ""];
    const line = fieldLine(stringOf(parameter.name ?? parameter.$ref), schema, notes, parameter.description);
    return [line, ...fieldLines(api, schema).map((field) => `  ${field}`)];
  });
}

function writeRequestBody(writer: DocumentWriter, api: Fields, body: Fields): void {
  const { schema, example, examples } = payloadOf(body);
  const traits = [...Object.keys(fieldsOf(body.content)), typeOf(schema), body.required ? "required" : ""];
  const lead = `Request body (${traits.filter(Boolean).join(", ")}): ${flattened(stringOf(body.description))}`;
  writer.block([lead.trimEnd(), ...fieldLines(api, schema)].join("\n"));
  const shown = example ?? resolved(api, Object.values(fieldsOf(examples))[0]).value;
  const json = typeof shown === "string" ? shown : (JSON.stringify(shown) ?? "");
  if (json.length <= MAX_EXAMPLE_LENGTH) writer.block(fenced(json, "json"));
}

function responseLines(api: Fields, operation: Fields): string[] {
  return Object.entries(fieldsOf(operation.responses)).flatMap(([status, value]) => {
    const response = resolved(api, value);
    const schema = fieldsOf(payloadOf(response).schema);
    // Most operations share their errors, whose schemas have their own sections.
    const fields = schema.$ref && !status.startsWith("2") ? [] : fieldLines(api, schema);
    return [fieldLine(status, schema, [], response.description), ...fields.map((field) => `  ${field}`)];
  });
}

function writeOperations(writer: DocumentWriter, api: Fields, route: string, path: Fields, url: string): void {
  for (const [method, value] of Object.entries(path).filter(([key]) => METHODS.has(key))) {
    const operation = fieldsOf(value);
    const [id, summary] = [stringOf(operation.operationId), stringOf(operation.summary ?? path.summary)];
    const name = `${method.toUpperCase()} ${route}`;
    writer.heading(2, summary ? `${name}: ${summary}` : name, [id, writer.slug(name.replace(/\W+/g, " ").trim())]);
    const tags = listOf(operation.tags).map(stringOf).join(", ");
    const facts = [id && `Operation \`${id}\`.`, tags && `Tags: ${tags}.`, operation.deprecated ? "Deprecated." : ""];
    writer.block(facts.filter(Boolean).join(" "));
    writeDescription(writer, operation.description ?? path.description, url, 2);
    writer.block(titled("Parameters:", parameterLines(api, path, operation)));
    if (operation.requestBody) writeRequestBody(writer, api, resolved(api, operation.requestBody));
    writer.block(titled("Responses:", responseLines(api, operation)));
  }
}

function writeDescription(writer: DocumentWriter, description: unknown, url: string, level: number): void {
  const part = new DocumentWriter();
  writeMarkdown(part, stringOf(description), { url });
  writer.append(part.finish(), level);
}

function writeOverview(writer: DocumentWriter, api: Fields, url: string): void {
  const info = fieldsOf(api.info);
  const servers = listOf(api.servers).map((server) => stringOf(fieldsOf(server).url));
  if (api.host) servers.push(stringOf(api.host) + stringOf(api.basePath));
  writer.heading(1, stringOf(info.title) || "API");
  writer.block(info.version ? `Version ${stringOf(info.version)}` : "");
  writer.block(servers.length > 0 ? `Servers: ${servers.join(", ")}` : "");
  writeDescription(writer, info.description, url, 1);
  const schemes = Object.entries(fieldsOf(fieldsOf(api.components).securitySchemes ?? api.securityDefinitions));
  if (schemes.length > 0) writer.heading(2, "Authentication");
  for (const [name, value] of schemes) {
    const scheme = resolved(api, value);
    writer.block(fieldLine(name, scheme, [scheme.scheme, scheme.in, scheme.name].map(stringOf)));
  }
  for (const tag of listOf(api.tags).map(fieldsOf)) {
    if (tag.description) writer.heading(2, stringOf(tag.name));
    writeDescription(writer, tag.description, url, 2);
  }
}

export function openApiDocument(api: Fields, url: string): Document {
  const writer = new DocumentWriter();
  writeOverview(writer, api, url);
  for (const [route, path] of Object.entries({ ...fieldsOf(api.paths), ...fieldsOf(api.webhooks) })) {
    writeOperations(writer, api, route, resolved(api, path), url);
  }
  const schemas = Object.entries(fieldsOf(fieldsOf(api.components).schemas ?? api.definitions));
  if (schemas.length > 0) writer.heading(2, "Schemas");
  for (const [name, schema] of schemas) {
    writer.heading(3, name, [name], "entry");
    writer.block([fieldLine(name, fieldsOf(schema), []).slice(2), ...fieldLines(api, schema)].join("\n"));
  }
  return writer.finish(undefined, stringOf(fieldsOf(api.info).summary));
}
