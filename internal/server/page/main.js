// Starts the views, and shows the one that the address names.

import { call } from './api.js';
import { $, counted, setSlider, toast } from './dom.js';
import * as entitiesView from './entities.js';
import * as exportView from './export.js';
import * as historyView from './history.js';
import { resume } from './outbox.js';
import * as referenceView from './reference.js';
import * as reviewView from './review.js';
import * as tryView from './try.js';

const views = { try: tryView, review: reviewView, entities: entitiesView, history: historyView, export: exportView, api: referenceView };
const doubleClickTime = 500;
let entered;

function route(fallback) {
  const [named, ...rest] = location.hash.slice(1).split('/');
  const shown = Object.hasOwn(views, named) ? named : fallback;
  for (const name of Object.keys(views)) {
    $(`#${name}-view`).hidden = name !== shown;
    $(`.top a[href="#${name}"]:not(.brand)`).ariaCurrent = name === shown ? 'page' : null;
  }
  $(`#${shown}-view`).focus();
  window.scrollTo(0, 0);
  entered?.leave?.();
  entered = views[shown];
  entered.enter(rest.join('/'));
}

/** A button can put another under the pointer. The second half of a double click or tap must not press that one. */
function ignoreDoubleClicks() {
  let pressed = -Infinity;
  function guard(event) {
    const byPointer = event.detail > 0;
    const button = event.target.closest('button');
    const tooSoon = event.timeStamp - pressed < doubleClickTime || button && event.detail > 1;
    if (byPointer && tooSoon && event.target.closest('#queue, #refused')) {
      event.preventDefault();
      event.stopPropagation();
    } else if (byPointer && button && event.type === 'click') {
      pressed = event.timeStamp;
    }
  }
  for (const type of ['mousedown', 'click']) document.addEventListener(type, guard, { capture: true });
}

async function start() {
  const info = await call('GET', 'v1/info');
  const kb = info.entities > 0 ? `KB of ${counted(info.entities, 'entity', 'entities')}` : 'no KB';
  $('#about').textContent = `${counted(info.properties.length, 'property', 'properties')} · ${kb}`;
  for (const view of Object.values(views)) view.start?.(info);
  for (const slider of document.querySelectorAll('input[type=range]')) {
    slider.addEventListener('input', () => setSlider(slider));
    setSlider(slider);
  }
  ignoreDoubleClicks();
  resume();
  const home = () => route(info.facts > 0 ? 'review' : 'try');
  window.addEventListener('hashchange', home);
  home();
}

start().catch(toast);
