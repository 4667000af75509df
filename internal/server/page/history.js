// The view of everyone's actions, each of which can be undone.

import { call } from './api.js';
import { stateBadge, stateNames } from './card.js';
import { $, counted, el, empty, latest, number, put } from './dom.js';
import { inWords, triple } from './fact.js';
import { drained, sendUndo } from './outbox.js';

const limit = 50;
const clock = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

const load = latest(async (signal, before) => {
  await drained();
  const { actions } = await call('GET', 'v1/reviews', { query: { before, limit }, signal });
  put($('#actions'), before && [...$('#actions').children], actions.map(row),
    !before && actions.length === 0 && empty('Nothing is decided yet', 'Every decision is listed here, and can be undone.'));
  $('#earlier').hidden = actions.length < limit;
  $('#earlier').onclick = () => load(actions.at(-1).action);
});

function row({ action, at, counts, first }) {
  const states = Object.keys(counts);
  const facts = Object.values(counts).reduce((a, b) => a + b);
  const what = `${states.map(s => stateNames[s]).join(', ')}: ${facts > 1 ? counted(facts, 'fact') : inWords(first)}`;
  function undo({ target }) {
    if (facts > 1 && !counts['bulk-accepted'] && !window.confirm(`Undo ${counted(facts, 'decision')}? They cannot be brought back.`)) return;
    sendUndo({ action, what });
    node.classList.add('undone'); // It stays, so that no other row moves under the pointer.
    Object.assign(target, { disabled: true, textContent: 'Undone' });
  }
  const node = el('li', null,
    el('time.muted', { datetime: at }, clock.format(new Date(at))),
    el('span.states', null, states.map(state => stateBadge(state, states.length > 1 && number(counts[state])))),
    facts > 1 ? el('span.triple', null, el('b', null, counted(facts, 'fact')), el('span.muted', null, `such as ${inWords(first)}`)) : triple(first),
    el('button.small', { type: 'button', onclick: undo }, 'Undo'));
  return node;
}

export function enter() {
  put($('#actions'));
  load();
}
