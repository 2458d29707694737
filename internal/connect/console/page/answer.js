import { bar, h, icon } from './dom.js';
import { chance, figure, say } from './language.js';

// How answers look, wherever they are shown. Each verdict has its own words, shape and colour.

/** @type {Verdict[]} */
export const verdicts = ['match', 'mismatch', 'undecided'];

/**
 * @param {Verdict} verdict
 * @param {string | number} text
 */
export function badge(verdict, text = say(verdict)) {
  return h('span', { className: `badge ${verdict}`, title: say(verdict) }, icon(verdict), text);
}

/** @param {Record<Verdict, number>} tally */
export function tallyOf(tally) {
  return h('span', 'tally', verdicts.map((verdict) => {
    const mark = badge(verdict, tally[verdict]);
    mark.classList.toggle('none', !tally[verdict]);
    return Object.assign(mark, { role: 'img', ariaLabel: `${say(verdict)}: ${tally[verdict]}` });
  }));
}

/**
 * What a model made of a sample or a spot, in a few words. Only an answer that is ok is given a name.
 * @param {Judgement & Pick<Answer, 'counts'>} answer
 */
export function finding({ status, candidates, estimate, counts }) {
  if (status !== 'ok') return say(`status ${status}`);
  if (counts) return say('kernels', counts.kernels);
  if (estimate) return `${figure(estimate.value)} (${figure(estimate.low)} – ${figure(estimate.high)})`;
  return candidates?.[0].label ?? say('recorded');
}

/**
 * The large answer for a piece, with what it looks like or what to do next.
 * @param {Piece} piece
 */
export function verdictOf({ result, verdict, advice }) {
  const likeness = result.label ? say('looks like', result.label) : result.genus && say('looks like genus', result.genus);
  const lines = {
    match: [result.label || likeness],
    mismatch: [likeness || say('no name'), say('mismatch next')],
    undecided: advice ? [say(advice), likeness, say(`${advice} next`, result.nearest?.join(', ') ?? '')] : [],
  }[verdict];
  return h('div', { id: 'verdict', className: `verdict ${verdict}`, role: 'status' },
    h('h2', {}, icon(verdict), say(verdict)), lines.map((line, i) => line && h('p', i ? '' : 'lead', line)),
    (result.protected ?? []).map(({ label, listing }) => h('p', 'lead', say('looks protected', label, listing))));
}

/**
 * The ranked classes. For a sample unlike them all, the probabilities mean nothing and are left out.
 * @param {Judgement} answer
 */
export function candidatesOf({ status, candidates }) {
  if (!candidates) return null;
  if (status === 'unknown') return h('p', 'nearest muted', say('nearest only', candidates.map((each) => each.label).join(', ')));
  return h('ol', { className: 'candidates', ariaLabel: say('candidates') }, candidates.map(({ label, probability }, i) =>
    h('li', i < 3 ? '' : 'wide-only', h('span', 'name', label), bar(probability),
      h('span', 'figure', chance(probability)))));
}

/**
 * The spots, grouped by what each looks like, so that any which disagree stand out.
 * @param {Answer} answer
 */
export function spotsOf({ spots }) {
  if (!spots) return null;
  /** @type {Map<string, HTMLElement[]>} */
  const groups = new Map();
  spots.forEach((spot, i) => {
    const found = spot.status === 'bad_scan' ? say('bad spot') : finding(spot);
    groups.set(found, [...(groups.get(found) ?? []), h('i', { className: spot.status, title: spot.reason ?? '' }, i + 1)]);
  });
  return h('ul', { className: 'spots', ariaLabel: say('spots') },
    [...groups].map(([found, numbers]) => h('li', {}, h('span', 'muted', say('spots')), numbers, h('span', {}, found))));
}
