// The view of the queue's entities: a list to search, and a page for each.

import { call } from './api.js';
import { stateBadge } from './card.js';
import { $, counted, el, empty, latest, number, put, showCount } from './dom.js';
import { entity, knownType, meter, quote, triple } from './fact.js';
import { drained } from './outbox.js';

const mostFacts = 10000;

const list = nodes => el('ol.entities', null, nodes.map(n =>
  el('li', null, entity({ ...n, type: knownType(n.type) }, null, true), el('span.muted', null, counted(n.total, 'fact')))));

const search = latest(async signal => {
  const { nodes } = await call('GET', 'v1/nodes', { query: { text: $('#entity-search').value }, signal });
  put($('#entity-list'), nodes.length > 0 ? list(nodes) : empty('No entity is found', 'The entities are those of the facts in the review queue.'));
}, 100);

/** The sentences are made when the row opens, as an entity may have thousands. */
function row(fact) {
  const evidence = el('div.stack');
  return el('details.found', { ontoggle: () => put(evidence, (fact.evidence ?? []).map(e => quote(fact, e, true))) },
    el('summary', null, fact.when && el('time', null, fact.when), triple(fact, true),
      fact.review !== 'pending' && stateBadge(fact.review), meter(fact.confidence)),
    evidence);
}

function panel(title, count, ...content) {
  const badge = el('span.count');
  showCount(badge, count);
  return count > 0 && el('section.panel', null, el('header', null, el('h2', null, `${title} `, badge)), content);
}

const show = latest(async (signal, encoded, limit) => {
  await drained();
  const page = await call('GET', `v1/nodes/${encoded}`, { query: { limit }, signal });
  const dated = page.facts.filter(f => f.when);
  const undated = page.facts.filter(f => !f.when);
  const others = page.names.filter(name => name !== page.label);
  const partial = page.facts.length < page.total;
  put($('#entity'),
    el('section.panel', null,
      el('h1', null, entity({ ...page, type: knownType(page.type) })),
      el('p.muted', null, [knownType(page.type), counted(page.total, 'fact'), partial && `the surest ${number(page.facts.length)} are shown`].filter(Boolean).join(' · ')),
      others.length > 0 && el('p.names', null, 'Also written ', others.join(' · '))),
    el('div.split.wide-left', null,
      el('div.stack', null,
        panel('In order of time', dated.length, dated.map(row)),
        panel('With no date', undated.length, undated.map(row)),
        partial && !limit && el('button', { type: 'button', onclick: () => show(encoded, mostFacts) }, 'Show more')),
      panel('Neighbours', page.neighbours.length, list(page.neighbours))));
});

export function start() {
  $('#entity-search').addEventListener('input', () => search());
}

export function enter(encoded) {
  $('#entity-finder').hidden = Boolean(encoded);
  $('#entity').hidden = !encoded;
  put($('#entity'));
  if (encoded) show(encoded);
  else search();
}
