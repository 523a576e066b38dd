// The buttons and forms, each of which changes the address. What a user has typed stays until it is sent or replaced.
import { choose, chooseInList } from './address.js';
import { openEvent } from './events.js';
import { byId, press, write, zone } from './format.js';
import { MINUTE, NO_TERM } from './state.js';

const ENDS = ['from', 'to'];
const LONGEST_SPAN = 6e12;

/** The date fields that hold something typed. A date is taken only when the form is sent, as it passes through other dates while it is typed. */
const typedEnds = new Set();

/** These are the words of the address that the search box last showed. */
let shownWords = '';

/** These are the times of the address that the date fields last showed. */
let shownTimes = '';

const localTime = (millis) => new Date(millis - MINUTE * new Date(millis).getTimezoneOffset()).toISOString().slice(0, 19);

export function showControls({ choice, span, list }, canSave) {
  press('ranges', span.minutes);
  press('sorts', list.sort);
  press('sides', choice.side);
  const times = [choice.corpus, choice.from, choice.to, choice.minutes].join();
  if (times !== shownTimes) typedEnds.clear();
  shownTimes = times;
  for (const end of ENDS.filter((each) => !typedEnds.has(each) && document.activeElement !== byId(each))) byId(end).value = localTime(span[end]);
  if (list.words !== shownWords) byId('words').value = shownWords = list.words;
  ['png', 'csv'].forEach((id) => byId(id).setAttribute('aria-disabled', !canSave));
}

function chooseTime(change) {
  typedEnds.clear();
  write('span-fault', '');
  choose({ from: '', to: '', ...change });
}

/** Shows a span of this length, which does not run past the corpus's end. One that reaches the end follows it. */
function showSpan({ last, interval }, start, length) {
  const [from, whole] = [start, length].map((time) => interval * Math.round(time / interval));
  chooseTime(from + whole >= last && whole % MINUTE === 0 ? { minutes: whole / MINUTE } : { from: Math.min(from, last - whole), to: Math.min(from + whole, last) });
}

/** Zooms around the open event, or else keeps to the present if the view follows it. */
function zoom({ span, open }, scale) {
  const length = Math.min(LONGEST_SPAN, Math.max(span.interval, scale * (span.to - span.from)));
  const middle = open ? (open.start + open.end) / 2 : span.isPinned ? (span.from + span.to) / 2 : span.last;
  showSpan(span, middle - length / 2, length);
}

function pan({ span }, share) {
  const length = span.to - span.from;
  showSpan(span, span.from + Math.sign(share) * Math.max(span.interval, Math.abs(share) * length), length);
}

/** `current` gives the page as it is now. */
export function wireControls(current, chart) {
  const onEach = (id, act) => byId(id).querySelectorAll('button').forEach((button) => { button.onclick = () => act(button.value); });
  write('zone', `${zone} time`);
  onEach('ranges', (minutes) => chooseTime({ minutes, event: '' }));
  onEach('ranks', (rank) => choose({ rank }));
  onEach('sides', (side) => choose({ side }));
  onEach('sorts', (sort) => chooseInList('sort', sort));
  byId('corpus').onchange = ({ target }) => choose({ corpus: target.value });
  byId('now').onclick = () => chooseTime({ event: '' });
  byId('close-event').onclick = () => {
    choose({ event: '' });
    byId('why-title').focus();
  };
  byId('all-posts').onclick = () => {
    chooseInList('term', current().open ? NO_TERM : '');
    byId('posts-title').focus();
  };
  byId('earlier').onclick = () => pan(current(), -0.5);
  byId('later').onclick = () => pan(current(), 0.5);
  byId('zoom-in').onclick = () => zoom(current(), 0.5);
  byId('zoom-out').onclick = () => zoom(current(), 2);
  chart.ondrag = (share) => pan(current(), share);
  chart.onchoose = openEvent;
  for (const [id, by] of [['previous', -1], ['next', 1]]) {
    byId(id).onclick = ({ target }) => target.getAttribute('aria-disabled') !== 'true' && chooseInList('page', Number(current().list.page) + by);
  }

  // Once one end is typed, the other must stay too.
  byId('span').oninput = () => ENDS.forEach((end) => typedEnds.add(end));
  byId('span').onsubmit = (submit) => {
    submit.preventDefault();
    const [from, to] = ENDS.map((end) => Date.parse(byId(end).value));
    if (from < to) chooseTime({ from, to, event: '' });
    else write('span-fault', 'From must be before To.');
  };
  byId('search').onsubmit = (submit) => {
    submit.preventDefault();
    chooseInList('words', byId('words').value.trim());
  };
  byId('words').oninput = ({ target }) => !target.value && chooseInList('words', '');
}
