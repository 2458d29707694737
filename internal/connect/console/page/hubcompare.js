import { badge } from './answer.js';
import { notice } from './dialogs.js';
import { h, patch, row, select, table } from './dom.js';
import { Pager, seriesName } from './hubparts.js';
import { figure, locale, say } from './language.js';
import { PlotView } from './plot.js';
import { routes } from './routes.js';
import { call, Latest } from './station.js';

/** @import { Context } from './main.js' */

/** Milliseconds for which a comparison is shown before it is fetched again. Its figures are those of whole days. */
const life = 10_000;

/** @param {Context} context */
export function compareView(context) {
  return new Compare(context);
}

/** @param {HubSeries} series */
function keyOf({ measure, product, model, name }) {
  return JSON.stringify([measure, product ?? '', model ?? '', name ?? '']);
}

/** @param {HubPlace} place */
function placeName({ station, instrument }) {
  return `${station} · ${instrument}`;
}

/** The instruments against the fleet's median: a ranking, and the course of one of them. */
class Compare {
  #choice = select('series', []);
  #note = h('div', { id: 'compare-note' });
  #ranking = h('div', { id: 'ranking' });
  #plot = new PlotView();
  #pager = new Pager(() => this.update());
  /** @type {Latest<overview.Catalogue>} */
  #catalogue = new Latest();
  /** @type {Latest<{key: string, comparison: overview.Comparison}>} */
  #compared = new Latest();
  /** The series and the instrument that are shown. They stay, whatever comes to the top meanwhile. */
  #key = '';
  /** @type {HubPlace | undefined} */
  #place;
  #plotted = '';

  /** @param {Context} context */
  constructor({ query }) {
    const { station, instrument, ...series } = Object.fromEntries(query);
    if (series.measure) this.#key = keyOf({ ...series, measure: /** @type {database.Measure} */ (series.measure) });
    if (station) this.#place = { station, instrument };
    this.#choice.ariaLabel = say('compare');
    this.#choice.onchange = () => {
      this.#key = this.#choice.value;
      this.#place = undefined;
      this.#pager.offset = 0;
      this.update();
    };
    this.#ranking.onclick = ({ target }) => {
      const picked = /** @type {Element} */ (target).closest('tr.link')?.querySelector('button');
      if (!picked) return;
      this.#place = JSON.parse(picked.value);
      this.update();
    };
    this.element = h('div', 'split compare', h('header', 'bar-head', this.#choice),
      h('section', 'card', h('div', 'scroll', this.#ranking, this.#pager.element, this.#note)), h('section', 'card', this.#plot.element));
  }

  async update() {
    const period = Math.floor(Date.now() / life);
    await this.#catalogue.follow(this.#key ? period : Date.now(), () => call(routes.hubSeries, {}));
    const { series = [], unsummed = 0 } = this.#catalogue.value ?? {};
    const chosen = series.find((each) => keyOf(each) === this.#key) ?? series[0];
    if (!chosen) {
      patch(this.#note, notice(this.#catalogue.failure) ?? h('p', 'empty', say('nothing to compare')));
      return;
    }
    const key = this.#key = keyOf(chosen);
    if (document.activeElement !== this.#choice) {
      patch(this.#choice, series.map((each) => h('option', { value: keyOf(each) },
        seriesName(each), each.outliers > 0 && ` — ${say('n stand out', each.outliers)}`)));
      this.#choice.value = key;
    }
    const { measure, product, model, name } = chosen;
    const query = { measure, product, model, name, offset: this.#pager.offset };
    await this.#compared.follow([period, query, chosen.outliers],
      async () => ({ key, comparison: await call(routes.hubCompare, { ...query, ...this.#place }) }));
    const { value, failure } = this.#compared;
    if (value && value.key !== this.#key) return;
    patch(this.#note, notice(failure), unsummed > 0 && h('p', 'note warn', say('unsummed', figure(unsummed))),
      value && h('p', 'detail', say(value.comparison.scored ? 'compare rule' : 'too few to score')),
      value && measure === 'value' && h('p', 'detail', say('compare goods')));
    if (value) this.#show(chosen, value.comparison);
    else this.#show(chosen, { days: [], median: [], instruments: [], scored: false, total: 0, outliers: 0 });
  }

  /**
   * @param {overview.Offered} series
   * @param {overview.Comparison} comparison
   */
  #show(series, { days, median, instruments, total }) {
    const isFraction = series.measure === 'not_ok' || series.measure === 'control_deviation';
    const [factor, unit] = isFraction ? [100, '%'] : [1, series.unit ?? ''];
    const wanted = this.#place && placeName(this.#place);
    const picked = instruments.find((each) => placeName(each) === wanted) ?? instruments.at(0);
    if (picked) this.#place = { station: picked.station, instrument: picked.instrument };
    // The largest difference has two digits, and the others as many places.
    const largest = factor * Math.max(...instruments.flatMap(({ recent = 0, earlier = 0 }) => [Math.abs(recent), Math.abs(earlier)]), 0);
    const places = largest ? Math.min(Math.max(1 - Math.floor(Math.log10(largest)), 0), 6) : 0;
    const format = new Intl.NumberFormat(locale(),
      { signDisplay: 'exceptZero', minimumFractionDigits: places, maximumFractionDigits: places });
    /** @param {number} [difference] */
    const signed = (difference) => (difference === undefined ? '—' : format.format(difference * factor));
    const heads = [say('instrument'), `${say('recently')} ${unit}`, `${say('before that')} ${unit}`, say('score')];
    patch(this.#ranking, table(heads, instruments.map((each) => {
      const value = JSON.stringify({ station: each.station, instrument: each.instrument });
      const score = scoreText(each.score);
      const cells = row(h('button', { type: 'button', className: 'plain-link', value }, placeName(each)),
        signed(each.recent), signed(each.earlier), each.stands_out ? badge('undecided', score) : score);
      return Object.assign(cells, { id: value, className: each.stands_out ? 'link outlier' : 'link', ariaCurrent: `${each === picked}` });
    })));
    this.#pager.show(total);

    /** @param {Values} values */
    const scaled = (values) => values.map((y) => (y === null ? null : y * factor));
    const chart = picked && {
      x: days.map((day) => Date.parse(`${day.slice(0, 10)}T12:00`)), xName: 'time', yName: unit, atLeast: isFraction ? [0] : [],
      lines: [{ name: say('fleet median'), y: scaled(median) }, { name: placeName(picked), y: scaled(picked.means), dots: true }],
    };
    const facts = JSON.stringify([chart]);
    if (facts !== this.#plotted) this.#plot.show(chart ?? null, say('nothing to compare'));
    this.#plotted = facts;
  }
}

/** @param {number} [score] */
function scoreText(score) {
  if (score === undefined) return '—';
  if (Math.abs(score) <= 99) return score.toFixed(1);
  return score > 0 ? '> 99' : '< -99';
}
