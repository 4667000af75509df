// What the reviews say about precision, and accepting in bulk on the strength of it.

import { call } from './api.js';
import { $, counted, el, latest, number, percent, put, setSlider } from './dom.js';
import { propertyName } from './fact.js';
import { drained } from './outbox.js';

const range = ({ low, high }) => (low === high ? 'exact' : `${percent(low).slice(0, -1)}–${percent(high)}`);

function interval(sample) {
  return el('span.interval', null, sample && [
    el('span.range', { style: { left: `${100 * sample.low}%`, right: `${100 - 100 * sample.high}%` } }),
    el('span.point', { style: { left: `${100 * sample.precision}%` } }),
  ]);
}

/** Says why decisions do not count in a sample. */
const stall = ({ unsampled, first_unseen: state }) => unsampled > 0
  && `${counted(unsampled, 'decision')} not counted yet: in random order, a fact that ${state === 'pending' ? 'nobody has decided' : 'was accepted in bulk'} comes first.`;

/** Shows a summary beside the queue. `choose` is called with a property that is clicked, and `resume` to go where the sample ends. */
export function showPrecision(summary, { choose, resume }) {
  const { sample } = summary;
  const parts = { accepted: summary.accepted + summary.bulk_accepted, rejected: summary.rejected, skipped: summary.skipped };
  put($('#overall'),
    sample
      ? [el('p.headline', null, el('strong', null, percent(sample.precision)), el('span', null, range(sample))), interval(sample),
        el('p.muted', null, `${number(sample.right)} of ${number(sample.size)} right, drawn at random from ${counted(summary.facts, 'fact')}`)]
      : el('p.muted', null, 'Review from the top of the random order, and the precision of these facts appears here.'),
    el('p.tallies', null, Object.entries(parts).map(([name, n]) => el(`span.${name}`, null, el('b', null, number(n)), ` ${name}`))),
    stall(summary) && el('p.stall.muted', null, stall(summary), ' ', el('button.small', { type: 'button', onclick: resume }, 'Go to it')));
  const properties = summary.properties.toSorted((a, b) => (b.sample?.size ?? 0) - (a.sample?.size ?? 0) || b.facts - a.facts);
  put($('#by-property'), properties.map(p => el('button.property-row', { type: 'button', title: `${propertyName(p)}: ${counted(p.facts, 'fact')}. ${stall(p) || ''}`, onclick: () => choose(p.property) },
    el('span.name', null, propertyName(p)),
    el('span.value', null, p.sample ? percent(p.sample.precision) : '–'),
    interval(p.sample),
    el('small', null, p.sample ? `${range(p.sample)} · ${number(p.sample.size)} seen` : counted(p.facts, 'fact')))));
}

const dialog = $('#bulk');
const fields = $('form', dialog).elements;
const confirm = $('#confirm-bulk');

const figure = (value, ...caption) => el('div', null, el('strong', null, value), el('small', null, caption));

const preview = latest(async (signal, query, accept) => {
  await drained();
  const { pending, pending_confidence: expected, sample } = await call('GET', 'v1/summary', { query, signal });
  put($('#bulk-preview'),
    figure(number(pending), 'facts to accept'),
    figure(pending > 0 ? percent(expected) : '–', 'precision that the model expects', pending > 0 && `: about ${number(Math.round(pending * (1 - expected)))} wrong`),
    sample
      ? figure(percent(sample.precision), `measured on ${number(sample.size)} at random: ${range(sample)}`)
      : figure('–', 'not yet measured on a random sample'));
  confirm.textContent = `Accept ${counted(pending, 'fact')}`;
  confirm.disabled = pending === 0;
  dialog.onsubmit = event => {
    event.preventDefault();
    dialog.close();
    accept({ ...query, expect: pending });
  };
}, 60);

/** Opens the dialog for the facts that pass a filter. `accept` is called with the query that the person agrees to. */
export function offerBulk(filter, scope, accept) {
  const update = () => {
    confirm.disabled = true;
    const status = filter.status || (fields.conflicts.checked ? [] : ['new', 'known', 'unlinked']);
    preview({ ...filter, status, min_confidence: fields.min_confidence.value }, accept);
  };
  $('#bulk-scope').textContent = `Pending facts ${scope}. You can undo this.`;
  $('#cancel-bulk').onclick = () => dialog.close();
  fields.conflicts.parentElement.hidden = Boolean(filter.status);
  setSlider(fields.min_confidence, Math.max(filter.min_confidence, fields.min_confidence.value));
  dialog.oninput = update;
  update();
  dialog.showModal();
}
