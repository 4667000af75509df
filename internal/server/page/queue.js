// The list of cards: which facts it holds, and which one is current.

import { call } from './api.js';
import { card } from './card.js';
import { $, counted, el, empty, latest, number, put, randomID, recall, remember, toast } from './dom.js';
import { drained } from './outbox.js';

const refillBelow = 8;

const queue = $('#queue');
let list = { query: {}, total: 0, held: 0, next: '', listed: new Set() };
let decide;

// Each load of the page is a reviewer of its own, because a duplicated tab shares what it remembers.
const reviewer = randomID();
const release = name => call('DELETE', `v1/reviewers/${name}`, { keepalive: true }).catch(() => {}); // Else it runs out.
let released;

export const current = () => $('.card.current', queue);
export const isLoading = () => queue.ariaBusy === 'true';
export const shownQuery = () => list.query;
export const leave = () => { released = release(reviewer); };

const cardOf = id => $(`[data-id="${id}"]`, queue);

export function select(node, scroll) {
  if (!node?.fact || !node.isConnected) return;
  current()?.classList.remove('current');
  node.classList.add('current');
  if (scroll) node.scrollIntoView({ block: 'nearest' });
  if (!node.nextElementSibling || queue.childElementCount < refillBelow) loadMore();
}

const load = latest(async (signal, query, then) => {
  await drained();
  if (!query.reviewer) leave();
  await released;
  const page = await call('GET', 'v1/facts', { query, signal }).catch(error => {
    if (!signal.aborted) put(queue, empty('The facts could not be loaded', el('button', { type: 'button', onclick: () => load(query, then) }, 'Try again')));
    throw error;
  });
  signal.throwIfAborted();
  list = { query, total: page.total, listed: new Set() };
  put(queue);
  queue.ariaBusy = null;
  append(page);
  then?.();
}, 40);

/** Shows the facts that a query finds. Until they come, the old cards cannot be decided. */
export function reload({ reviewer: _, ...query }, { evenHeld, then } = {}) {
  queue.ariaBusy = 'true';
  return load(query.review === 'pending' && !evenHeld ? { ...query, reviewer } : query, then);
}

async function loadMore() {
  const asked = list;
  if (!asked.next || asked.loading || isLoading()) return;
  asked.loading = true;
  const page = await call('GET', 'v1/facts', { query: { ...asked.query, after: asked.next } }).catch(toast);
  asked.loading = false;
  if (page && asked === list) append(page);
}

function append({ facts, next, held = 0 }) {
  Object.assign(list, { next, held });
  const fresh = facts.filter(({ id }) => !list.listed.has(id));
  for (const { id } of fresh) list.listed.add(id);
  $('.empty', queue)?.remove();
  queue.append(...fresh.map(fact => card(fact, decide)));
  if (!current()) select(queue.firstElementChild);
  showTotal();
}

/** Shows a fact in a new state: on its card if that still passes the filter, or else by taking the card out. */
export function show(fact) {
  const old = cardOf(fact.id);
  const passes = !list.query.review || list.query.review === fact.review;
  if (!passes) {
    if (old && old === current()) select(old.nextElementSibling ?? old.previousElementSibling);
    old?.remove();
    showTotal(list.total - (old ? 1 : 0));
    return null;
  }
  const node = card(fact, decide);
  node.classList.toggle('current', Boolean(old) && old === current());
  $('.empty', queue)?.remove();
  if (old) old.replaceWith(node);
  else queue.insertBefore(node, current());
  list.listed.add(fact.id);
  showTotal(list.total + (old ? 0 : 1));
  return node;
}

/** Updates a card that is in the list. */
export const update = fact => cardOf(fact.id) && show(fact);

export function deselect() {
  current()?.classList.remove('current');
}

export function showTotal(total = list.total) {
  list.total = total;
  const held = Math.min(list.held, total);
  put($('#queue-total'), counted(total, 'fact'), list.query.review === 'pending' && ' to review',
    held > 0 && [`, ${number(held)} with other reviewers `, el('button.small', { type: 'button', onclick: () => reload(list.query, { evenHeld: true }) }, 'Show those too')]);
  $('#more').hidden = !list.next;
  if ($('.card', queue) || list.next || isLoading()) return;
  if (total > 0) put(queue, empty('No more for you just now', el('button', { type: 'button', onclick: () => reload(list.query) }, 'Look again')));
  else if (queue.dataset.size !== '0') put(queue, empty('Nothing here', 'No fact is left that matches these filters.'));
  else put(queue, empty('The queue is empty', 'Start the server with ', el('code', null, '--facts FILE'), ', or add facts from ', el('a', { href: '#try' }, 'Try it'), '.'));
}

export function start(onVerdict) {
  decide = onVerdict;
  for (const type of ['click', 'focusin']) queue.addEventListener(type, ({ target }) => select(target.closest('.card')));
  $('#more').addEventListener('click', loadMore);
  if (recall('reviewer')) released = release(recall('reviewer')); // The last load's own request may still be on its way.
  remember('reviewer', null);
  window.addEventListener('pagehide', () => { remember('reviewer', reviewer); leave(); });
}
