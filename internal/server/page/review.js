// The view that decides facts. A decided card leaves at once, so that the next key goes to the next
// fact; the message comes only when the server has the decision on disk.

import { call } from './api.js';
import { isInSight, stateNames, verdicts } from './card.js';
import { $, counted, el, keepForm, latest, listProperties, put, recall, remember, showCount, toast } from './dom.js';
import { inWords } from './fact.js';
import { allSaved, onAnswer, send, sendUndo } from './outbox.js';
import { offerBulk, showPrecision } from './precision.js';
import * as queue from './queue.js';

const maxUndo = 100;

const form = $('#filters');
let undoable = recall('undoable') ?? []; // This tab's writes.
let refused = recall('refused') ?? []; // { write, why, now }

function filters() {
  const { review, order, ...filter } = Object.fromEntries(new FormData(form));
  return { filter, query: { ...filter, review, order } };
}

function reload(options) {
  refreshCounts();
  return queue.reload(filters().query, options);
}

function setFilters(values, options) {
  for (const [name, value] of Object.entries(values)) form.elements[name].value = value;
  form.dispatchEvent(new Event('change'));
  reload(options);
}

const refreshCounts = latest(async signal => {
  const [all, matching] = await Promise.all([{}, filters().filter].map(query => call('GET', 'v1/summary', { query, signal })));
  listProperties(form.elements.property, all.properties);
  $('#queue').dataset.size = all.facts;
  showCount($('#pending-count'), all.pending);
  queue.showTotal(allSaved() && !queue.isLoading() ? matching[queue.shownQuery().review?.replace('-', '_') || 'facts'] : undefined);
  showPrecision(matching, {
    choose: property => setFilters({ property: form.elements.property.value === property ? '' : property }),
    resume: () => setFilters({ order: 'random', review: matching.first_unseen }, { evenHeld: true }),
  });
});

function setUndoable(writes) {
  undoable = writes.slice(-maxUndo);
  remember('undoable', undoable);
  $('#undo').disabled = undoable.length === 0;
}

/** Sends a verdict with the state that the person saw, so that it cannot overwrite what they did not see. */
function record(fact, state) {
  setUndoable([...undoable, send({
    method: 'POST', path: 'v1/reviews', query: { reviewer: queue.shownQuery().reviewer },
    body: { reviews: [{ id: fact.id, review: state, was: fact.review }] },
    what: `${stateNames[state]}: ${inWords(fact)}`, fact, state,
  })]);
}

function decide(node, state) {
  if (!node || queue.isLoading() || state === 'pending' && node.fact.review === state) return;
  queue.select(node);
  record(node.fact, state);
  const kept = queue.show({ ...node.fact, review: state });
  queue.select(kept?.nextElementSibling ?? queue.current(), true);
}

function acceptAll(query) {
  setUndoable([...undoable, send({ method: 'POST', path: 'v1/reviews/accept-all', query, what: `Accepted ${counted(query.expect, 'fact')} in bulk` })]);
  reload();
}

function undo() {
  const last = undoable.at(-1);
  if (!last) return;
  setUndoable(undoable.slice(0, -1));
  sendUndo(last);
  // The next key is meant for the fact that came back. If the filters hide it, that key must find no card.
  const bringBack = () => {
    const node = queue.show(last.fact);
    queue.deselect();
    queue.select(node, true);
  };
  if (last.fact && !queue.isLoading()) bringBack();
  else reload({ then: last.fact && bringBack });
}

async function answered(write, answer) {
  refreshCounts();
  const failed = answer instanceof Error;
  for (const own of undoable) if (own.key === write.key) own.action = answer.action;
  setUndoable(undoable.filter(own => (failed ? own.key !== write.key : write.method !== 'DELETE' || !own.action || own.action !== write.action)));
  if (!failed) return toast(write.what);
  const refusal = { write, why: answer.message };
  setRefused([...refused, refusal]);
  if (!write.fact || answer.status !== 409) return;
  refusal.now = await call('GET', `v1/facts/${write.fact.id}`).catch(() => null);
  if (refusal.now) queue.update(refusal.now);
  setRefused(refused.filter(r => r.now?.review !== r.write.state || !r.now)); // Two who agree have nothing to settle.
}

/** Lists the writes that the server refused, until each is dealt with. */
function setRefused(refusals) {
  refused = refusals;
  remember('refused', refused);
  put($('#refused'), refused.map(refusal => {
    const { write, why, now } = refusal;
    const dismiss = () => setRefused(refused.filter(r => r !== refusal));
    const insist = () => { dismiss(); record(now, write.state); queue.update({ ...now, review: write.state }); };
    return el('li', null,
      el('p', null, el('b', null, 'Not saved. '), now ? `Someone else was first. ${stateNames[now.review]}: ${inWords(now)}` : `${write.what}. ${why}`),
      now && el('button.small.insist', { type: 'button', onclick: insist }, `${verdicts.find(v => v.state === write.state).verb} anyway`),
      el('button.small', { type: 'button', onclick: dismiss }, 'Dismiss'));
  }));
}

function openBulk() {
  const { filter } = filters();
  const scope = [
    filter.property ? `of “${form.elements.property.selectedOptions[0].text}”` : 'of every property',
    filter.status && `with the status ${filter.status}`,
    filter.text && `that match “${filter.text}”`,
  ];
  offerBulk(filter, scope.filter(Boolean).join(', '), acceptAll);
}

function decideByKey({ state }) {
  const node = queue.current();
  if (!node || isInSight(node)) return decide(node, state);
  queue.select(node, true);
  toast('This fact was out of sight. Press the key again to decide it.');
}

function pressed(event) {
  const busy = $('#review-view').hidden || $('dialog[open]') || event.ctrlKey || event.metaKey || event.altKey;
  if (busy) return;
  if (event.target.matches('input[type=search], select')) {
    if (event.key === 'Escape' || event.key === 'Enter') event.target.blur();
    return;
  }
  const key = event.key.toLowerCase();
  const verdict = verdicts.find(v => v.key === key);
  const node = queue.current();
  if (key === 'j' || key === 'k') queue.select(node ? node[key === 'j' ? 'nextElementSibling' : 'previousElementSibling'] : $('.card'), true);
  else if (event.repeat) return; // A held key must not decide facts that nobody has read.
  else if (verdict) decideByKey(verdict);
  else if (key === 'u') undo();
  else if (key === '/') form.elements.text.focus();
  else return;
  event.preventDefault();
}

export function start() {
  keepForm(form);
  queue.start(decide);
  onAnswer(answered);
  setUndoable(undoable);
  setRefused(refused);
  form.addEventListener('submit', event => event.preventDefault());
  form.addEventListener('input', () => reload());
  // After a menu is used with the mouse, the next letter is meant for the queue, not for the menu.
  let byPointer = false;
  form.addEventListener('pointerdown', () => { byPointer = true; });
  form.addEventListener('keydown', () => { byPointer = false; });
  form.addEventListener('change', ({ target }) => byPointer && target.blur());
  $('#undo').addEventListener('click', undo);
  $('#open-bulk').addEventListener('click', openBulk);
  document.addEventListener('keydown', pressed);
  refreshCounts();
}

export const enter = () => reload();
export const { leave } = queue;
