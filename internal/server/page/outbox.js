// Writes reach the server in the order that they were made, and are sent again until it answers.
// They outlive a reload, and the page shows them until they are on disk.

import { call } from './api.js';
import { $, counted, el, put, randomID, recall, remember } from './dom.js';

const patience = 15000;
const maxPause = 4000;

const writes = recall('outbox') ?? [];
const listeners = [];
let sending = null;

export const allSaved = () => writes.length === 0;

/** Resolves when every write has been answered. */
export async function drained() {
  while (sending) await sending;
}

/** Calls `listener` with each write, and with its reply or the Error that refused it. */
export const onAnswer = listener => listeners.push(listener);

/** Queues a write: { method, path, query, body }, `what` in words, and anything that listeners need. */
export function send(write) {
  writes.push(Object.assign(write, { key: randomID() }));
  resume();
  return write;
}

/** Queues the undoing of a write, whose action may not be known yet. */
export const sendUndo = ({ key, action, what }, more) => send({ method: 'DELETE', undoes: key, action, what: `Undo of “${what}”`, ...more });

export function resume() {
  changed();
  if (!allSaved()) sending ??= drain().finally(() => { sending = null; });
}

async function drain() {
  while (!allSaved()) {
    const write = writes[0];
    const answer = await deliver(write);
    for (const later of writes) if (later.undoes === write.key) later.action = answer.action;
    writes.shift();
    changed();
    for (const listener of listeners) listener(write, answer);
  }
}

async function deliver({ method, path, query, body, key, action }) {
  const undoing = method === 'DELETE';
  if (undoing && !action) return {}; // What it undoes was refused.
  for (let pause = 250; ; pause = Math.min(2 * pause, maxPause)) {
    try {
      return await call(method, undoing ? `v1/reviews/${action}` : path, { query, body, key, patience });
    } catch (error) {
      if (undoing && error.status === 404) return {}; // An earlier try got through.
      if (error.status < 500 && ![408, 429].includes(error.status)) return error;
      $('#unsaved-why').textContent = `${error.message} Trying again…`;
      await new Promise(resolve => setTimeout(resolve, pause));
    }
  }
}

function changed() {
  remember('outbox', writes);
  $('#unsaved').hidden = allSaved();
  $('#unsaved summary').textContent = `${counted(writes.length, 'change')} not saved yet`;
  put($('#unsaved ol'), writes.map(({ what }) => el('li', null, what)));
  if (allSaved()) $('#unsaved-why').textContent = 'Waiting for the server…';
}

window.addEventListener('beforeunload', event => allSaved() || event.preventDefault());
