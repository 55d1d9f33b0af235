// What each taste rests on, and reasons in words, as fan.py and reasons.py give them.
"use strict";

const percent = (chance) => Math.min(Math.max(Math.round(100 * chance), 1), 99);
const capital = (text) => text.slice(0, 1).toUpperCase() + text.slice(1);
const outOfFive = (stars) => `${Math.round(10 * stars) / 10}/5`;

function readTastes(model, person, ratings, stated) {
  const tastes = model.names.map((trait, k) => {
    const [stars, spread] = [person.weights[FIRST_TRAIT + k], person.spread[FIRST_TRAIT + k]];
    return { trait, stars, spread, clear: Math.abs(stars) > model.constants.INTERVAL * spread, stated: stated[k], own: [] };
  });
  for (const [film, stars] of ratings) {
    const residual = stars - model.mean - sum(features(film).map(([place, value]) => person.weights[place] * value));
    film.traits.forEach((trait, k) => {
      const [taste, strength] = [tastes[trait], film.strengths[k]];
      const leftToTrait = residual + taste.stars * strength;
      taste.own.push({ film, stars, support: Math.sign(taste.stars) * leftToTrait * strength * film.reliability });
    });
  }
  for (const taste of tastes) {
    const together = sum(taste.own.map(({ support }) => support)) > 0;
    taste.evidence = taste.own
      .filter(({ stars, support }) => together && support > 0 && taste.stars * (stars - person.centre) > 0)
      .sort((one, other) => other.support - one.support)
      .slice(0, model.constants.FILMS_CITED);
    taste.basis = taste.stated * taste.stars > 0 ? "stated" : taste.evidence.length ? "films" : "inferred";
  }
  return tastes;
}

function citedFilms({ evidence }) {
  const marks = evidence.map(({ stars }) => `${outOfFive(stars)} to `);
  return evidence.map(({ film }, k) => (marks.indexOf(marks[k]) < k ? "" : marks[k]) + film.name).join(" and ");
}

function traitWords(taste) {
  const [name, liking] = [capital(taste.trait), taste.stars > 0 ? "like" : "like less"];
  const asked = taste.stated > 0 ? "more" : "less";
  if (taste.basis === "stated") return `${name}, which you asked for ${asked} of`;
  const despite = taste.stated ? `, though you asked for ${asked}` : "";
  if (taste.basis === "inferred") return `${name}, which you may ${liking}, going by your other tastes${despite}`;
  return `${name}, which you ${taste.clear ? "" : "seem to "}${liking}${despite}`;
}

function reputation(model, person, film) {
  const { REPUTATIONS, POOR_REPUTATION } = model.constants;
  const words = REPUTATIONS.find(([least]) => film.quality >= least)?.[1] ?? POOR_REPUTATION;
  return `${words} by others${person.weights[1] < 0 ? ", with whom you tend to disagree" : ""}`;
}

function wholePoints(moves, total) {
  const points = moves.map((move) => Math.round(100 * move));
  for (let step; (step = Math.sign(total - sum(points))); ) {
    const slack = moves.map((move, k) => (move * step > 0 || points[k] * step < 0 ? step * (100 * move - points[k]) : -Infinity));
    points[slack.indexOf(Math.max(...slack))] += step;
  }
  return points;
}

/** The chance, and the reasons that are worth a point. */
function judge(model, person, tastes, film) {
  const { base, chance, reasons } = explain(person, film);
  const points = wholePoints(reasons.map(({ move }) => move), percent(chance) - percent(base));
  const worded = reasons.map(({ place }, k) => {
    const taste = tastes[place - FIRST_TRAIT];
    const words = taste ? traitWords(taste) : reputation(model, person, film);
    return { place, points: points[k], words, evidence: taste?.evidence.length ? `: you gave ${citedFilms(taste)}` : "" };
  });
  const telling = worded.filter((reason) => reason.points);
  return { chance, reasons: telling.length ? telling : worded.slice(0, 1) };
}
