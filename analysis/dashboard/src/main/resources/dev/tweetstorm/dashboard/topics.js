// The topics' ranking, and the chosen topic's figure. Both are means over the time shown.
import { choose } from './address.js';
import { byId, compact, element, fill, percent, press, signed, sync, titleOf, tone, whole, write } from './format.js';

const MOST_COMPARED = 5;

const RANKS = {
  name: (a, b) => a.topic.localeCompare(b.topic),
  posts: (a, b) => b.posts - a.posts,
  mood: (a, b) => (a.mood === null) - (b.mood === null) || a.mood - b.mood,
};

const known = (value, show) => (value === null ? '–' : show(value));
/** Shows a figure of a row above its 95% interval. */
const estimate = (row, name, show, style) => element('span', 'estimate', element(style ? 'b' : 'span', style ?? '', known(row[name], show)),
  element('small', '', row[name] === null ? '' : `${show(row[`${name}Low`])} to ${show(row[`${name}High`])}`));
const CELLS = [
  ({ posts }) => whole(posts),
  (each) => estimate(each, 'mood', signed, tone(each.mood)),
  ({ topic, shareOfVoice }) => (topic === 'all' ? '' : known(shareOfVoice, percent)),
  ...['negative', 'neutral', 'positive'].map((label) => (each) => estimate(each, label, percent)),
  ({ reach }) => known(reach || null, compact),
  ({ postsChange }) => known(postsChange, (change) => (change < 0 ? '−' : '+') + percent(Math.abs(change))),
  ({ moodChange, significant }) => (significant ? element('b', tone(moodChange), `${signed(moodChange)} *`) : known(moodChange, signed)),
];

function row({ topic }) {
  const name = Object.assign(element('button', '', titleOf(topic)), { value: topic, onclick: () => choose({ topic, event: '' }) });
  const box = Object.assign(element('input', ''), { type: 'checkbox', value: topic });
  box.setAttribute('aria-label', `Lay ${titleOf(topic)} over the chart`);
  box.onchange = () => choose({ compare: [...byId('topics').querySelectorAll(':checked')].map(({ value }) => value).join() });
  return element('tr', '', element('td', '', name), ...CELLS.map(() => element('td', '')), element('td', '', box));
}

export function showTopics(mood, { topic, corpus, choice: { compare, rank } }) {
  if (!mood) return;
  const { topics: [all, ...topics], notes } = mood;
  const compared = compare.split(',').filter(Boolean);
  press('ranks', rank);
  byId('review').href = `review.html?${new URLSearchParams({ corpus: corpus.corpus, topic })}`;
  sync(byId('topics'), [all, ...topics.sort(RANKS[rank] ?? RANKS.mood)], (each) => each.topic, row, (tr, figures) => {
    const own = figures.topic;
    tr.className = own === topic ? 'chosen' : '';
    tr.querySelector('button').setAttribute('aria-pressed', own === topic);
    CELLS.forEach((cell, i) => fill(tr.cells[i + 1], figures, () => [cell(figures)]));
    Object.assign(tr.querySelector('input'), { checked: compared.includes(own), disabled: !compared.includes(own) && (own === topic || compared.length >= MOST_COMPARED) });
  });
  write('topics-note', [...notes, all.moodChange === null ? '' : 'A change in mood has a * if it is more than chance.'].join(' ').trim());
}

export function showLevel(answer, { topic, span, corpus }) {
  const { posts: counted = 0, unlabelled = 0, leftOut, mood, checked } = answer?.topics.find((each) => each.topic === topic) ?? {};
  const posts = counted - unlabelled;
  const isWhole = span.minutes === 0;
  write('mood-title', `How is the mood${topic === 'all' ? '' : ` on “${topic}”`}?`);
  write('level', posts ? signed(mood) : '–');
  byId('level').className = tone(mood);
  write('reading', posts ? `the mean of ${whole(posts)} ${unlabelled ? 'labelled ' : ''}${posts === 1 ? 'post' : 'posts'}${isWhole ? '' : ' in this time'}, on a scale from −1 to +1`
    + (checked ? `, corrected by ${whole(checked)} labels` : '') + (leftOut ? `; ${whole(leftOut)} more are left out` : '') : '');
  write('strays', isWhole ? corpus.straysNote : '');
  write('no-points', !answer || answer.series[topic].length > 0 ? '' : posts && !corpus.latest ? 'These posts have no dates.' : 'No posts in this time.');
}
