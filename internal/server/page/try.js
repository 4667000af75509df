// The view that shows the facts of a text as it is typed.

import { call } from './api.js';
import { $, counted, el, empty, latest, put, recall, remember, showCount, toast } from './dom.js';
import { explanation, marked, meter, quote, side, statusBadge, triple } from './fact.js';
import { drawGraph, maxEntities } from './graph.js';

const maxListed = 300;

const examples = {
  Biography: 'Marie Curie (7 November 1867 – 4 July 1934) was a Polish physicist. She was born in Warsaw and studied at the University of Paris. '
    + 'In 1895 she married Pierre Curie.',
  Company: 'Northwind Robotics is a manufacturer based in Leeds. The company was founded in 2014 by Priya Raman and Tom Okafor. '
    + 'It is a subsidiary of Halden Group.',
  Film: 'Spirited Away is a 2001 Japanese film directed by Hayao Miyazaki. It was produced by Studio Ghibli, and its music was composed by Joe Hisaishi.',
};

const schemaExample = {
  text: 'Halden Group bought Northwind Robotics in 2021. Its rival Ostrava Systems acquired Pellam Labs a year later.',
  schema: `relations:
  - id: acquired
    description: one company bought another
    subject: organisation
    object: organisation
    examples:
      - "[Norvane Group](subject) bought [Keltrix Ltd](object) in 2019."
      - "[Brightwell Foods](object) was acquired by [Tarn Holdings](subject)."
      - "[Corvid Bank](subject) completed its takeover of [Ashby Trust](object)."
`,
};

const input = $('#text');
const schemaPanel = $('#schema-panel');
const schemaInput = $('#schema');
const slider = $('#try-confidence');
let facts = [];
let linked = false;
let maxBody;

const extract = latest(async signal => {
  const text = input.value.toWellFormed();
  const schema = schemaPanel.open ? schemaInput.value.toWellFormed() : undefined;
  remember('try', { text, confidence: slider.value, schema: schemaInput.value, schemaOpen: schemaPanel.open });
  const began = performance.now();
  const query = { explain: true, min_confidence: slider.value };
  const reply = text.trim() ? await call('POST', 'v1/extract', { query, body: { text, schema }, signal }).catch(error => error) : { facts: [] };
  signal.throwIfAborted();
  if (reply instanceof Error) {
    show(text, []);
    const what = reply.message.startsWith('Schema: ') ? 'The relations could not be used' : 'This text could not be read';
    put($('#found'), empty(what, reply.message, ' ', el('button.small', { type: 'button', onclick: outdated }, 'Try again')));
    return;
  }
  $('#timing').textContent = text.trim() && `${counted(text.match(/\S+/g).length, 'word')} in ${Math.round(performance.now() - began)} ms`;
  show(text, reply.facts.sort((a, b) => b.confidence - a.confidence));
}, 120);

/** The facts on the screen no longer belong to the text, so they cannot be queued. */
function outdated() {
  facts = [];
  $('#try-view').ariaBusy = 'true';
  $('#send').disabled = true;
  $('#timing').textContent = '';
  extract();
}

function edited() {
  put($('#marked'), input.value, '\n'); // The old marks no longer fit.
  outdated();
}

function show(text, found) {
  facts = found;
  $('#try-view').ariaBusy = null;
  $('#send').disabled = false;
  const marksOf = markMentions(text);
  const graph = facts.length > 0 && drawGraph(facts);
  $('#graph-panel').hidden = !graph;
  $('#graph-note').textContent = graph.partial ? `the ${maxEntities} with the most confident facts` : '';
  put($('#graph'), graph.picture);
  showCount($('#found-count'), facts.length);
  $('#found-footer').hidden = facts.length === 0;
  put($('#found'),
    facts.slice(0, maxListed).map(fact => row(fact, [...marksOf(fact), graph.edgeOf.get(fact)].filter(Boolean))),
    facts.length > maxListed && empty(`And ${counted(facts.length - maxListed, 'more fact')}`, 'Add them to the review queue to see them all.'),
    facts.length === 0 && (text.trim()
      ? empty('No facts at this confidence', 'Lower the confidence, or try text that names people, places, works or organisations.')
      : empty('Facts appear here', 'Paste some text, or pick an example.')));
}

/** Marks every mention behind the text, and returns a function that finds a fact's marks. */
function markMentions(text) {
  const mentionsOf = fact => fact.evidence.flatMap(e => ['subject', 'object'].map(which => ({ span: e[`${which}_span`], type: side(fact, which).type })));
  const marks = new Map();
  const mentions = facts.flatMap(mentionsOf).map(({ span, type }) => ({
    span,
    make: words => marks.set(String(span), el(`mark.${type}`, null, words)).get(String(span)),
  }));
  put($('#marked'), marked(text, mentions), '\n');
  return fact => mentionsOf(fact).map(({ span }) => marks.get(String(span)));
}

function row(fact, related) {
  const light = on => () => related.forEach(node => node.classList.toggle('lit', on));
  return el('details.found', { onmouseenter: light(true), onmouseleave: light(false), onfocusin: light(true), onfocusout: light(false) },
    el('summary', null, triple(fact), linked && statusBadge(fact), meter(fact.confidence)),
    fact.evidence.map(e => [quote(fact, e, false), explanation(e)]));
}

/** Cuts facts into requests that the server takes. It joins the sentences of a fact again. */
function* batches(all) {
  const encoder = new TextEncoder();
  let batch = [];
  let size = 0;
  for (const piece of all.flatMap(fact => fact.evidence.map(e => ({ ...fact, evidence: [e] })))) {
    const bytes = encoder.encode(JSON.stringify(piece)).length + 1;
    if (size + bytes > maxBody / 2 && batch.length > 0) {
      yield batch;
      [batch, size] = [[], 0];
    }
    batch.push(piece);
    size += bytes;
  }
  yield batch;
}

async function send() {
  const sent = facts;
  let added = 0;
  let extended = 0;
  $('#send').disabled = true;
  try {
    for (const batch of batches(sent)) {
      const reply = await call('POST', 'v1/facts', { body: { facts: batch } });
      added += reply.added;
      extended += reply.extended;
    }
  } finally {
    if (sent === facts) $('#send').disabled = false;
  }
  if (added > 0) toast(`Added ${counted(added, 'fact')} to the queue`);
  else toast(extended > 0 ? 'Added new sentences to facts in the queue' : 'These facts are already in the queue');
  location.hash = 'review';
}

export function start(info) {
  linked = info.entities > 0;
  maxBody = info.max_body;
  const kept = recall('try');
  if (kept) [input.value, slider.value] = [kept.text, kept.confidence];
  schemaInput.value = kept?.schema ?? schemaExample.schema;
  schemaPanel.open = Boolean(kept?.schemaOpen);
  schemaPanel.addEventListener('toggle', outdated);
  schemaInput.addEventListener('input', outdated);
  $('#schema-example').addEventListener('click', () => {
    [input.value, schemaInput.value] = [schemaExample.text, schemaExample.schema];
    edited();
  });
  $('#examples').append(...Object.entries(examples).map(([name, text]) =>
    el('button.small', { type: 'button', onclick() { input.value = text; edited(); } }, name)));
  input.addEventListener('input', edited);
  slider.addEventListener('input', outdated);
  $('#send').addEventListener('click', () => send().catch(toast));
  show('', []);
}

export function enter() {
  input.focus();
  if (facts.length === 0) edited();
}
