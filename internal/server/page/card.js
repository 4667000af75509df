// One fact of the queue, and what can be said of it.

import { counted, el } from './dom.js';
import { entity, explanation, meter, quote, side, statusBadge, triple } from './fact.js';

export const verdicts = [
  { key: 'a', state: 'accepted', verb: 'Accept' },
  { key: 'r', state: 'rejected', verb: 'Reject' },
  { key: 's', state: 'skipped', verb: 'Skip' },
  { key: 'p', state: 'pending', verb: 'Back to pending' },
];

export const stateNames = { accepted: 'Accepted', rejected: 'Rejected', skipped: 'Skipped', pending: 'Put back', 'bulk-accepted': 'Accepted in bulk' };

export const stateBadge = (state, count) => el(`span.badge.${state}`, null, stateNames[state].toLowerCase(), count && `: ${count}`);

const shownQuotes = 2;

/** Every card has its buttons, current or not, so that choosing one moves nothing under the pointer. */
export function card(fact, decide) {
  const quotes = (fact.evidence ?? []).map(e => [quote(fact, e, true), explanation(e)]);
  const node = el('article.card', { 'data-id': fact.id },
    el('header', null, triple(fact, true), fact.review !== 'pending' && stateBadge(fact.review), statusBadge(fact), meter(fact.confidence)),
    fact.kb_values && el('p.rival', null, 'The KB has', fact.kb_values.map(v =>
      [entity({ ...v, type: side(fact, 'object').type }), v.deprecated && '(deprecated)'])),
    quotes.slice(0, shownQuotes),
    quotes.length > shownQuotes && el('details', null, el('summary', null, counted(quotes.length - shownQuotes, 'more sentence')), quotes.slice(shownQuotes)),
    el('footer', null, verdicts.filter(v => v.state !== 'pending' || fact.review !== 'pending').map(({ key, state, verb }) =>
      el(`button.${state}`, { type: 'button', onclick: () => decide(node, state) }, verb, el('kbd', null, key.toUpperCase())))));
  return Object.assign(node, { fact });
}

/** Reports whether enough of a card is on the screen for it to have been read. */
export function isInSight(node) {
  const { top, bottom, height } = node.getBoundingClientRect();
  const shown = Math.min(bottom, window.innerHeight) - Math.max(top, document.querySelector('.top').offsetHeight);
  return shown >= Math.min(0.7 * height, window.innerHeight / 2);
}
