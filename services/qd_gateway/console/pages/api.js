// The gateway's OpenAPI document, as a page.
import { get } from "../core/api.js";
import { groupBy, h, save } from "../core/dom.js";
import { badge, card, fold, heading, table } from "../core/widgets.js";
import { say } from "../core/language.js";

export async function apiPage() {
  const spec = await get("openapi.json");
  const { schemas } = spec.components;
  const routes = Object.entries(spec.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, route]) => ({ ...route, path, method })),
  );
  const onclick = () => save(new Blob([JSON.stringify(spec, null, 2)]), "openapi.json");
  const record = ([name, schema]) =>
    fold(h("code", name), schema.description && h("p", schema.description), fieldTable(fieldsOf(schema)));
  return h(
    "div.page",
    heading(
      "API",
      say("console.token_header", { header: "Authorization: Bearer TOKEN" }),
      h("button", { onclick }, "openapi.json"),
    ),
    groupBy(routes, (route) => route.tags).map((group) =>
      card(
        group[0].tags[0],
        group.map((route) => routeFold(route, schemas)),
      ),
    ),
    card(say("console.records"), Object.entries(schemas).map(record)),
  );
}

function routeFold({ method, path, description, parameters = [], requestBody, responses }, schemas) {
  const [mediaType, body] = Object.entries(requestBody?.content ?? {})[0] ?? [];
  const bodyFields = body ? fieldsOf(schemas[typeOf(body.schema)] ?? {}, mediaType) : [];
  const replies = Object.entries(Object.values(responses)[0].content ?? {});
  return fold(
    [
      badge(method === "get" ? "quiet" : "busy", method.toUpperCase()),
      " ",
      h("code", path),
      h("span.muted", ` ${description}`),
    ],
    fieldTable([...parameters, ...bodyFields]),
    h("p", "→ ", h("code", replies.map(([type, { schema }]) => typeOf(schema) || type).join(", "))),
  );
}

const fieldsOf = ({ properties = {}, required = [] }, where) =>
  Object.entries(properties).map(([name, schema]) => ({
    name,
    schema,
    in: where,
    required: required.includes(name),
  }));

const fieldTable = (fields) =>
  fields.length > 0 &&
  table(fields, [
    [
      say("console.field"),
      ({ name, required }) => [h("code", name), " ", required && badge("warn", say("console.required"))],
    ],
    [say("console.type"), ({ schema }) => typeOf(schema)],
    ["", (field) => field.in],
  ]);

function typeOf(schema = {}) {
  if (schema.$ref) return schema.$ref.split("/").pop();
  if (schema.anyOf)
    return schema.anyOf
      .filter(({ type }) => type !== "null")
      .map(typeOf)
      .join(" | ");
  if (schema.items) return `[${typeOf(schema.items)}]`;
  return (
    schema.enum?.join(" | ") ??
    schema.const ??
    (schema.contentMediaType && "file") ??
    schema.format ??
    schema.type ??
    ""
  );
}
