// Calling the server, and asking for its token when it wants one.

import { $, clearError } from './dom.js';

/** Sends a request and returns the response, or throws an Error that a person can read, with any `status`.
 * `key` makes a write safe to repeat, and `patience` is how many milliseconds to wait. */
export async function request(method, path, { query = {}, body, signal, key, patience, keepalive } = {}) {
  const parameters = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    for (const each of [value].flat()) if (each) parameters.append(name, each);
  }
  for (;;) {
    const token = sessionStorage.getItem('token');
    const headers = { ...token && { Authorization: `Bearer ${token}` }, ...key && { 'Idempotency-Key': key } };
    const options = { method, headers, keepalive, signal: patience ? AbortSignal.timeout(patience) : signal, body: body && JSON.stringify(body) };
    const response = await fetch(`${path}?${parameters}`, options).catch(noAnswer);
    if (response.ok) {
      clearError(`${method} ${path}`);
      return response;
    }
    if (response.status !== 401) throw Object.assign(await problem(response), { status: response.status, source: `${method} ${path}` });
    await askForToken(Boolean(token));
  }
}

export const call = async (...args) => (await request(...args)).json().catch(noAnswer);

function noAnswer() {
  throw new Error('The server does not answer. Is factmill serve still running?');
}

async function problem(response) {
  const { detail, errors } = await response.json().catch(() => ({}));
  const message = errors?.length ? `${errors[0].location}: ${errors[0].message}` : detail ?? `error ${response.status}`;
  return new Error(message[0].toUpperCase() + message.slice(1));
}

let asking;

function askForToken(wasWrong) {
  const dialog = $('#sign-in');
  $('#wrong-token').hidden = !wasWrong;
  return asking ??= new Promise(resolve => {
    dialog.onclose = () => { asking = null; resolve(); };
    dialog.onsubmit = event => {
      event.preventDefault();
      sessionStorage.setItem('token', event.target.elements.token.value.trim().replace(/[^ -~]/g, '?')); // A header holds only ASCII.
      event.target.reset();
      dialog.close();
    };
    dialog.showModal();
  });
}
