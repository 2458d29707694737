// What the views of a hub's page have in common.

import { button, h } from './dom.js';
import { say } from './language.js';

/** How many rows the hub lists at a time. */
const pageRows = 50;

/**
 * As much of a model's id as tells it from others.
 * @param {string} id
 */
export function shortId(id) {
  return id.slice(0, 8);
}

/** @param {HubSeries} series */
export function seriesName({ measure, product, model, name }) {
  const goods = product || (model && `${say('model')} ${shortId(model)}`);
  return [goods, say(`measure ${measure}`, name || say('value'))].filter(Boolean).join(' · ');
}

/** Steps through a list that has more than one page. */
export class Pager {
  offset = 0;
  #previous;
  #following;
  #place = h('span', 'grow muted');

  /** @param {() => unknown} turned */
  constructor(turned) {
    /** @param {number} by */
    const turn = (by) => () => {
      this.offset = Math.max(this.offset + by, 0);
      turned();
    };
    this.#previous = button('previous', say('previous page'), turn(-pageRows));
    this.#following = button('following', say('next page'), turn(pageRows));
    this.element = h('div', { className: 'bar-head', hidden: true }, this.#place, this.#previous, this.#following);
  }

  /** @param {number} total */
  show(total) {
    this.element.hidden = total <= pageRows && !this.offset;
    this.#previous.disabled = !this.offset;
    this.#following.disabled = this.offset + pageRows >= total;
    this.#place.textContent = say('rows of', Math.min(this.offset + 1, total), Math.min(this.offset + pageRows, total), total);
  }
}
