// A hub's page: which view is shown.

import { compareView } from './hubcompare.js';
import { fleetQuery, fleetView } from './hubfleet.js';
import { searchView } from './hubsearch.js';
import { h, icon } from './dom.js';
import { Frame } from './frame.js';
import { say } from './language.js';
import { routes } from './routes.js';
import { call, Latest, Watcher } from './station.js';

/** @typedef {{element: HTMLElement, update: (fleet: overview.Fleet) => Promise<void>}} HubView */

/** Milliseconds from one look at the fleet to the next. */
const pause = 2000;

const views = { fleet: fleetView, results: searchView, compare: compareView };
const tabs = /** @type {(keyof typeof views)[]} */ (Object.keys(views));

const watcher = new Watcher((signal) => call(routes.hubFleet, fleetQuery(), signal), show, () => pause);
/** @type {Frame<overview.Fleet>} */
const frame = new Frame(() => watcher.refresh(),
  { lost: 'hub lost', lostText: 'hub lost text', noToken: 'hub no token', command: 'spectrad hub status' });
/** @type {Latest<Caller>} */
const caller = new Latest();

/**
 * @param {overview.Fleet | null} fleet
 * @param {unknown} [failure]
 */
async function show(fleet, failure) {
  if (!fleet) return frame.showAbsence(failure);
  await caller.follow(frame.breaks, () => call(routes.caller, {}));
  if (!caller.value) return frame.showAbsence(caller.failure);
  const [named, query] = location.hash.slice(1).split(/\?(.*)/s);
  const tab = tabs.find((each) => each === named) ?? 'fleet';
  const deaf = fleet.hubs.every((hub) => hub.problem);
  frame.showTop(say('hub'), tabs, tab, caller.value, deaf, () => [
    deaf && h('a', { id: 'to-alarms', href: '#fleet' }, icon('warning'), say('hub deaf')),
  ]);
  await frame.showView(tab, views[tab], caller.value, query, fleet);
}

frame.start();
