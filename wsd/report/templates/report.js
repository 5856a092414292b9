// Showing one target at a time.

const drawn = new Set();

function draw(article) {
  const each = (selector, act) => article.querySelectorAll(selector).forEach(act);
  if (drawn.has(article)) {
    each(".chart", (chart) => Plotly.Plots.resize(chart)); // a hidden chart misses changes of size
    return;
  }
  each(".line-table", (place) => drawLines(place, article));
  each(".rules", (section) => drawRules(section, article));
  each(".shares", (section) => plotShares(section, dataOf(article)));
  each(".history", (section) => plotHistory(section, dataOf(article)));
  drawn.add(article);
}

function showChosenTarget() {
  const chosen = articles.find((article) => `#${article.id}` === location.hash) ?? articles[0];
  for (const article of articles) article.hidden = article !== chosen;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${chosen.id}` ? "page" : null;
  }
  draw(chosen);
  return chosen;
}

window.addEventListener("hashchange", () => {
  // The keyboard goes on from the target, and not through the rest of the links.
  showChosenTarget().querySelector("h2").focus({ preventScroll: true });
  window.scrollTo(0, 0);
});
showChosenTarget();
