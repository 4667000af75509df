// The parts of a fact, as both views show them.

import { el, percent } from './dom.js';

const types = ['person', 'organisation', 'place', 'date'];
const statuses = {
  new: 'The KB has both sides, and not this statement',
  known: 'The KB has this statement',
  conflict: 'The KB says otherwise',
  unlinked: 'A side is not in the KB',
};

export const knownType = type => (types.includes(type) ? type : 'other');

/** Returns the subject or the object of a fact. */
export function side(fact, which) {
  const id = fact[which];
  const label = fact[`${which}_label`] || id;
  const type = knownType(fact[`${which}_type`]);
  const node = id ?? fact[`${which}_node`];
  return { id, label, type, node, class: fact[`${which}_class`], key: node ?? fact[`${which}_key`] ?? label };
}

export const propertyName = fact => fact.property_label || fact.property;
export const inWords = fact => `${side(fact, 'subject').label} · ${propertyName(fact)} · ${side(fact, 'object').label}`;

const outward = (href, text) => el('a', { href, target: '_blank', rel: 'noreferrer' }, text);
const documentName = id => (/^[0-9a-f]{16}$/.test(id) ? `untitled text ${id.slice(0, 6)}` : id);
const isWebAddress = text => /^https?:\/\//i.test(text ?? '');

const pageOf = node => `#entities/${encodeURIComponent(node)}`;

/** Shows an entity's name, its class and, where that says more, its id. With `linking`, the name leads to its page. */
export function entity({ id, label, type, node, class: ownType }, prefix, linking) {
  const name = el(`b.${type}`, null, prefix, label);
  const shownID = /^Q\d+$/.test(id) ? outward(`https://www.wikidata.org/wiki/${id}`, id) : id;
  return el('span.entity', null, linking && node && type !== 'date' ? el('a', { href: pageOf(node) }, name) : name,
    ownType && el('small.muted', null, ownType), id && id !== label && type !== 'date' && type !== 'quantity' && el('small', null, shownID));
}

function qualified({ of, time, share, start = '', end = '', ended }) {
  const span = (start || end) && `${start}–${end}`;
  return [of, time, share && `${+(100 * share).toPrecision(6)}%`, span, ended && !end && 'ended'].filter(Boolean).join(', ');
}

export function triple(fact, linking) {
  return el('span.triple', null,
    entity(side(fact, 'subject'), null, linking),
    el('span.property', { title: fact.property }, propertyName(fact)),
    entity(side(fact, 'object'), fact.approximate && 'about ', linking),
    fact.qualifiers && el('small.muted', null, qualified(fact.qualifiers)),
    fact.inferred && el('span.badge.inferred', { title: 'Likely, but the text does not state it' }, 'inferred'));
}

export function meter(confidence) {
  const level = confidence >= 0.8 ? 'high' : confidence >= 0.5 ? 'middling' : 'low';
  return el(`span.meter.${level}`, { title: `Confidence ${confidence.toFixed(3)}` },
    el('span.track', null, el('span', { style: { width: `${100 * confidence}%` } })), percent(confidence));
}

export const statusBadge = ({ status }) => Object.hasOwn(statuses, status) && el(`span.badge.${status}`, { title: statuses[status] }, status);

/** Splits text into strings and marks. Each mention has a span in code points and a `make`; of two that overlap, the first is whole. */
export function marked(text, mentions, origin = 0) {
  const points = Array.from(text);
  const pieces = [];
  let at = 0;
  for (const { span, make } of mentions.toSorted((a, b) => a.span[0] - b.span[0] || a.span[1] - b.span[1])) {
    const start = Math.max(span[0] - origin, at);
    const end = Math.min(span[1] - origin, points.length);
    if (start >= end) continue;
    pieces.push(points.slice(at, start).join(''), make(points.slice(start, end).join('')));
    at = end;
  }
  return [...pieces, points.slice(at).join('')];
}

/** Shows one sentence of evidence with both mentions marked. */
export function quote(fact, evidence, withSource) {
  const [start, end] = evidence.sentence_span;
  const mentions = ['subject', 'object'].map(which => ({
    span: evidence[`${which}_span`],
    make: text => el(`mark.${side(fact, which).type}`, { title: which }, text),
  }));
  const [from, to] = evidence.subject_span;
  const name = evidence.title || documentName(evidence.document);
  const context = evidence.context ?? [];
  const notes = [
    withSource && (isWebAddress(evidence.url) ? outward(evidence.url, name || evidence.url) : name),
    evidence.page && `page ${evidence.page}`,
    evidence.retrieved && `read on ${evidence.retrieved}`,
    evidence.source && ['cites ', isWebAddress(evidence.source) ? outward(evidence.source, evidence.source.split('/')[2]) : evidence.source],
    (to <= start || from >= end) && context.length === 0 && 'the subject is named in another sentence',
  ].filter(Boolean);
  return el('figure.quote', null,
    [...context, evidence].toSorted((a, b) => a.sentence_span[0] - b.sentence_span[0]).map(passage =>
      el(passage === evidence ? 'blockquote' : 'blockquote.muted', null, marked(passage.sentence, mentions, passage.sentence_span[0]))),
    notes.length > 0 && el('figcaption', null, notes.map(note => el('span', null, note))));
}

/** Shows the dependency path and the reasons, where the evidence has them. */
export function explanation({ path, reasons = [] }) {
  const strongest = Math.max(...reasons.map(r => Math.abs(r.weight)));
  return (path || reasons.length > 0) && el('dl.why', null,
    path && [el('dt', null, 'Path'), el('dd', null, el('code', null, path))],
    reasons.length > 0 && [el('dt', null, 'Reasons'), el('dd.reasons', null, reasons.map(({ feature, weight }) => [
      el('code', null, feature),
      el('span.track', null, el('span', { style: { width: `${100 * Math.abs(weight) / strongest}%` } })),
      el('span', { title: 'How strongly it bears on the fact' }, weight.toFixed(1)),
    ]))]);
}
