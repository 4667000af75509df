// The view of the API, made from the server's own OpenAPI document.

import { call } from './api.js';
import { $, el, latest, put } from './dom.js';

const sampleID = 'ID';
const shellQuoted = text => `'${text.replaceAll("'", "'\\''")}'`;

export const enter = latest(async signal => {
  const { paths, components: { schemas }, security } = await call('GET', 'openapi.json', { signal });
  const resolve = schema => schemas[schema.$ref?.split('/').at(-1)] ?? schema;

  function sample(reference) {
    const { examples, enum: choices, items, properties, required = [], minimum } = resolve(reference);
    if (items) return [sample(items)];
    if (properties) return Object.fromEntries(required.map(name => [name, sample(properties[name])]));
    return examples?.[0] ?? choices?.[0] ?? minimum ?? sampleID;
  }

  function command(method, path, { operationId, parameters = [] }, body) {
    const query = new URLSearchParams(parameters.filter(p => p.required && p.in === 'query').map(p => [p.name, sample(p.schema)]));
    const url = new URL(path.slice(1).replace(/\{(\w+)\}/, (_, name) => name.toUpperCase()) + (query.size > 0 ? `?${query}` : ''), document.baseURI);
    const data = operationId === 'add-facts' ? '@extracted.json' : body && shellQuoted(JSON.stringify(sample(body)));
    return ['curl -s', method !== 'get' && !body && `-X ${method.toUpperCase()}`, security && '-H "Authorization: Bearer $FACTMILL_TOKEN"',
      shellQuoted(url.href), data && `-d ${data}`].filter(Boolean).join(' ');
  }

  function field(name, schema, description, required) {
    const { type, enum: choices = schema.items?.enum, default: fallback } = resolve(schema);
    return [el('dt', null, el('code', null, name)), el('dd', null,
      el('span.muted', null, [required && 'required', choices?.join(' | ') ?? [type].flat()[0], fallback !== undefined && `default ${fallback}`].filter(Boolean).join(', ')),
      description && ` ${description}`)];
  }

  /** Lists the fields of an object, and those of the objects in its arrays. */
  function fields(reference, isBody, prefix = '') {
    const { properties = {}, required } = resolve(reference);
    return Object.entries(properties).map(([name, schema]) => [
      field(prefix + name, schema, schema.description, isBody && required?.includes(name)),
      !prefix && schema.items && fields(schema.items, isBody, `${name}[].`),
    ]);
  }

  const table = (title, rows) => rows?.length > 0 && [el('h3', null, title), el('dl', null, rows)];
  const operations = Object.entries(paths).flatMap(([path, methods]) => Object.entries(methods).map(([method, op]) => {
    const [body, reply] = [op.requestBody, op.responses[200]].map(part => part?.content?.['application/json']?.schema);
    return el('details.found.operation', { open: op.operationId === 'extract' },
      el('summary', null, el('code', null, el('b', null, method.toUpperCase()), ` ${path}`), el('span.muted', null, op.summary)),
      el('pre', null, el('code', null, command(method, path, op, body))),
      table('Parameters', op.parameters?.map(p => field(p.in === 'header' ? `${p.name} (header)` : p.name, p.schema, p.description, p.required))),
      table('Body', body && fields(body, true)),
      table('Reply', reply && fields(reply)));
  }));
  put($('#operations'), operations.toSorted((a, b) => b.open - a.open));
});
