// A film's card and a taste's row. Text goes in as text, never as markup.
"use strict";

const STAR_STEPS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };
const STATED_WORDS = ["less", "a little less", "as your ratings say", "a little more", "more"];
const WORTH_EVIDENCE = 3; // points
// Each half of a taste's bar covers nearly everyone, in the trait on which people differ most.
const WIDEST_STARS = 2.5 * Math.sqrt(Math.max(...MODEL.prior.variances.slice(FIRST_TRAIT)) * MODEL.prior.noise);

const side = (value) => (value > 0 ? "up" : value < 0 ? "down" : "");
const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** One stop for the Tab key. Arrows choose, Enter rates, and the same star again takes off a half. */
function starButtons(film, stars, onMark) {
  const buttons = [1, 2, 3, 4, 5].map((star) => {
    const value = stars === star ? star - 0.5 : star;
    const className = stars >= star ? "full" : stars > star - 1 ? "half" : "";
    const [title, tabIndex] = [plural(value, "star"), star === Math.max(1, Math.ceil(stars)) ? 0 : -1];
    return make("button", { className, title, ariaLabel: title, tabIndex, onclick: () => onMark(value) }, className ? "★" : "☆");
  });
  const onkeydown = (event) => {
    if (!(event.key in STAR_STEPS) || event.altKey) return;
    event.preventDefault();
    buttons[buttons.indexOf(event.target) + STAR_STEPS[event.key]]?.focus();
  };
  return make("div", { className: "stars", role: "toolbar", ariaLabel: `Rate ${film.title}`, onkeydown }, ...buttons);
}

/** In a long list, `said` gathers the tastes whose films have been named, so that each is cited once. */
function reasonList(reasons, said) {
  const items = reasons.map(({ place, points, words, evidence }) => {
    const amount = make("b", { className: side(points) }, `${points < 0 ? "−" : "+"}${Math.abs(points)}`);
    const cite = !said || (Math.abs(points) >= WORTH_EVIDENCE && !said.has(place));
    const films = make("span", { className: "quiet" }, cite ? evidence : "");
    if (cite) said?.add(place);
    return make("li", {}, amount, make("span", {}, words, films));
  });
  return make("ul", { className: "reasons" }, ...items);
}

/** A rated film shows its stars. Any other shows its `verdict`, if it is given one. */
function filmCard(film, mark, onMark, { verdict, prefix = "", said } = {}) {
  const rated = typeof mark === "number";
  const facts = [film.genres.join(", "), rated ? `You gave it ${outOfFive(mark)}` : mark && "Seen"];
  if (verdict && !rated && !film.listed) facts.push(`Rough: it has ${plural(film.count, "rating")}`);
  const about = make("p", { className: "quiet" }, facts.filter(Boolean).join(" · "));
  const head = make("div", { className: "head" }, make("div", {}, make("h3", {}, prefix, make("bdi", {}, film.title)), about));
  const card = make("li", { className: "film" }, head);
  card.dataset.id = film.id;
  if (verdict && !rated) {
    const chance = `${percent(verdict.chance)}%`;
    head.append(make("span", { className: `chance ${side(verdict.chance - 0.5)}`, title: "Your chance of liking it" }, chance));
    card.append(reasonList(verdict.reasons, said));
  }
  const [words, next] = mark ? [rated ? "Forget my rating" : "Not seen", null] : ["Seen it", SEEN];
  const other = make("button", { className: "link", ariaLabel: `${words}: ${film.title}`, onclick: () => onMark(next) }, words);
  card.append(make("div", { className: "controls" }, starButtons(film, rated ? mark : 0, onMark), other));
  return card;
}

function basisWords(taste) {
  const own = taste.own.length;
  if (taste.evidence.length) return `From ${plural(own, "film")} of yours. You gave ${citedFilms(taste)}.`;
  const lack = own ? `your ${plural(own, "film")} with it ${own === 1 ? "does" : "do"} not show this` : "you have rated no film with it";
  if (taste.basis === "stated") return `You said so; ${lack}.`;
  return Math.abs(taste.stars) < 0.005 ? "" : `Inferred from your other tastes; ${lack}.`;
}

function verdictWords(taste) {
  if (taste.stated) return `You asked for ${STATED_WORDS[Math.round(2 * taste.stated) + 2]}`;
  if (Math.abs(taste.stars) < 0.005) return taste.own.length ? "No lean" : "Not known yet";
  const hedge = taste.basis === "inferred" ? "may " : taste.clear ? "" : "seem to ";
  return `You ${hedge}like it${taste.stars < 0 ? " less" : ""}`;
}

/** The row is made once and `show`n again, so that a slider is never replaced while it is held. */
function tasteRow(name, trait, onState) {
  const slider = make("input", { type: "range", id: `taste-${trait}`, min: -1, max: 1, step: 0.5, autocomplete: "off" });
  slider.oninput = () => onState(Number(slider.value));
  const [interval, estimate] = ["interval", "estimate"].map((className) => make("span", { className }));
  const [verdict, range, basis] = [make("span"), make("div", { role: "img" }, interval, estimate), make("p", { className: "quiet" })];
  const label = make("label", { htmlFor: slider.id }, capital(name));
  const element = make("li", { className: "taste" }, label, verdict, range, make("div", { className: "slider" }, "less", slider, "more"), basis);
  const place = (stars) => 50 + 47 * Math.max(-1, Math.min(1, stars / WIDEST_STARS));

  function show(taste) {
    const [low, high] = [-1, 1].map((end) => taste.stars + end * MODEL.constants.INTERVAL * taste.spread);
    const signed = (stars) => `${stars < 0 ? "−" : "+"}${Math.abs(stars).toFixed(2)}`;
    const tone = Math.abs(taste.stars) < 0.005 ? "quiet" : side(taste.stars);
    const title = `${signed(taste.stars)} stars, probably between ${signed(low)} and ${signed(high)}`;
    Object.assign(range, { className: `range ${tone}`, title, ariaLabel: title });
    Object.assign(interval.style, { left: `${place(low)}%`, right: `${100 - place(high)}%` });
    estimate.style.left = `${place(taste.stars)}%`;
    Object.assign(verdict, { className: `verdict ${side(taste.stated) || tone}`, textContent: verdictWords(taste) });
    const ariaValueText = STATED_WORDS[Math.round(2 * taste.stated) + 2];
    Object.assign(slider, { value: taste.stated, className: side(taste.stated), ariaValueText });
    basis.textContent = basisWords(taste);
  }
  return { element, show };
}
