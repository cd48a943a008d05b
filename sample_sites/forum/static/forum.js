/** The forum's pages. It knows nothing of masking: maskproxy.json names its classes. */

import { api } from "../../common/static/api.js";
import { el, field, form } from "../../common/static/dom.js";
import { go, start } from "../../common/static/router.js";

/**
 * @typedef {{id: number, name: string, bio: string, website: string, signature: string}} Member
 * @typedef {{author: number, body: string, votes: number}} Post
 * @typedef {{id: number, title: string, tags: string[], posts: [Post, ...Post[]]}} Thread
 */

const SITE = document.title;
/** @type {Member[]} */
const members = await api("/members");

/** @param {number} id */
function memberOf(id) {
  const member = members.find((candidate) => candidate.id === id);
  if (!member) throw new Error("No such member");
  return member;
}

/** @param {Member} member */
const avatar = ({ id, name }) =>
  el("span", { class: "avatar", title: name, style: `--hue: ${id * 83}` });

/** @param {Member} member */
const nameLink = ({ id, name }) => el("a", { class: "member-name", href: `/members/${id}` }, name);

/** @param {Thread} thread */
const tags = (thread) => thread.tags.map((tag) => el("span", { class: "tag chip" }, tag));

/** @param {Thread} thread */
function threadRow(thread) {
  const author = memberOf(thread.posts[0].author);
  const link = el("a", { class: "thread-title", href: `/threads/${thread.id}` }, thread.title);
  const byline = el("p", { class: "row soft" }, "Started by", nameLink(author), ...tags(thread));
  return el(
    "li",
    { class: "entry" },
    avatar(author),
    el("div", { class: "stack" }, el("h3", {}, link), byline),
    el("span", { class: "soft" }, `Replies: ${thread.posts.length - 1}`),
  );
}

/**
 * @param {string} threadId
 * @param {Post} post
 * @param {number} number
 */
function postCard(threadId, post, number) {
  const author = memberOf(post.author);
  const votes = new Text(String(post.votes));
  const vote = async () => {
    votes.data = (await api(`/threads/${threadId}/posts/${number}/votes`, {})).votes;
  };
  const text = el("p", { class: "post-body prose" }, post.body);
  const content = el("div", { class: "stack" }, el("strong", {}, nameLink(author)), text);
  if (author.signature) content.append(el("p", { class: "signature soft" }, author.signature));
  const button = el("button", { class: "quiet", click: vote }, "Upvote · ", votes);
  return el("article", { class: "entry card" }, avatar(author), content, button);
}

async function threadsPage() {
  /** @type {Thread[]} */
  const threads = await api("/threads");
  document.title = SITE;
  const rows = el("ul", { class: "card list" }, ...threads.map(threadRow));
  return [el("h1", {}, "Latest threads"), rows];
}

/** @param {string} id */
async function threadPage(id) {
  /** @type {Thread} */
  const thread = await api(`/threads/${id}`);
  document.title = `${thread.title} · ${SITE}`;
  const cards = thread.posts.map((post, number) => postCard(id, post, number));
  const posts = el("section", { class: "stack" }, ...cards);
  const reply = form(
    "Post reply",
    async (values) => {
      posts.append(postCard(id, await api(`/threads/${id}/posts`, values), posts.children.length));
      /** @type {HTMLFormElement} */ (reply).reset();
    },
    field("Your reply", "body", { rows: 3 }),
  );
  const heading = el("h1", { class: "thread-title" }, thread.title);
  return [el("div", { class: "row" }, heading, ...tags(thread)), posts, reply];
}

/** @param {string} id */
async function memberPage(id) {
  const member = memberOf(Number(id));
  document.title = `${member.name} · ${SITE}`;
  const heading = el("h1", { class: "member-name" }, member.name);
  const card = el("section", { class: "card stack" }, avatar(member), heading);
  if (member.bio) card.append(el("p", { class: "bio prose" }, member.bio));
  if (member.website) {
    const link = el("a", { href: member.website, rel: "ugc" }, member.website);
    card.append(el("p", { class: "website" }, link));
  }
  return [card];
}

async function newThreadPage() {
  document.title = SITE;
  const draft = form(
    "Start thread",
    async (values) => go(`/threads/${(await api("/threads", values)).id}`),
    field("Title", "title"),
    field("Your post", "body", { rows: 6 }),
  );
  return [el("h1", {}, "New thread"), draft];
}

start([
  [/^\/$/, threadsPage],
  [/^\/new$/, newThreadPage],
  [/^\/threads\/(\d+)$/, threadPage],
  [/^\/members\/(\d+)$/, memberPage],
]);
