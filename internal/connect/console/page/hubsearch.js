import { badge, conformityBadge, finding, valuesOf, verdicts } from './answer.js';
import { notice, problemOf, tell } from './dialogs.js';
import { button, factList, fill, h, labelled, row, select, table, textInput } from './dom.js';
import { shortId } from './hubparts.js';
import { moment, say, sayTerm } from './language.js';
import { midnight, typingPause } from './lookback.js';
import { routes } from './routes.js';
import { call } from './station.js';

/** @import { Context } from './main.js' */

/** A search goes on by itself until it has found so many more. */
const pageLength = 50;

/** @param {Context} context */
export function searchView(context) {
  return new Search(context);
}

/**
 * @param {string} id
 * @param {string} name
 */
function searchInput(id, name) {
  return textInput(id, { type: 'search', maxLength: 80, placeholder: name, ariaLabel: name });
}

/** All stations' results, newest first. The list holds still while they measure on. */
class Search {
  #fields = {
    sample: searchInput('sample', say('whole sample')),
    words: searchInput('search', say('any words')),
    station: searchInput('station', say('station')),
    product: searchInput('product', say('product')),
    attached: searchInput('attached', say('ticket field')),
    status: select('status', [
      ['', say('any answer')], ...['ok', 'ambiguous', 'unknown', 'bad_scan'].map((each) => choice(each, 'status ')),
    ]),
    verdict: select('verdict', [
      ['', say('any verdict')], ...verdicts.map((each) => choice(each, '')), choice('pass', 'lot '), choice('fail', 'lot '),
    ]),
    since: h('input', { id: 'since', type: 'date', max: '9999-12-31' }),
    until: h('input', { id: 'until', type: 'date', max: '9999-12-31' }),
  };
  #table = table([say('time'), say('station'), say('sample'), say('answer'), say('verdict head')], []);
  #foot = h('div', { id: 'search-foot', className: 'bar-head' });
  #list = h('div', 'scroll found', this.#table, this.#foot);
  #news = button('newer', say('newer'), () => this.#search(), 'quiet');
  #searching = new AbortController();
  /** How many results the archive has: now, and when the list was made. */
  #archived = 0;
  #listedAt = NaN;
  #context;

  /** @param {Context} context */
  constructor(context) {
    this.#context = context;
    const { sample, words, station, product, attached, status, verdict, since, until } = this.#fields;
    let timer = 0;
    for (const [name, field] of Object.entries(this.#fields)) {
      field.value = history.state?.[name] ?? context.query.get(name) ?? '';
      field[field.type === 'search' ? 'oninput' : 'onchange'] = () => {
        clearTimeout(timer);
        timer = setTimeout(() => this.#search(), typingPause);
      };
    }
    status.ariaLabel = say('answer');
    verdict.ariaLabel = say('verdict head');
    const filters = h('div', 'filters hub-filters inline',
      product, attached, status, verdict, labelled(say('since'), since), labelled(say('until'), until));
    const toggle = button('filters', say('filters'), () => (toggle.ariaExpanded = `${filters.classList.toggle('shown')}`), 'narrow-only');
    this.element = h('div', 'column', h('header', 'bar-head hub-search', sample, words, station, this.#news, toggle),
      filters, h('section', 'card grow', this.#list));
  }

  /** @param {overview.Fleet} fleet */
  async update({ results }) {
    this.#archived = results;
    if (Number.isNaN(this.#listedAt)) this.#search();
    this.#news.disabled = results === this.#listedAt;
  }

  /** @returns {overview.SearchQuery} */
  #query() {
    const { sample, words, station, product, attached, status, verdict, since, until } = this.#fields;
    const field = attached.value.trim().replace(/\s*=\s*/, '=');
    const isWhole = field.includes('=');
    return {
      sample: sample.value.trim(), station: station.value.trim(), product: product.value.trim(),
      words: [words.value, isWhole ? '' : field], attached: [isWhole ? field : ''],
      status: [/** @type {record.Status} */ (status.value)], verdict: [/** @type {record.Verdict} */ (verdict.value)],
      since: midnight(since.value, 0), until: midnight(until.value, 1),
    };
  }

  /** @param {database.Position} [from] Goes on from here, instead of beginning anew. */
  async #search(from) {
    if (this.#context.signal.aborted) return;
    this.#searching.abort();
    this.#searching = new AbortController();
    const signal = AbortSignal.any([this.#searching.signal, this.#context.signal]);
    history.replaceState(Object.fromEntries(Object.entries(this.#fields).map(([name, field]) => [name, field.value])), '');
    const rows = this.#table.tBodies[0];
    if (!from) {
      this.#listedAt = this.#archived;
      fill(rows);
    }
    const query = this.#query();
    const wanted = rows.childElementCount + pageLength;
    const progress = h('span', 'grow muted', say('searching'));
    let next = from;
    fill(this.#foot, progress, button('stop', say('stop'), () => {
      this.#searching.abort();
      this.#offerMore(next);
    }));
    try {
      do {
        const position = { next_time: next?.time, next_station: next?.station, next_store: next?.store, next_seq: next?.seq };
        const page = await call(routes.hubSearch, { ...query, ...position }, signal);
        rows.append(...page.results.map(resultRow));
        next = page.next;
        if (next) progress.textContent = say('searched to', moment(next.time));
      } while (next && rows.childElementCount < wanted);
      if (next) this.#offerMore(next);
      else fill(this.#foot, !rows.childElementCount && h('p', 'empty', say('nothing found')));
    } catch (failure) {
      if (!signal.aborted) fill(this.#foot, notice(failure), button('older', say('go on'), () => this.#search(next)));
    }
  }

  /** @param {database.Position} [next] */
  #offerMore(next) {
    fill(this.#foot, h('span', 'grow muted', next && say('searched to', moment(next.time))),
      button('older', say('older'), () => this.#search(next)));
  }
}

/**
 * @param {string} value
 * @param {string} prefix That of its word.
 * @returns {[string, string]}
 */
function choice(value, prefix) {
  return [value, sayTerm(prefix + value)];
}

/** @param {database.Found} result */
function verdictOf({ kind, verdict, conformity }) {
  const onLimits = kind === 'lot' ? verdict : conformity;
  const declared = kind !== 'lot' && verdicts.find((each) => each === verdict);
  const limits = /** @type {const} */ (['pass', 'fail', 'undecided']).find((each) => each === onLimits);
  return [declared && badge(declared), conformityBadge(limits)];
}

/**
 * A station of another release may say what this page has no words for.
 * @template T
 * @param {() => T} describe
 * @param {string} instead
 */
function leniently(describe, instead) {
  try {
    return describe();
  } catch {
    return instead;
  }
}

/** @param {database.Found} result */
function answerOf(result) {
  return result.kind === 'lot' ? result.declared : leniently(() => finding(result), result.status);
}

/** @param {database.Found} result */
function resultRow(result) {
  const name = result.kind === 'lot' ? `${say('lot')} ${result.lot}` : result.sample;
  const element = row(moment(result.time), result.station, h('button', { type: 'button', className: 'plain-link' }, name),
    h('span', result.status === 'ok' ? '' : 'muted', answerOf(result)), verdictOf(result));
  return Object.assign(element, { className: 'link', onclick: () => showResult(name, result) });
}

/**
 * @param {string} name
 * @param {database.Found} result
 */
function showResult(name, result) {
  const { station, instrument, seq, time, product, model, model_name, declared, consignment, lot, operator, attached, reason } = result;
  tell(name, h('p', 'finding', answerOf(result), ' ', verdictOf(result)), notice(problemOf(reason, result)),
    result.kind !== 'lot' && leniently(() => valuesOf(/** @type {Answer} */ (result)), ''),
    factList([
      [say('time'), moment(time)], [say('station'), `${station} · ${instrument}`], [say('result'), seq], [say('product'), product],
      [say('model'), [model_name, model && shortId(model)].filter(Boolean).join(' · ')], [say('verdict'), declared],
      [say('consignment'), consignment], [say('lot'), lot], [say('inspector'), operator], ...Object.entries(attached ?? {}),
    ]));
}
