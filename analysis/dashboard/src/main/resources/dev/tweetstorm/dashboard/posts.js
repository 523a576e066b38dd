// The list of posts, and the verdict on a sentence.
import { byId, element, fill, moment, signed, whole, write } from './format.js';

const verdictOf = ({ sentiment, score }) => element('b', sentiment, sentiment === 'unknown' ? 'cannot judge' : `${signed(score)} ${sentiment}`);

const timeOf = ({ time, undated, url }) => {
  const shown = element('time', '', undated ? 'no date' : moment(time));
  return url ? Object.assign(element('a', '', shown), { href: url, target: '_blank', rel: 'noreferrer', title: 'Open the original' }) : shown;
};
const numberOf = ({ identical, identicalAtLeast }) => (identical > 1 ? [element('b', 'identical', `${whole(identical)}${identicalAtLeast ? ' or more' : ''} with this text`)] : []);

export const postItem = (post) => element(
  'li', '', element('p', '', post.text), element('small', '', verdictOf(post), element('bdi', '', post.author ?? ''), ...numberOf(post), timeOf(post)),
);

function describe({ term, sentiment, source }) {
  if (source) return source.isAccount ? 'posts by the account behind this event' : 'posts with the words of the post behind this event';
  return `${sentiment ?? 'labelled'} posts with “${term}”`;
}

export function showPosts(answer, { open, reason, list: { page, words } }) {
  write('posts-title', open ? 'What did people say in this event?' : 'What did people say?');
  if (!answer) return;
  const { posts, more, mistake, remarks, total } = answer;
  write('query-note', mistake ? `There is a mistake ${mistake.replace(/^(?!in )/, 'here: ')}` : remarks.join(' '));
  byId('query-note').className = mistake ? 'negative' : 'soft';
  const which = `${reason ? describe(reason) : 'posts'}${words ? ' that match' : ''}`;
  write('total', total >= 0 ? `${whole(total)} ${total === 1 ? which.replace('posts', 'post').replace(/match$/, 'matches') : which}` : '');
  byId('all-posts').hidden = !reason;
  fill(byId('posts'), [posts, mistake], () => (posts.length > 0 || mistake ? posts.map(postItem) : [element('li', 'soft', 'There are no such posts in this time.')]));
  write('page', `Page ${Number(page) + 1}`);
  // A disabled button would lose the focus.
  byId('previous').setAttribute('aria-disabled', Number(page) === 0);
  byId('next').setAttribute('aria-disabled', !more);
}

export function showVerdict(answer, fault) {
  const by = answer && `by ${answer.model}${answer.live && answer.live !== answer.model ? `; the run uses ${answer.live}, which this dashboard cannot load` : ''}`;
  fill(byId('verdict'), [answer, fault?.message], () => (answer ? [verdictOf(answer), element('small', '', by)] : fault ? [element('span', 'negative', `Not scored: ${fault.message}.`)] : []));
}
