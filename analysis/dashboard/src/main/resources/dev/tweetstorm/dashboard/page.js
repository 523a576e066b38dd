// Holds the page's state, and after every change asks what follows from it and draws it.
import { choose, chosen, eventIn } from './address.js';
import { Chart } from './chart.js';
import { showControls, wireControls } from './controls.js';
import { showEvents, showMarks, showReasons } from './events.js';
import { byId } from './format.js';
import { showHealth } from './health.js';
import { showPosts, showVerdict } from './posts.js';
import { answers, faults, follow } from './server.js';
import { saveCsv, savePng } from './snapshots.js';
import { MINUTE, SECOND, derive, isAbout } from './state.js';
import { showStatus } from './status.js';
import { showThemes } from './themes.js';
import { showLevel, showTopics } from './topics.js';

const PERIODS = { catalog: SECOND, mood: SECOND, health: 2 * SECOND, events: 3 * SECOND, posts: 3 * SECOND, why: 8 * SECOND, themes: 15 * SECOND, try: MINUTE };
const CARDS = { mood: 'mood-card', events: 'events-card', why: 'why-card', posts: 'posts-card', themes: 'themes-card' };

const followers = Object.entries(PERIODS).map(([name, period]) => [name, follow(name, period, isAbout, update)]);
const dark = matchMedia('(prefers-color-scheme: dark)');
let sentence = '';
let page;

const chart = new Chart(byId('chart'), update);

/** Returns what the chart shows, if that is of the current subject. */
function plotted() {
  const mood = page.answerTo('mood');
  const view = answers.mood?.question.params;
  const { events = [], holes = [] } = page.answerTo('events') ?? {};
  return mood && {
    mood,
    view,
    open: page.open,
    events: events.filter((event) => (view.topic === 'all' || event.topic === view.topic) && event.end > view.from && event.start < view.to),
    holes: holes.filter(({ topic }) => topic === 'all' || topic === view.topic),
  };
}

/** Returns a change to the address that follows from the answers, if one is due. */
function correction({ choice, catalog, open }) {
  if (!choice.corpus && catalog.corpora.length > 0) return { corpus: catalog.corpora[0].corpus };
  if (!open || open.id === choice.event) return null;
  // A link that was made while its event was going on grows with it.
  const margin = Number(choice.to) - eventIn(choice.event).end;
  return { event: open.id, ...(choice.to && margin >= 0 && open.end > Number(choice.to) && { to: open.end + Math.max(margin, MINUTE) }) };
}

/** A card whose content is not of its heading fades, and is hidden if its answer is slow or fails. */
function markCard(id, isCurrent, hasFailed) {
  byId(id).setAttribute('aria-busy', !isCurrent);
  byId(id).classList.toggle('failed', !isCurrent && hasFailed);
}

function update() {
  page = derive(chosen(), answers, sentence);
  const change = correction(page);
  if (change) return choose(change, false);
  followers.forEach(([name, ask]) => ask(page.questions[name]));
  showStatus(page);
  if (!page.span) return;

  const isAway = Object.keys(faults).length > 0;
  Object.entries(CARDS).forEach(([name, id]) => markCard(id, Boolean(page.answerTo(name)), isAway));
  markCard('topics-card', Boolean(page.answerTo('mood', 'table')), isAway);
  const plot = plotted();
  showControls(page, Boolean(plot));
  showTopics(page.answerTo('mood', 'table'), page);
  showLevel(page.answerTo('mood'), page);
  if (plot) {
    chart.draw(plot, dark.matches);
    showMarks(plot, chart);
  }
  showEvents(page.answerTo('events'), page);
  showReasons(page.answerTo('why'), page);
  showPosts(page.answerTo('posts'), page);
  showThemes(page.answerTo('themes'));
  showHealth(page.answerTo('health'));
  showVerdict(page.answerTo('try'), faults.try);
}

wireControls(() => page, chart);
byId('png').onclick = () => plotted() && savePng(plotted(), chart);
byId('csv').onclick = () => plotted() && saveCsv(plotted());
let pause;
byId('sentence').oninput = ({ target }) => {
  clearTimeout(pause);
  pause = setTimeout(() => {
    sentence = target.value;
    update();
  }, 200);
};
addEventListener('popstate', update);
dark.onchange = update;
setInterval(() => showStatus(page), SECOND / 2);
update();
