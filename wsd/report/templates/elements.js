// What every part draws with. Strings only ever become text, since most come from the corpus.

const common = JSON.parse(document.getElementById("common").textContent);
const articles = [...document.querySelectorAll("article")];
const parsed = new Map();

// A target's data is read when it is first needed, so a report on many opens as quickly as on one.
function dataOf(article) {
  if (!parsed.has(article)) parsed.set(article, JSON.parse(article.querySelector("script").textContent));
  return parsed.get(article);
}

// `kind` is a tag with its classes, as in "td.number".
function element(kind, ...children) {
  const [tag, ...classes] = kind.split(".");
  const made = document.createElement(tag);
  if (classes.length) made.className = classes.join(" ");
  made.append(...children);
  return made;
}

function table(headings, rows) {
  const body = rows.map((cells) => element("tr", ...cells));
  return element("table", element("thead", element("tr", ...headings)), element("tbody", ...body));
}

function senseNamed(data, name) {
  return data.senses.find((sense) => sense.name === name) ?? { ...NO_SENSE, name: name ?? NO_SENSE.name };
}

function chip({ name, colour }) {
  const dot = element("i");
  dot.style.background = colour;
  return element("span.chip", dot, name);
}

function number(count) {
  return count.toLocaleString("en");
}

function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

// The sense that a rule speaks for, or the list that it hands over to.
function outcome(data, sense, nextList) {
  return nextList ? `→ ${nextList}` : chip(data.senses[sense]);
}
