// The taste network's prediction: the one copy of posterior.py and people.py in models/traits, whose names it keeps.
// tests/test_page.py holds the two equal.
"use strict";

const FIRST_TRAIT = 2;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const dot = (one, other) => one.reduce((total, value, place) => total + value * other[place], 0);
const sigmoid = (logOdds) => 0.5 + 0.5 * Math.tanh(logOdds / 2);

/** Gauss-Jordan elimination, which needs no pivoting on a positive definite matrix. */
function inverse(matrix) {
  const rows = matrix.map((row) => Float64Array.from(row));
  rows.forEach((pivot, k) => {
    const scale = 1 / pivot[k];
    pivot[k] = 1;
    for (let j = 0; j < pivot.length; j++) pivot[j] *= scale;
    for (const row of rows) {
      if (row === pivot) continue;
      const factor = row[k];
      row[k] = 0;
      for (let j = 0; j < row.length; j++) row[j] -= factor * pivot[j];
    }
  });
  return rows;
}

/** A film's features that are not zero, as [place, value]: 1, its quality, and its traits' strengths. */
function features(film) {
  return [[0, 1], [1, film.quality], ...film.traits.map((trait, k) => [FIRST_TRAIT + trait, film.strengths[k]])];
}

/** The normal posterior of a person's weights. `ratings` is a list of [film, stars]. */
function posterior(model, ratings) {
  const { prior, constants } = model;
  const count = ratings.length;
  const rows = ratings.map(([film]) => features(film));
  const totals = prior.usual.map((usual) => -count * usual);
  for (const row of rows) for (const [place, value] of row) totals[place] += value;
  const watched = totals.map((total) => total / (count + constants.WATCHING_ROWS));
  const expected = prior.weights.map((weight, j) => weight + sum(watched.map((more, i) => more * prior.watching[i][j])));

  const precision = prior.precision.map((row) => [...row]);
  const pull = expected.map(() => 0);
  let squares = 0;
  ratings.forEach(([film, stars], r) => {
    const error = stars - model.mean - sum(rows[r].map(([place, value]) => value * expected[place]));
    squares += film.reliability * error ** 2;
    for (const [i, value] of rows[r]) {
      pull[i] += film.reliability * value * error;
      for (const [j, other] of rows[r]) precision[i][j] += film.reliability * value * other;
    }
  });
  const covariance = inverse(precision);
  const shift = covariance.map((row) => dot(row, pull));
  const noise = (squares - dot(shift, pull) + constants.NOISE_ROWS * prior.noise) / (count + constants.NOISE_ROWS);
  return { weights: expected.map((weight, j) => weight + shift[j]), covariance, noise, watched };
}

/** A statement, from -1 to 1, moves its own taste, and those akin to it as far as the ratings leave them open. */
function statedMoves({ prior, constants }, stated, weights, covariance) {
  return stated.map((own, trait) => {
    const place = FIRST_TRAIT + trait;
    const step = constants.STATED_SIZE * Math.sqrt(prior.variances[place] * prior.noise);
    if (own) {
      const contrary = Math.max(-Math.sign(own) * weights[place], 0);
      return own * (Math.max(step, constants.LEAST_STATED) + contrary);
    }
    const akin = Math.max(-1, Math.min(1, dot(stated, prior.kinship[trait])));
    return ((akin * covariance[place][place]) / prior.variances[place]) * step;
  });
}

/** The shares nearest to `usage` that have this mean. */
function tilted(usage, levels, target) {
  let tilt = 0;
  let shares;
  for (let step = 0; step < 8; step++) {
    const raw = usage.map((share, k) => share * Math.exp(tilt * levels[k]));
    shares = raw.map((share) => share / sum(raw));
    const mean = dot(shares, levels);
    const variance = dot(shares, levels.map((level) => level ** 2)) - mean ** 2;
    tilt += Math.max(-1, Math.min(1, (target - mean) / (variance + 1e-9)));
  }
  return shares;
}

/** A person's shares of likes and of dislikes, steadied by those of people with their mean. */
function classShares(model, stars, centre, centreSpread) {
  const { LEAN_ROWS, PROBIT_TO_LOGIT, ROUNDING } = model.constants;
  const fractions = stars.filter((value) => Math.abs(value - Math.round(value)) > 0.01).length > 0.1 * stars.length;
  const typical = tilted(model.link.usage[Number(fractions)], model.link.levels, centre);
  return [1, -1].map((side) => {
    const beyond = (value) => sigmoid(((side * (value - centre) - model.band - ROUNDING) * PROBIT_TO_LOGIT) / centreSpread);
    const imagined = LEAN_ROWS * dot(typical, model.link.levels.map(beyond));
    return Math.max((sum(stars.map(beyond)) + imagined) / (stars.length + LEAN_ROWS), 0.003);
  });
}

/** The log odds of a like are `base` + `slope` × (`weights` · the film's features, without the first). */
function readPerson(model, ratings, stated) {
  const { TO_COME, MEAN_ROWS } = model.constants;
  const fitted = posterior(model, ratings);
  const moves = statedMoves(model, stated, fitted.weights, fitted.covariance);
  const weights = fitted.weights.map((weight, place) => weight + (moves[place - FIRST_TRAIT] ?? 0));
  const stars = ratings.map(([, value]) => value);
  const future = model.mean + dot(weights, model.prior.usual) + dot(weights, fitted.watched);
  const centre = (sum(stars) + TO_COME * future) / (stars.length + TO_COME);
  const centreSpread = Math.sqrt(((fitted.noise / (stars.length + MEAN_ROWS)) * TO_COME) / (stars.length + TO_COME));
  const [like, dislike] = classShares(model, stars, centre, centreSpread);
  const steadiness = -Math.log(fitted.noise / model.prior.noise) / 2;
  const habits = [1, Math.log(like / dislike), -Math.log(like + dislike), steadiness, centre - model.mean, centreSpread];
  const slope = Math.exp(dot(habits, model.link.slope));
  const base = dot(habits, model.link.intercept) + slope * (model.mean + weights[0] - centre);
  const spread = fitted.covariance.map((row, place) => Math.sqrt(row[place] * fitted.noise));
  return { weights, spread, centre, base, slope };
}

function logOdds({ weights, base, slope }, film) {
  let appeal = weights[1] * film.quality;
  film.traits.forEach((trait, k) => (appeal += weights[FIRST_TRAIT + trait] * film.strengths[k]));
  return base + slope * appeal;
}

/** `base` and the reasons' moves add up to `chance`. A reason's `place` is that of its weight. */
function explain(person, film) {
  const terms = features(film).slice(1).map(([place, value]) => [place, person.slope * person.weights[place] * value]);
  const total = sum(terms.map(([, term]) => term));
  const [base, chance] = [sigmoid(person.base), sigmoid(person.base + total)];
  const rate = Math.abs(total) < 1e-6 ? base * (1 - base) : (chance - base) / total;
  const reasons = terms.map(([place, term]) => ({ place, move: term * rate }));
  return { base, chance, reasons: reasons.sort((one, other) => Math.abs(other.move) - Math.abs(one.move)) };
}
