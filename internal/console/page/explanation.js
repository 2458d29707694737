import { badge, candidatesOf, finding, spotsOf } from './answer.js';
import { attempt, messageOf, notice } from './dialogs.js';
import { backButton, button, factList, fill, h, redraw, row, select, table } from './dom.js';
import { duration, figure, moment, say, sayTerm } from './language.js';
import { PlotView } from './plot.js';
import { address, download, get, Latest } from './station.js';

/**
 * @import { Context, View } from './main.js'
 * @import { Chart } from './plot.js'
 */

/**
 * An answer in brief: what the sample was found to be, and the verdict on its declaration.
 * @param {Answer} answer
 */
export function briefOf(answer) {
  return [
    h('h2', 'finding', finding(answer)),
    answer.verdict && h('p', 'declared', badge(answer.verdict), h('span', 'muted', say('declared as', answer.declared ?? ''))),
    answer.reason && h('p', { className: 'detail', lang: 'en' }, answer.reason),
    candidatesOf(answer),
  ];
}

/**
 * One result, from its raw counts through each step of the model to the limits that decided it.
 * @param {Context} context
 * @param {number} seq
 * @returns {View}
 */
export function explanationView({ signal }, seq) {
  /** @type {Latest<{results: Result[]}>} */
  const stored = new Latest();
  /** @type {Latest<Explanation>} */
  const explained = new Latest();
  const [title, about, stages, plot] = [h('div', 'grow'), h('div', 'scroll'), h('div'), new PlotView()];
  const excerpt = attempt(() => download('/api/export', { seq, what: 'session' }, `result-${seq}`, '.session'));
  return {
    element: h('div', 'split',
      h('header', 'bar-head', backButton(say('back')), title, button('excerpt', say('excerpt'), excerpt)),
      h('section', 'card', about), h('section', 'card', stages, plot.element)),
    async update({ status }) {
      await stored.follow(status.store, () => get('/api/search', { before: seq + 1, limit: 1 }, signal));
      const result = stored.value?.results.find((each) => each.seq === seq);
      const draw = () => redraw(about, [result, Boolean(explained.value), messageOf(explained.failure)], () => {
        fill(title, h('h1', {}, result?.sample), h('p', 'muted', `${say('result')} ${seq}`, result && ` · ${moment(result.time)}`));
        showStages(explained, stages, plot);
        return result ? details(result, explained.value) : [notice(explained.failure)];
      });
      draw();
      await explained.follow(status.store, () => get('/api/explain', { seq }, signal));
      draw();
    },
  };
}

/**
 * @param {number} [low]
 * @param {number} [high]
 */
function bounds(low, high) {
  const [from, to] = [low, high].map((bound) => (bound === undefined ? '' : figure(bound, 3)));
  if (from && to) return `${from} – ${to}`;
  return from ? `≥ ${from}` : `≤ ${to}`;
}

/**
 * @param {Result} result
 * @param {Explanation} [explanation]
 */
function details(result, explanation) {
  const { reference, consignment } = result;
  const checks = explanation?.checks?.map(({ name, figure: found, low, high, passed }) => row(
    name.replace(/^(\w+)(?: as declared (.*))?$/s, (_, limit, declared) => sayTerm(limit) + (declared ? say('for declared') : '')),
    figure(found, 3), bounds(low, high),
    h('b', passed ? 'match' : 'mismatch', say(passed ? 'within' : 'crossed'))));
  return [
    explanation?.differences && notice(explanation.differences.join('; '), say('replays otherwise')),
    briefOf(result), spotsOf(result),
    checks && h('div', 'checks', table([say('check'), say('found'), say('limit'), ''], checks)),
    factList([
      [say('consignment'), consignment && h('a', { href: address('#inspect', { consignment }) }, consignment)],
      [say('inspector'), result.operator],
      [say('instrument'), result.instrument],
      [say('white'), reference && say('white aged', reference.white, duration(reference.age_s))],
      [say('model'), result.model?.slice(0, 12)],
    ]),
  ];
}

/**
 * Offers each stage that the spectrum went through.
 * @param {Latest<Explanation>} explained
 * @param {HTMLElement} holder
 * @param {PlotView} plot
 */
function showStages({ value: explanation, failure }, holder, plot) {
  if (!explanation) {
    fill(holder, notice(failure));
    plot.show(null, failure ? '' : say('replaying'));
    return;
  }
  const { x, unit } = explanation;
  /** @type {{name: string, chart: Chart}[]} */
  const stages = [
    ...(explanation.raw ?? []).map((raw, i, all) => ({
      name: say('raw counts') + (all.length > 1 ? ` · ${say('spot n of', i + 1, all.length)}` : ''),
      chart: {
        x, xName: unit, yName: say('counts'),
        lines: [{ name: say('sample'), y: raw.sample }, { name: say('live white'), y: raw.white }, { name: say('live dark'), y: raw.dark }],
      },
    })),
    ...(explanation.steps ?? []).map(({ name, values }, i) => {
      const spectral = values.length === explanation.plot.x.length;
      const chart = { x: spectral ? explanation.plot.x : values.map((_, n) => n + 1), xName: spectral ? explanation.plot.unit : '' };
      return { name: say('step', i + 1, name), chart: { ...chart, lines: [{ name, y: values, dots: values.length < 60 }] } };
    }),
  ];
  const choice = select('stage', [['', say('spectrum')], ...stages.map(({ name }, i) => /** @type {[string, string]} */ ([`${i}`, name]))]);
  const show = () => (choice.value ? plot.show(stages[Number(choice.value)].chart, say('no spectrum'))
    : plot.showSpectrum(explanation.plot, say('sample'), say('no spectrum')));
  fill(holder, Object.assign(choice, { onchange: show, ariaLabel: say('spectrum') }));
  show();
}
