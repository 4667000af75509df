// Building the page. Text only ever enters it as text nodes and attribute values.

export const $ = (selector, within = document) => within.querySelector(selector);

/** Makes an element. `spec` is "tag.class.class"; children that are false or null are left out. */
export function el(spec, attributes, ...children) {
  const [tag, ...classes] = spec.split('.');
  return fill(document.createElement(tag), classes, attributes, children);
}

export function svg(spec, attributes, ...children) {
  const [tag, ...classes] = spec.split('.');
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), classes, attributes, children);
}

function fill(node, classes, attributes, children) {
  node.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith('on')) node.addEventListener(name.slice(2), value);
    else if (name === 'style') Object.assign(node.style, value);
    else if (value) node.setAttribute(name, value);
  }
  return put(node, children);
}

/** Replaces the children of a node. */
export function put(node, ...children) {
  const fragment = new DocumentFragment();
  for (const child of children.flat(Infinity)) if (child) fragment.append(child);
  node.replaceChildren(fragment);
  return node;
}

export const number = n => n.toLocaleString('en');
export const counted = (n, noun, plural = `${noun}s`) => `${number(n)} ${n === 1 ? noun : plural}`;

/** Never rounds to a certainty that is not there. */
export const percent = x => `${x < 1 - 1e-9 ? Math.min(Math.round(100 * x), 99) : 100}%`;

export const empty = (title, ...hint) => el('div.empty', null, el('strong', null, title), el('p', null, hint));

export function showCount(badge, n) {
  badge.textContent = number(n);
  badge.hidden = n === 0;
}

export function setSlider(input, value = input.value) {
  input.value = value;
  input.nextElementSibling.value = input.valueAsNumber > 0 ? `≥ ${percent(input.valueAsNumber)}` : 'any';
}

/** Fills a menu with the queue's properties, keeping its first entry and its choice. */
export function listProperties(select, properties) {
  if (select.dataset.listed === String(properties.length)) return; // Refilling would close an open menu.
  select.dataset.listed = properties.length;
  const { value } = select;
  const named = properties.map(p => new Option(p.property_label || p.property, p.property));
  if (value && !properties.some(p => p.property === value)) named.push(new Option(value));
  put(select, select.options[0], named.sort((a, b) => a.text.localeCompare(b.text)));
  select.value = value;
}

export const randomID = () => crypto.getRandomValues(new Uint32Array(4)).join('-');

/** Keeps a value for this tab across reloads, if the browser has room for it. */
export function remember(name, value) {
  try {
    sessionStorage.setItem(name, JSON.stringify(value));
  } catch {
    sessionStorage.removeItem(name);
  }
}

export const recall = name => JSON.parse(sessionStorage.getItem(name));

/** Gives a form the values that it had before a reload. */
export function keepForm(form) {
  for (const [name, value] of Object.entries(recall(form.id) ?? {})) {
    const field = form.elements[name];
    if (name === 'property' && value) field.add(new Option(value)); // Its label comes later.
    field.value = value;
  }
  for (const type of ['input', 'change']) form.addEventListener(type, () => remember(form.id, Object.fromEntries(new FormData(form))));
}

let shownError;

/** Takes an error off the screen once its request succeeds, or any request if the server was away. */
export function clearError(source) {
  if (shownError && (shownError.source ?? source) === source) $('#toast').onclick();
}

let toastTimer;

/** Shows a passing message. An error stays until it is over, or until the next message or a click. */
export function toast(message) {
  const box = $('#toast');
  const failed = message instanceof Error;
  box.textContent = failed ? message.message : message;
  box.classList.toggle('failed', failed);
  box.hidden = false;
  shownError = failed && message;
  box.onclick = () => { box.hidden = true; shownError = null; };
  clearTimeout(toastTimer);
  if (!failed) toastTimer = setTimeout(box.onclick, 3000);
}

/** Wraps a task that takes an AbortSignal, so that it starts after a pause and a new call cancels the last. */
export function latest(task, pause = 0) {
  let controller;
  return async (...args) => {
    controller?.abort();
    const { signal } = controller = new AbortController();
    if (pause) await new Promise(resolve => setTimeout(resolve, pause));
    try {
      if (!signal.aborted) await task(signal, ...args);
    } catch (error) {
      if (!signal.aborted) toast(error);
    }
  };
}
