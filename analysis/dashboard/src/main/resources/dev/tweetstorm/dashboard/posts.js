// The list of posts, and the verdict on a sentence.
import { byId, element, fill, moment, signed, whole, write } from './format.js';
import { ask } from './server.js';

const LABELS = ['negative', 'neutral', 'positive', 'irrelevant'];

const verdictOf = ({ sentiment, score }) => element('b', sentiment, sentiment === 'unknown' ? 'cannot judge' : `${signed(score)} ${sentiment}`);

const timeOf = ({ time, undated, url }) => {
  const shown = element('time', '', undated ? 'no date' : moment(time));
  return url ? Object.assign(element('a', '', shown), { href: url, target: '_blank', rel: 'noreferrer', title: 'Open the original' }) : shown;
};
const numberOf = ({ identical, identicalAtLeast }) => (identical > 1 ? [element('b', 'identical', `${whole(identical)}${identicalAtLeast ? ' or more' : ''} with this text`)] : []);

/** Lets a reader put a post's label right. Such a label can teach a model, and corrects no figure. */
function corrector(post, params) {
  const option = (label) => Object.assign(element('option', '', label ? `checked as ${label}` : 'not checked'), { value: label });
  const select = Object.assign(element('select', '', ...['', ...LABELS].map(option)), { value: post.checked ?? '' });
  select.setAttribute('aria-label', 'A person’s label');
  select.onchange = () => ask('labels', { params, json: [{ id: post.id, key: post.key, topic: params.topic, label: select.value, isDrawn: false }] })
    .catch((error) => select.replaceWith(element('span', 'negative', `Not saved: ${error.message}.`)));
  return select;
}

const checkOf = ({ checked }) => (checked ? [element('b', '', `checked as ${checked}`)] : []);
export const postItem = (post) => itemWith(post, checkOf(post));
const itemWith = (post, check) => element(
  'li', '', element('p', '', post.text), element('small', '', verdictOf(post), ...check, element('bdi', '', post.author ?? ''), ...numberOf(post), timeOf(post)),
);

function describe({ term, sentiment, source }) {
  if (source) return source.isAccount ? 'posts by the account behind this event' : 'posts with the words of the post behind this event';
  return `${sentiment ?? 'labelled'} posts with “${term}”`;
}

export function showPosts(answer, { open, reason, corpus, topic, list: { page, words } }) {
  write('posts-title', open ? 'What did people say in this event?' : 'What did people say?');
  if (!answer) return;
  const { posts, more, mistake, remarks, total, writable } = answer;
  const item = (post) => (writable ? itemWith(post, [corrector(post, { corpus: corpus.corpus, topic })]) : postItem(post));
  write('query-note', mistake ? `There is a mistake ${mistake.replace(/^(?!in )/, 'here: ')}` : remarks.join(' '));
  byId('query-note').className = mistake ? 'negative' : 'soft';
  const which = `${reason ? describe(reason) : 'posts'}${words ? ' that match' : ''}`;
  write('total', total >= 0 ? `${whole(total)} ${total === 1 ? which.replace('posts', 'post').replace(/match$/, 'matches') : which}` : '');
  byId('all-posts').hidden = !reason;
  fill(byId('posts'), [posts, mistake], () => (posts.length > 0 || mistake ? posts.map(item) : [element('li', 'soft', 'There are no such posts in this time.')]));
  write('page', `Page ${Number(page) + 1}`);
  // A disabled button would lose the focus.
  byId('previous').setAttribute('aria-disabled', Number(page) === 0);
  byId('next').setAttribute('aria-disabled', !more);
}

export function showVerdict(answer, fault) {
  const by = answer && `by ${answer.model}${answer.live && answer.live !== answer.model ? `; the run uses ${answer.live}, which this dashboard cannot load` : ''}`;
  fill(byId('verdict'), [answer, fault?.message], () => (answer ? [verdictOf(answer), element('small', '', by)] : fault ? [element('span', 'negative', `Not scored: ${fault.message}.`)] : []));
}
