// Draws the page from the reader's edits, and again after each one.
"use strict";

const [FOUND_SHOWN, MINE_SHOWN, MORE_FILMS, FEW_RATINGS] = [6, 30, 10, 20];
const [STARTERS, TASTES_SHOWN] = matchMedia("(min-width: 56rem)").matches ? [3, 12] : [2, 6];
const $ = (id) => document.getElementById(id);

let edits = loadEdits();
let belief = believe(edits);
let [listLength, startersPassed, allTastes, stored] = [DATA.count, 0, false, storeEdits(edits)];
const undoable = [];
const tasteRows = MODEL.names.map((name, trait) => tasteRow(name, trait, (amount) => stateTaste(name, amount)));

function edit(changes, words) {
  if (words) undoable.push({ marks: edits.marks, stated: edits.stated });
  edits = { ...edits, ...changes };
  stored = storeEdits(edits);
  belief = believe(edits);
  drawFilms();
  if (words) announce(words);
}

function announce(words) {
  const best = [...$("recommended").querySelectorAll("bdi")].slice(0, 3).map((title) => title.textContent);
  $("did").textContent = words;
  $("top").textContent = best.length ? `Now first: ${best.join(", ")}` : "";
  $("undo").disabled = !undoable.length;
  $("bar").hidden = false;
}

const replaced = (pairs, key, value) => [...pairs.filter(([other]) => other !== key), [key, value]];

function markFilm(film, mark) {
  const did = mark === null ? "Forgot" : mark === SEEN ? "Seen:" : `You gave ${outOfFive(mark)} to`;
  edit({ marks: replaced(edits.marks, film.id, mark) }, `${did} ${film.title}.`);
  orderTastes();
}

function stateTaste(name, amount) {
  edit({ stated: replaced(edits.stated, name, amount) }, `${capital(name)}: ${STATED_WORDS[2 * amount + 2]}.`);
}

/** Replaces a list's cards. The keyboard stays on its film or, if that has left, on the one in its place. */
function fill(list, films, options = () => ({})) {
  const before = [...list.children].map((card) => card.dataset.id);
  const held = list.contains(document.activeElement) && document.activeElement.closest(".film");
  const control = held && [...held.querySelectorAll("button")].indexOf(document.activeElement);
  const cards = films.map((film, k) => filmCard(film, belief.marks.get(film.id), (mark) => markFilm(film, mark), options(film, k)));
  for (const card of cards) card.classList.toggle("new", before.length > 0 && !before.includes(card.dataset.id));
  list.replaceChildren(...cards);
  if (!held) return;
  const same = cards.find((card) => card.dataset.id === held.dataset.id);
  const next = same ?? cards[Math.min(before.indexOf(held.dataset.id), cards.length - 1)];
  (next?.querySelectorAll("button")[control] ?? list.closest("section")).focus({ preventScroll: true });
}

const verdictOn = (film) => judge(MODEL, belief.person, belief.tastes, film);

function drawFilms() {
  const [films, said] = [ranked(belief, edits), new Set()];
  fill($("recommended"), films.slice(0, listLength), (film, k) => ({ verdict: verdictOn(film), prefix: `${k + 1}. `, said }));
  $("base").textContent = `Your chance of liking a film starts at ${percent(sigmoid(belief.person.base))}%, and each reason adds or takes away points.`;
  $("nothing").hidden = films.length > 0;
  $("clear-filters").hidden = !(edits.genres.length || edits.firstYear || edits.lastYear);
  $("more").hidden = films.length <= listLength;
  tasteRows.forEach((row, trait) => row.show(belief.tastes[trait]));
  drawFound();
  drawMine();
}

function drawFound() {
  const query = $("search").value.trim();
  const starting = !query && DATA.marks.length < FEW_RATINGS;
  const unseen = starting ? BEST_KNOWN.filter((film) => !belief.marks.has(film.id)) : [];
  if (startersPassed >= unseen.length) startersPassed = 0;
  const found = query ? search(query) : unseen.slice(startersPassed, startersPassed + STARTERS);
  fill($("found"), found.slice(0, FOUND_SHOWN), (film) => (query ? { verdict: verdictOn(film) } : {}));
  let note = starting && found.length ? "Or start with these. Have you seen them?" : "";
  if (query) note = found.length ? `${plural(found.length, "film")} found.` : `No film here has that title. ${DATA.extent}`;
  if (found.length > FOUND_SHOWN) note += ` These are the best-known ${FOUND_SHOWN}.`;
  $("found-note").textContent = note;
  $("others").hidden = unseen.length <= STARTERS;
}

function drawMine() {
  const ids = [...new Set([...edits.marks.map(([id]) => id).reverse(), ...belief.marks.keys()])].filter((id) => belief.marks.has(id));
  const [summary, list, note] = $("mine").children;
  summary.textContent = `Your films: ${belief.ratings.length.toLocaleString("en")} rated, ${(ids.length - belief.ratings.length).toLocaleString("en")} only seen`;
  $("basis").textContent = belief.ratings.length ? `From ${plural(belief.ratings.length, "rating")} of yours.` : "";
  fill(list, $("mine").open ? ids.slice(0, MINE_SHOWN).map((id) => BY_ID.get(id)) : []);
  note.textContent = ids.length > MINE_SHOWN ? "Search above for any of the others." : "";
  $("kept").textContent = stored ? "This browser remembers your edits." : "This browser will forget your edits when you leave.";
  $("save").disabled = !belief.ratings.length && !belief.stated.some(Boolean);
  $("stale").hidden = !DATA.marks.length || !edits.marks.length;
  $("reset").disabled = !edits.marks.length && !edits.stated.length;
}

/** Stated tastes first, then the clearest. It is not called while a slider moves, so rows keep still. */
function orderTastes() {
  const query = plain($("trait-search").value).trim();
  const clarity = ({ stated, basis, stars, spread }) => (stated ? 1e3 : 0) + (basis === "films" ? 1 + Math.abs(stars) / spread : 0);
  const fitting = DATA.traitOrder
    .filter((trait) => plain(MODEL.names[trait]).includes(query))
    .sort((one, other) => clarity(belief.tastes[other]) - clarity(belief.tastes[one]));
  const shown = allTastes || query ? fitting : fitting.slice(0, Math.max(TASTES_SHOWN, belief.stated.filter(Boolean).length));
  $("taste-rows").replaceChildren(...shown.map((trait) => tasteRows[trait].element));
  $("tastes-note").textContent = fitting.length ? "" : query ? "No taste has that name." : "This catalogue has no traits.";
  $("all-tastes").hidden = Boolean(query) || fitting.length <= TASTES_SHOWN;
  $("all-tastes").textContent = allTastes ? "Show fewer" : `Show all ${fitting.length} tastes`;
}

function drawAll() {
  const genres = [...new Set(DATA.genres.flat())].sort().map((genre) => [genre]);
  const choices = [[], ...[DATA.filters.genres].filter((several) => several.length > 1), ...genres];
  $("genre").replaceChildren(...choices.map((choice) => new Option(choice.join(" or ") || "Any", JSON.stringify(choice))));
  $("genre").value = JSON.stringify(edits.genres);
  [$("first-year").value, $("last-year").value] = [edits.firstYear, edits.lastYear];
  drawFilms();
  orderTastes();
}

function save() {
  const text = `[\n${savedRows(belief).map((row) => JSON.stringify(row)).join(",\n")}\n]\n`;
  make("a", { href: URL.createObjectURL(new Blob([text], { type: "application/json" })), download: DATA.savedAs }).click();
}

/** Another tab, or this one before Back, may have stored newer edits. */
function catchUp() {
  if (stored) belief = believe((edits = loadEdits()));
  drawAll();
}

$("search").oninput = drawFound;
$("trait-search").oninput = orderTastes;
$("mine").ontoggle = drawMine;
$("save").onclick = save;
$("genre").onchange = () => edit({ genres: JSON.parse($("genre").value) });
$("first-year").oninput = $("last-year").oninput = () => edit({ firstYear: $("first-year").value, lastYear: $("last-year").value });
$("others").onclick = () => {
  startersPassed += STARTERS;
  drawFound();
};
$("all-tastes").onclick = () => {
  allTastes = !allTastes;
  orderTastes();
};
$("more").onclick = () => {
  const firstNew = listLength;
  listLength += MORE_FILMS;
  drawFilms();
  $("recommended").children[firstNew].querySelector("button").focus();
};
$("clear-filters").onclick = () => {
  edit({ genres: [], firstYear: "", lastYear: "" });
  drawAll();
  $("genre").focus();
};
$("reset").onclick = () => {
  edit({ marks: [], stated: [] }, "Your edits are discarded.");
  orderTastes();
  $("undo").focus();
};
$("undo").onclick = () => {
  edit(undoable.pop());
  orderTastes();
  announce("Undone.");
  if (!undoable.length) $("top").focus();
};
addEventListener("pageshow", (event) => event.persisted && catchUp());
addEventListener("storage", (event) => event.key === DATA.key && catchUp());

$("command").textContent = DATA.command;
$("notes").append(...DATA.notes.map((note) => make("p", {}, note)));
$("unmatched").hidden = !DATA.unmatched.length;
$("unmatched").firstChild.textContent = `Not matched: ${plural(DATA.unmatchedCount, "film")} of your file`;
$("unmatched").lastChild.append(...DATA.unmatched.map((words) => make("li", {}, words)));
drawAll();
