// The view that downloads facts.

import { call, request } from './api.js';
import { $, counted, el, keepForm, latest, listProperties, number, put, toast } from './dom.js';
import { drained } from './outbox.js';

const descriptions = {
  tsv: ['TSV', 'Triples that load back as a KB, to feed the next run.'],
  csv: ['CSV', 'One row a fact with its best sentence, for a spreadsheet.'],
  quickstatements: ['QuickStatements', 'Edits for Wikidata, with references. Only facts with Wikidata ids and safe dates.'],
  ntriples: ['N-Triples', 'Plain RDF, for a triple store.'],
  nquads: ['N-Quads', 'RDF with each fact’s confidence and evidence.'],
  neo4j: ['Neo4j', 'Node and edge tables for neo4j-admin import.'],
  parquet: ['Parquet', 'Whole records, for DuckDB, Spark or pandas.'],
  jsonl: ['JSON Lines', 'Whole records, as factmill writes them.'],
};

const form = $('#export-form');
let formats = [];

const refresh = latest(async signal => {
  await drained();
  const { property } = form.elements;
  const queries = [{}, { property: property.value }, { property: property.value, min_confidence: form.elements.min_unreviewed_confidence.value }];
  const [all, chosen, confident] = await Promise.all(queries.map(query => call('GET', 'v1/summary', { query, signal })));
  listProperties(property, all.properties);
  const accepted = chosen.accepted + chosen.bulk_accepted;
  $('#accepted-count').textContent = number(accepted);
  $('#unrejected-count').textContent = number(accepted + confident.pending + confident.skipped);
}, 40);

export function enter() {
  const { format, unreviewed, base_iri: base } = form.elements;
  $('#unreviewed-cut').hidden = !unreviewed.value; // A person's word needs no cut.
  $('#base-iri').hidden = base.disabled = !['ntriples', 'nquads'].includes(format.value);
  put($('#export-report'));
  refresh();
}

async function download() {
  await drained();
  const query = Object.fromEntries(new FormData(form));
  const response = await request('GET', 'v1/export', { query });
  const report = JSON.parse(response.headers.get('Factmill-Report'));
  if (report.written > 0) {
    const href = URL.createObjectURL(await response.blob());
    el('a', { href, download: `facts${formats.find(f => f.name === query.format).extension}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }
  put($('#export-report'),
    el('strong', null, report.written > 0 ? `Wrote ${counted(report.written, 'fact')}` : 'No facts to write'),
    el('ul', null,
      report.unreferenced > 0 && el('li', null, `${number(report.unreferenced)} with no reference, for want of a URL`),
      report.left_out.map(({ facts, reason }) => el('li', null, `Left out ${number(facts)} ${reason}`))));
}

export function start(info) {
  ({ formats } = info);
  put($('#formats'), Object.entries(descriptions).map(([name, [title, about]], i) => el('label.format', null,
    el('input', { type: 'radio', name: 'format', value: name, checked: i === 0 }),
    el('span', null, el('b', null, title), el('small', null, about)))));
  keepForm(form);
  form.addEventListener('input', enter);
  form.addEventListener('submit', async event => {
    event.preventDefault();
    $('#download').disabled = true;
    await download().catch(toast);
    $('#download').disabled = false;
  });
}
