// Shows the posts of a random sample one at a time, stores their labels, and shows the interval that those give.
import { byId, whole, write } from './format.js';
import { ask } from './server.js';

const RETRY_MILLIS = 2000;
const buttons = [...byId('answers').querySelectorAll('button')];
const address = new URLSearchParams(location.search);
const params = { corpus: address.get('corpus'), topic: address.get('topic') || 'all' };

const waiting = [];
const done = [];
/** These labels are not stored yet. Those of one post are in the order in which they were given. */
const unsent = [];
let isBusy = false;
let isExhausted = false;

function trouble(message) {
  byId('trouble').hidden = !message;
  write('trouble', message ?? '');
}

function show() {
  const [post] = waiting;
  write('question', !post ? (isExhausted ? 'Every post has a label' : 'Drawing posts at random')
    : post.topic ? `What does this post think of “${post.topic}”?` : 'What is the sentiment of this post?');
  write('text', post?.text ?? '');
  byId('text').scrollTop = 0;
  buttons.forEach((button) => (button.disabled = button.value ? !post : done.length === 0));
  write('progress', `${whole(done.length)} labelled${unsent.length > 0 ? ', saving' : ''}`);
}

function showFigures({ negativeLow, negativeHigh, checked, posts }) {
  if (negativeLow === null) return write('estimate', 'There are no scored posts');
  const subject = `${whole(posts)} posts${params.topic === 'all' ? '' : ` on “${params.topic}”`}`;
  write('estimate', `Between ${Math.round(100 * negativeLow)} and ${Math.round(100 * negativeHigh)}% of the ${subject} are negative`);
  Object.assign(byId('interval').style, { marginLeft: `${100 * negativeLow}%`, width: `${100 * (negativeHigh - negativeLow)}%` });
  write('basis', `${checked ? `This 95% interval rests on ${whole(checked)} labels` : 'This is the model’s figure with its usual error, until there are ten labels'}. About 200 give five points either way.`);
}

/** Stores what is waiting, and then draws more posts if none are left. It tries again until that works. */
async function catchUp() {
  if (isBusy) return;
  isBusy = true;
  try {
    while (unsent.length > 0 || (waiting.length === 0 && !isExhausted)) {
      const count = Math.min(unsent.length, 100);
      if (count > 0) {
        await ask('labels', { params, json: unsent.slice(0, count) });
        unsent.splice(0, count);
        showFigures((await ask('review', { params })).figures);
      } else {
        const drawn = await ask('draw', { params, json: {} });
        // A post that was taken back meanwhile is waiting already.
        waiting.push(...drawn.filter(({ key }) => !waiting.some((post) => post.key === key)));
        isExhausted = drawn.length === 0;
      }
      trouble();
      show();
    }
  } catch (error) {
    trouble(`${error.message}.${unsent.length > 0 ? ` ${whole(unsent.length)} labels are not saved yet.` : ''}`);
    if (!error.isRefusal) setTimeout(catchUp, RETRY_MILLIS);
  }
  isBusy = false;
}

/** An empty label takes the last one back. */
function answer(label) {
  const post = label ? waiting.shift() : done.pop();
  if (label) done.push(post);
  else waiting.unshift(post);
  unsent.push({ id: post.id, key: post.key, topic: post.topic, label, isDrawn: true });
  show();
  catchUp();
}

buttons.forEach((button) => (button.onclick = () => answer(button.value)));
addEventListener('keydown', ({ key, repeat, ctrlKey, metaKey, altKey }) => {
  if (!repeat && !ctrlKey && !metaKey && !altKey) buttons.find((button) => button.getAttribute('aria-keyshortcuts') === key.toLowerCase())?.click();
});
addEventListener('beforeunload', (event) => unsent.length > 0 && event.preventDefault());

try {
  params.corpus ||= (await ask('catalog', { params: {} })).corpora[0]?.corpus ?? '';
  byId('back').href = `.#${new URLSearchParams(params)}`;
  showFigures((await ask('review', { params })).figures);
  catchUp();
} catch (error) {
  trouble(`${error.message}.`);
}
