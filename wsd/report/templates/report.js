"use strict";

const RULES_SHOWN = 200;
const articles = [...document.querySelectorAll("article")];
const prepared = new Set();

// Plotly reads a few HTML tags in names, and the names come from the corpus.
function asText(name) {
  return name.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

function plot(element, traces, layout) {
  const common = {
    margin: { t: 6, r: 6, b: 24, l: 44 },
    font: { family: "system-ui, sans-serif", size: 12 },
    hovermode: "x unified",
    dragmode: false,
  };
  Plotly.react(element, traces, { ...common, ...layout }, { displayModeBar: false, responsive: true });
}

function plotShares(element, { values, series }) {
  const totals = values.map((_, at) => series.reduce((sum, one) => sum + one.counts[at], 0));
  const traces = series.map(({ name, colour, counts }) => ({
    type: "bar",
    name: asText(name),
    x: values.map(asText),
    y: counts.map((count, at) => count / totals[at]),
    customdata: counts,
    hovertemplate: "%{y:.0%} (%{customdata:,})",
    marker: { color: colour },
  }));
  const areDates = /^\d{4}/.test(values[0]);
  plot(element, traces, {
    barmode: "stack",
    xaxis: { type: "category", automargin: true, nticks: areDates ? 5 : values.length + 1 },
    yaxis: { tickformat: ".0%", range: [0, 1] },
  });
}

function plotHistory(element, senses) {
  const traces = senses.map(({ name, colour, counts }) => ({
    name: asText(name),
    x: counts.map((_, at) => (at ? String(at) : "seeds")),
    y: counts,
    mode: "lines+markers",
    line: { color: colour },
  }));
  plot(element, traces, { xaxis: { type: "category" }, yaxis: { rangemode: "tozero" } });
}

function listRules(section, { rules, senses }) {
  const words = section.querySelector("input").value.toLowerCase().split(/\s+/);
  const found = rules.filter(([list, , rule, sense]) => {
    const text = `${list === "top" ? "" : list} ${rule} ${senses[sense].name}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const body = section.querySelector("tbody");
  body.replaceChildren();
  for (const [list, rank, rule, sense, weight, seen, nextList] of found.slice(0, RULES_SHOWN)) {
    const counts = seen.map(([at, count]) => `${count.toLocaleString("en")} ${senses[at].name}`);
    const answer = nextList ? `→ ${nextList}` : senses[sense].name;
    const origin = counts.join(", ") || (list === "pinned" ? "" : "from similar words");
    const row = body.insertRow();
    for (const cell of [list, rank, rule, answer, weight.toFixed(2), origin]) {
      row.insertCell().textContent = cell;
    }
    row.cells[1].className = row.cells[4].className = "number";
  }
  const shown = found.length > RULES_SHOWN ? `the first ${RULES_SHOWN} of ` : "";
  section.querySelector(".found").textContent = `${shown}${found.length.toLocaleString("en")} found`;
}

// A target is drawn when it is first shown, so that a report on many opens as quickly as on one.
function prepare(article) {
  const data = JSON.parse(article.querySelector("script").textContent);
  const column = article.querySelector("select");
  if (column) {
    column.onchange = () => plotShares(article.querySelector(".shares"), data.shares[column.selectedIndex]);
    column.onchange();
  }
  const history = article.querySelector(".history");
  if (history) plotHistory(history, data.senses);
  const rules = article.querySelector(".rules");
  rules.oninput = () => listRules(rules, data);
  rules.oninput();
  prepared.add(article);
}

function showChosenTarget() {
  const chosen = articles.find((article) => `#${article.id}` === location.hash) ?? articles[0];
  for (const article of articles) article.hidden = article !== chosen;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${chosen.id}` ? "page" : null;
  }
  if (!prepared.has(chosen)) prepare(chosen);
  window.scrollTo(0, 0);
}

window.addEventListener("hashchange", showChosenTarget);
showChosenTarget();
