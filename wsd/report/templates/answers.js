// The senses that the reader chooses, and the sheet that takes them to `wsd correct`.

const footer = document.getElementById("answers");
// Per target, a sense by each line's key. Copies of a text have one key, and so one answer.
const answers = new Map(articles.map((article) => [article, new Map()]));
let mayBeLost = false;

// `wsd correct` makes a new version, so the next report starts without the answers it has used.
function storageName({ dataset }) {
  return JSON.stringify(["wsd answers", common.store, dataset.name, dataset.version]);
}

function stored(article) {
  return new Map(JSON.parse(localStorage.getItem(storageName(article))));
}

function restoreAnswers() {
  try {
    for (const article of articles) answers.set(article, stored(article));
  } catch {
    // The browser keeps nothing for this page. `setAnswers` finds that out too.
  }
  showAnswers();
}

// An empty sense takes the answer back.
function setAnswers(article, keys, sense) {
  const own = answers.get(article);
  for (const key of keys) sense ? own.set(key, sense) : own.delete(key);
  try {
    if (own.size) localStorage.setItem(storageName(article), JSON.stringify([...own]));
    else localStorage.removeItem(storageName(article));
  } catch {
    mayBeLost = true;
  }
}

// Only this page's lines: an earlier report on the same model may have shown others, or have
// taken an answer for a line that an audit has drawn since.
function answeredLines() {
  return articles.filter((article) => answers.get(article).size).flatMap((article) => {
    const { lines, choices, header, audited } = dataOf(article);
    return [...new Map(lines.map((line) => [line.key, line])).values()].flatMap(({ key, cells }) => {
      const choice = choices.find(({ name }) => name === answers.get(article).get(key));
      const filled = (cell, at) => (header[at] === "sense" ? choice.cell : cell);
      return choice && !audited.includes(key) ? [{ article, key, header, cells: cells.map(filled) }] : [];
    });
  });
}

function showAnswers() {
  for (const chooser of document.querySelectorAll("select.answer")) showAnswer(chooser, chooser.closest("article"));
  const count = answeredLines().length;
  footer.classList.toggle("filled", count > 0);
  footer.querySelector("[role=status]").textContent = count ? counted(count, "answer") : "";
  footer.querySelector(".file").textContent = "SHEET"; // an earlier download may lack an answer
}

function showAnswer(chooser, article) {
  chooser.value = answers.get(article).get(chooser.dataset.key) ?? "";
  chooser.classList.toggle("chosen", chooser.value !== "");
}

function senseChooser(article, { key }) {
  if (dataOf(article).audited.includes(key)) return element("span.quiet", "in an audit");
  const options = dataOf(article).choices.map(({ name }) => new Option(name, name));
  const chooser = element("select.answer", new Option("–", ""), ...options);
  chooser.dataset.key = key;
  chooser.ariaLabel = "Right sense";
  chooser.autocomplete = "off";
  chooser.onchange = () => {
    setAnswers(article, [key], chooser.value);
    showAnswers();
  };
  showAnswer(chooser, article);
  return chooser;
}

footer.querySelector(".download").onclick = () => {
  const lines = answeredLines();
  const quoted = (cell) => `"${cell.replaceAll('"', '""')}"`;
  const rows = [lines[0].header, ...lines.map(({ cells }) => cells.map(quoted))];
  // Without the mark at the start, Excel does not read UTF-8.
  const sheet = new Blob(["\ufeff", ...rows.map((cells) => `${cells.join(",")}\r\n`)], { type: "text/csv" });
  // A browser would rename a second file of one name, and the command would then read the first.
  const name = `corrections-${new Date().toISOString().slice(0, 19).replace(/[-:]/g, "")}.csv`;
  Object.assign(element("a"), { href: URL.createObjectURL(sheet), download: name }).click();
  footer.querySelector(".file").textContent = name;
  mayBeLost = false;
};

footer.querySelector(".clear").onclick = () => {
  const lines = answeredLines();
  if (!confirm(`Clear ${counted(lines.length, "answer")}?`)) return;
  for (const { article, key } of lines) setAnswers(article, [key], "");
  showAnswers();
};

window.addEventListener("storage", restoreAnswers); // another tab has the same report open
window.addEventListener("pageshow", () => mayBeLost || restoreAnswers());
window.addEventListener("beforeunload", (event) => {
  if (mayBeLost && answeredLines().length) event.preventDefault();
});
