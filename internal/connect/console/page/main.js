// A station's page: which view and which instrument are shown.

import { h, icon, select } from './dom.js';
import { Frame } from './frame.js';
import { inspectView } from './inspect.js';
import { say } from './language.js';
import { lineView } from './line.js';
import { lookBackView } from './lookback.js';
import { routes } from './routes.js';
import { call, Latest, Watcher } from './station.js';
import { teachView } from './teach.js';

/**
 * @typedef {{status: Status, instrument: Instrument, bench: Bench}} Now
 * @typedef {{element: HTMLElement, update: (now: Now) => Promise<void>}} View
 * @typedef {object} Context What a view is made with.
 * @property {Caller} caller
 * @property {URLSearchParams} query What follows the view's name in the address.
 * @property {AbortSignal} signal Ends with the view.
 * @property {() => Promise<void>} refresh Fetches the status, and updates the view with it.
 */

/** @type {{name: 'inspect' | 'line' | 'teach' | 'lookback', make: (context: Context) => View, administrators?: boolean}[]} */
const views = [
  { name: 'inspect', make: inspectView },
  { name: 'line', make: lineView },
  { name: 'teach', make: teachView, administrators: true },
  { name: 'lookback', make: lookBackView },
];

const watcher = new Watcher((signal) => call(routes.status, {}, signal), show,
  (status) => (status?.instruments.some((each) => each.open || each.awaits_file) ? 400 : 1000));
/** @type {Frame<Now>} */
const frame = new Frame(() => watcher.refresh(),
  { lost: 'lost', lostText: 'lost text', noToken: 'no token text', command: 'spectrad status' });
/** @type {Latest<[Caller, Bench]>} */
const setting = new Latest();
/**
 * @param {Status | null} status
 * @param {unknown} [failure]
 */
async function show(status, failure) {
  if (!status) return frame.showAbsence(failure);
  const [named, query] = location.hash.slice(1).split(/\?(.*)/s);
  const name = named || (status.instruments.every(isLine) ? 'line' : 'inspect');
  // The line and the bench each remember their own instrument.
  const memory = name === 'line' ? 'line' : 'bench';
  const instrument = status.instruments.find((each) => each.name === localStorage.getItem(memory))
    ?? status.instruments.find((each) => isLine(each) === (name === 'line')) ?? status.instruments[0];
  await setting.follow([instrument.name, instrument.model, instrument.state, frame.breaks],
    () => Promise.all([call(routes.caller, {}), call(routes.bench, { instrument: instrument.name })]));
  if (!setting.value) return frame.showAbsence(setting.failure);
  const [caller, bench] = setting.value;
  const open = views.filter((each) => !each.administrators || caller.role === 'administrator');
  const chosen = open.find((each) => each.name === name) ?? open[0];

  const [alarms, names] = [status.alarms.map(({ alarm }) => alarm), status.instruments.map((each) => each.name)];
  const facts = [instrument.name, instrument.state, names, alarms];
  frame.showTop(status.station, open.map((each) => each.name), chosen.name, caller, facts, () => [
    alarms.length > 0 && h('a', { id: 'to-alarms', href: '#line', title: say('alarms') }, icon('warning'), alarms.length),
    instrumentChoice(names, instrument, memory),
  ]);
  await frame.showView([chosen.name, instrument.name], chosen.make, caller, query, { status, instrument, bench });
}

/** @param {Instrument} instrument */
function isLine({ takes_pictures, plc }) {
  return Boolean(takes_pictures || plc);
}

/**
 * @param {string[]} names
 * @param {Instrument} instrument
 * @param {string} memory
 */
function instrumentChoice(names, { name, state, simulated }, memory) {
  const choice = select('instrument', names.map((each) => [each, each]), name);
  choice.ariaLabel = say('instrument');
  choice.onchange = () => {
    localStorage.setItem(memory, choice.value);
    watcher.refresh();
  };
  return h('span', 'instrument', simulated && h('span', 'tag', say('simulated')),
    names.length > 1 ? choice : h('b', 'wide-only', name),
    h('span', { id: 'state', className: `state ${state}` }, icon(state === 'fault' ? 'warning' : 'plain'), say(`state ${state}`)));
}

// A key that is held down must not measure the same spot again and again.
document.addEventListener('keydown', (event) => {
  if (event.repeat && event.key === 'Enter') event.preventDefault();
});
frame.start();
