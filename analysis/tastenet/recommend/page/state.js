// The page's data, the reader's edits, and what follows from both.
"use strict";

const DATA = JSON.parse(document.getElementById("data").textContent);
const MODEL = DATA.model;
const SEEN = "seen"; // a film's mark is its stars, SEEN if it has none, or null if it is unseen

/** Without case, accents or punctuation, and with a space at each end. */
const plain = (text) => ` ${text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f'’]/g, "").replace(/[^\p{L}\p{N}]+/gu, " ").trim()} `;

const FILMS = DATA.films.map(([id, name, year, aliases, genres, count, listed, quality, reliability, traits, strengths]) => {
  const title = year === null ? name : `${name} (${year})`;
  return { id, name, year, title, aliases, genres: DATA.genres[genres], count, listed, quality, reliability, traits, strengths };
});
const BY_ID = new Map(FILMS.map((film) => [film.id, film]));
const BEST_KNOWN = FILMS.toSorted((one, other) => other.count - one.count);
for (const film of FILMS) film.words = plain(`${film.title} ${film.aliases}`);

/** Only what the reader changed is kept in the browser, never their file. */
function noEdits() {
  return { marks: [], stated: [], ...DATA.filters };
}

function loadEdits() {
  try {
    return { ...noEdits(), ...JSON.parse(localStorage.getItem(DATA.key)) };
  } catch {
    return noEdits();
  }
}

/** False where the browser refuses to store anything. */
function storeEdits(edits) {
  try {
    localStorage.setItem(DATA.key, JSON.stringify(edits));
    return true;
  } catch {
    return false;
  }
}

function believe(edits) {
  const marks = new Map([...DATA.marks, ...edits.marks].filter(([id]) => BY_ID.has(id)));
  for (const [id, mark] of marks) if (mark === null) marks.delete(id);
  const amounts = new Map([...DATA.stated, ...edits.stated]);
  const stated = MODEL.names.map((name) => amounts.get(name) ?? 0);
  const ratings = [...marks].filter(([, mark]) => mark !== SEEN).map(([id, stars]) => [BY_ID.get(id), stars]);
  const person = readPerson(MODEL, ratings, stated);
  return { marks, stated, ratings, person, tastes: readTastes(MODEL, person, ratings, stated) };
}

/** Every film that may be listed, best first. A year counts once it has four digits. */
function ranked({ marks, person }, { genres, firstYear, lastYear }) {
  const [first, last] = [firstYear, lastYear].map((year) => (/^\d{4}$/.test(year) ? Number(year) : null));
  const inYears = ({ year }) => (first === null || (year !== null && year >= first)) && (last === null || (year !== null && year <= last));
  return FILMS.filter((film) => film.listed && !marks.has(film.id) && inYears(film))
    .filter((film) => !genres.length || genres.some((genre) => film.genres.includes(genre)))
    .map((film) => [logOdds(person, film), film])
    .sort((one, other) => other[0] - one[0])
    .map(([, film]) => film);
}

/** Films that have a word starting with each word of the query: exact titles first, then the best known. */
function search(query) {
  const wanted = plain(query);
  const starts = wanted.trim().split(" ").map((word) => ` ${word}`);
  const fits = wanted.trim() ? (film) => starts.every((start) => film.words.includes(start)) : (film) => film.title.includes(query);
  const exact = (film) => film.words.includes(wanted) && [wanted, ` the${wanted}`].includes(plain(film.name));
  const found = BEST_KNOWN.filter(fits);
  return [...new Set([...found.filter(exact), ...found])];
}

/** Rows that `tastenet recommend` reads. */
function savedRows({ marks, stated }) {
  const blank = { catalogue_id: null, title: null, year: null, rating: null, trait: null, taste: null };
  const films = [...marks].map(([id, mark]) => {
    const { name, year } = BY_ID.get(id);
    return { ...blank, catalogue_id: id, title: name, year, rating: mark === SEEN ? null : mark };
  });
  return [...films, ...stated.flatMap((taste, k) => (taste ? [{ ...blank, trait: MODEL.names[k], taste }] : []))];
}
