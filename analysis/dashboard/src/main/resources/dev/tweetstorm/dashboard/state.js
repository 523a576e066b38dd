// Works out everything that the page asks and shows, from the address and the server's answers. It changes nothing.
import { eventIn, listIn } from './address.js';
import { zone } from './format.js';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;

/** An open event's list has this as its term if the user wants all of the event's posts, and not those of its cause. */
export const NO_TERM = '-';

const MOST_ROWS_TO_OPEN = 100_000;
const LONGEST_WAIT = 15 * SECOND;
const SIDES = { 'mood-down': 'negative', 'mood-up': 'positive' };

/** Events are matched by overlap, as an ongoing one is found again with other bounds. */
export const isSame = (a, b) => Boolean(a && b) && a.topic === b.topic && a.kind === b.kind && a.start < b.end && b.start < a.end;

/** Two questions have one subject if they differ only in how far a live view or a growing event has moved on. */
export const isAbout = (answered, asked, part = 'subject') => Boolean(answered && asked)
  && JSON.stringify(answered[part]) === JSON.stringify(asked[part])
  && (answered.event || asked.event ? isSame(answered.event, asked.event) : true);

function mistakeIn(choice, corpus) {
  const topic = [choice.topic, eventIn(choice.event)?.topic, ...choice.compare.split(',')].find((name) => name && corpus && !corpus.topics.includes(name));
  const isTime = (text) => /^-?\d{1,14}$/.test(text);
  const list = listIn(choice);
  return [
    !corpus && `there is no corpus “${choice.corpus}” here`,
    topic && `this corpus has no topic “${topic}”`,
    choice.event && !eventIn(choice.event) && 'its event cannot be read',
    (choice.from || choice.to) && !(isTime(choice.from) && isTime(choice.to) && Number(choice.from) < Number(choice.to)) && 'its times cannot be read',
    !(/^\d{0,9}$/.test(choice.minutes) && /^\d{1,3}$/.test(list.page) && /^(|newest|negative|positive|likes)$/.test(list.sort) && /^(negative|positive)$/.test(choice.side))
      && 'one of its choices is not known',
  ].find(Boolean);
}

/** Returns the span in whole intervals, and `last`, where the corpus ends for now. */
function spanOf({ from, to, minutes }, { seconds, earliest, latest, live, rows }, now) {
  const interval = SECOND * seconds;
  const floor = (time) => Math.floor(time / interval) * interval;
  // A live run may be reading an archive, whose newest post is not near the present.
  const isCurrent = live && now - latest < Math.max(10 * MINUTE, 3 * interval);
  const last = floor(isCurrent || !latest ? now : latest) + interval;
  const suiting = isCurrent ? [15, 60, 360, 1440, 10080].find((each) => each >= seconds / 4) ?? 0 : rows > MOST_ROWS_TO_OPEN ? 10080 : 0;
  const length = !latest ? 0 : Number(minutes || suiting);
  const [start, end] = from ? [Number(from), Number(to)] : [length > 0 ? last - MINUTE * length : Math.min(earliest || last, last - interval), last];
  return { from: floor(start), to: -floor(-end), last, interval, isPinned: Boolean(from), minutes: from ? null : length };
}

/** Says whether the figures keep up with a run, and how far they reach. */
function progressOf({ live, latest, seconds, settledAt, uncountedSince }, now) {
  const isWaiting = uncountedSince !== null && now - uncountedSince > LONGEST_WAIT;
  const readsOldPosts = live && latest > 0 && now - latest > 2 * MINUTE + SECOND * seconds && now - settledAt < LONGEST_WAIT;
  return { isBehind: isWaiting || readsOldPosts, waitingSince: isWaiting ? uncountedSince : null, reach: latest && Math.min(latest + SECOND * seconds, settledAt) };
}

/** Returns the reason whose posts are listed, as a query. An event opens on its cause. */
function reasonOf(term, open, reasons, side) {
  const sentiment = open ? SIDES[open.kind] : side;
  const ofTerm = (words) => ({ term: words, sentiment, query: `"${words.replace(/[\\"*]/g, '\\$&')}" -sentiment:unknown` });
  if (term) return term === NO_TERM ? null : ofTerm(term);
  if (open?.source?.query) return { source: open.source, query: open.source.query };
  return open && reasons?.terms.length > 0 ? ofTerm(reasons.terms[0].term) : null;
}

/** `answers` has each question's latest answer by its name, with the question that it is to. */
export function derive(choice, answers, sentence) {
  const catalog = answers.catalog?.answer ?? { corpora: [] };
  const corpus = catalog.corpora.find((each) => each.corpus === choice.corpus);
  const mistake = choice.corpus && catalog.corpora.length > 0 && mistakeIn(choice, corpus);
  const questions = { catalog: { subject: [], params: {} } };
  const answerTo = (name, part) => (isAbout(answers[name]?.question, questions[name], part) ? answers[name].answer : undefined);
  const page = { choice, catalog, corpus, mistake, questions, answerTo };
  if (!corpus || mistake) return page;

  const span = spanOf(choice, corpus, catalog.now);
  const place = [corpus.corpus, span.minutes ?? [span.from, span.to]];
  const inSpan = { corpus: corpus.corpus, from: span.from, to: span.to, zone, ...(span.minutes === 0 && { whole: 1 }) };
  questions.events = { subject: [place, choice.topic], params: { ...inSpan, topic: choice.topic === 'all' ? '' : choice.topic } };
  questions.health = { subject: [corpus.corpus], params: { corpus: corpus.corpus } };
  if (sentence.trim()) questions.try = { subject: [corpus.corpus, sentence], params: { corpus: corpus.corpus }, body: sentence };

  const named = eventIn(choice.event);
  const known = (answers.events?.question.params.corpus === corpus.corpus && answers.events.answer.events) || [];
  const open = known.find((event) => isSame(event, named))
    // An event can change its kind as it grows, as when a surge turns out to be of complaints.
    ?? (answerTo('events') && known.find((event) => event.start <= named?.end - (named?.end - named?.start) / 2 && isSame({ ...event, kind: named.kind }, named)))
    ?? named;
  const topic = open?.topic ?? choice.topic;
  questions.mood = {
    subject: [place, topic, choice.compare], table: place,
    params: { ...inSpan, topic, compare: choice.compare, offset: -MINUTE * new Date(span.to).getTimezoneOffset() },
  };

  questions.themes = { subject: [place, topic], params: { ...inSpan, topic } };
  const scope = open ? { corpus: corpus.corpus, topic, from: open.start, to: open.end } : { ...inSpan, topic };
  const about = open ? [corpus.corpus] : [place, topic];
  questions.why = { event: open, subject: [about, open ? '' : choice.side], params: { ...scope, event: open?.id ?? '', sentiment: choice.side } };

  const list = listIn(choice);
  const reason = reasonOf(list.term, open, answerTo('why'), choice.side);
  const ofList = { sort: list.sort || SIDES[open?.kind] || 'newest', words: list.words, reason: reason?.query ?? '', sentiment: reason?.sentiment ?? '', page: list.page };
  const awaitsCause = open && !list.term && !reason && !answerTo('why');
  if (!awaitsCause) questions.posts = { event: open, subject: [about, ofList], params: { ...scope, ...ofList } };
  return { ...page, span, topic, open, reason, list: ofList, progress: progressOf(corpus, catalog.now) };
}
