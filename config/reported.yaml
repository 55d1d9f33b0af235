# What the five originals report. A figure replicates if our whole interval is within its tolerance.
#
# A study names its source, the `step` that marks the trial to read, and what makes our run comparable: the
# data set (null if none can), and any `protocol`, number of `ratings`, or `size` to be met within 10%.
# A row has
#   reported    a value or a list of them; or `between`, the two ends of a reported range
#   kind        which alone sets the tolerance: a `share` or score that runs up to 1 has 0.01, a figure in
#               `stars` 0.005, any other `amount` 1% of itself, and an `exact` name or direction none
#   scores      [task, models, metrics] of our scores; or `measure`, a function of study/paper/measures.py
#   needs       further steps that the measure reads
#   given       values that the measure is given
#   shown       how a range is worded, and `digits` how many decimals are printed
#   note        a key of `notes`: where an assumption of ours may explain a difference
#   check       a key of `notes`: why the row is only a check on our rebuild. A result counts as a claim
#               if the source itself reports it, and once, by its leading figure.

studies:
  A:
    source: Movie Preference Bayesian Network, a graduate project at WGU (repository README)
    dataset: ml-20m
    size: {users: 26000, rows: 1588143}  # the rows of the holdout that are not neutral
    other_data: >-
      The original names no release. Its counts fit the users of MovieLens 20M who have at least 200 ratings, and our run
      is on other data.
    step: preference/network
    claims:
      - {claim: Parents chosen, kind: amount, reported: 6, digits: 0, measure: parents, note: funnel}
      - claim: The six named tags among them
        kind: amount
        reported: 6
        digits: 0
        measure: named_parents
        needs: [preference/network_reported]
        given: [masterpiece, horrible, depressing, realistic, compassionate, unique]
        note: funnel
      - claim: Accuracy, the six tags
        kind: share
        reported: 0.7082
        scores: [preference, [network_reported], [accuracy]]
      - claim: Accuracy, our run of its funnel
        kind: share
        reported: 0.7082
        scores: [preference, [network], [accuracy]]
        check: again
      - claim: Its balanced accuracy; macro precision, recall, F1
        kind: share
        reported: [0.7019, 0.7075, 0.7019, 0.7029]
        scores: [preference, [network], &others [balanced_accuracy, macro_precision, macro_recall, macro_f1]]
        check: same_result
      - claim: Accuracy, learned structure
        kind: share
        reported: 0.6969
        scores: [preference, [network_learned], [accuracy]]
      - claim: Four other scores of the learned structure
        kind: share
        reported: [0.6876, 0.6991, 0.6876, 0.6881]
        scores: [preference, [network_learned], *others]
        check: same_result

  B:
    source: Personalized Movie Recommender System, a course plan. It reports no results.
    dataset: survey
    ratings: 61
    step: analyses/survey
    claims:
      - claim: The workbook's baseline estimate
        reported: 2.2799
        kind: stars
        check: workbook
        measure: worked_answer
        given: [Critic09, PitchPerfect2]

  C:
    source: A Hybrid Movie Recommendation System Using K-Means, FP-Growth, and Random Forest on MovieLens 1M (README)
    dataset: ml-1m
    protocol: {split: random, holdout: 0.2}
    step: analyses/rules
    claims:
      - claim: Most rated film
        reported: American Beauty (1999)
        kind: exact
        measure: leading_film
        needs: [analyses/overview]
        given: [most_rated]
      - claim: Best rated film
        reported: Seven Samurai (1954)
        kind: exact
        measure: leading_film
        needs: [analyses/overview]
        given: [best_rated]
      - claim: Films in both top tens
        between: [0, 2]  # our reading of "barely overlap"
        shown: "few (we read: 2 at most)"
        kind: exact
        digits: 0
        measure: overlap
        needs: [analyses/overview]
      - claim: Number of clusters, by elbow and by silhouette
        reported: 5
        kind: amount
        digits: 0
        measure: chosen_k
        needs: &clusters [analyses/clusters]
        note: clusters
      - claim: Silhouette of the clusters
        reported: 0.256
        kind: share
        digits: 3
        measure: silhouette
        needs: *clusters
        note: clusters
      - claim: Sizes of the clusters
        reported: [2711, 483, 290, 121, 101]
        kind: amount
        digits: 0
        measure: cluster_sizes
        needs: *clusters
        note: clusters
      - claim: Clusters that hold a Star Wars film
        reported: 4
        kind: amount
        digits: 0
        measure: followed_clusters
        needs: *clusters
        note: clusters
      - {claim: Frequent itemsets; rules, reported: [10865, 4732], kind: amount, digits: 0, measure: mined}
      - claim: Confidence of the six rules that it prints
        reported: [0.665, 0.784, 0.615, 0.549, 0.520, 0.882]
        kind: share
        digits: 3
        measure: confidences
        given: &rules
          - ["Die Hard: With a Vengeance (1995)", "Die Hard 2 (1990)"]
          - ["Star Trek: Generations (1994)", "Star Trek: First Contact (1996)"]
          - ["Patriot Games (1992)", "Clear and Present Danger (1994)"]
          - ["Mad Max (1979)", "Mad Max 2 (1981)"]  # The Road Warrior
          - ["Sleepless in Seattle (1993)", "Pretty Woman (1990)"]
          - ["Lethal Weapon 2 (1989)", "Lethal Weapon (1987)"]
      - claim: Lift of the six rules that it prints
        reported: [6.49, 5.72, 5.38, 5.23, 4.98, 4.56]
        kind: amount
        check: same_result
        digits: 2
        measure: lifts
        given: *rules
      - claim: Strongest rules that are within franchises
        between: [6, 10]  # our reading: most of the ten strongest pairs
        shown: "most (we read: 6 of 10)"
        kind: exact
        digits: 0
        measure: within_franchises
        given: [10]
        note: franchises
      - claim: The same among the twenty strongest
        between: [11, 20]
        shown: "most (we read: 11 of 20)"
        kind: exact
        digits: 0
        measure: within_franchises
        given: [20]
        check: again
      - claim: Accuracy of logistic regression; tree; forest
        reported: [0.7229, 0.7231, 0.7242]
        kind: share
        scores: [like, &three [logistic, decision_tree, random_forest], [accuracy]]
        note: split
      - claim: Their accuracy with means taken before the split
        reported: [0.7229, 0.7231, 0.7242]
        kind: share
        scores: [like, [logistic_leaky, decision_tree_leaky, random_forest_leaky], [accuracy]]
        check: again
      - claim: Their F1 of like
        reported: [0.7725, 0.7734, 0.7751]
        kind: share
        scores: [like, *three, [f1_like]]
        note: split
        check: same_result
      - claim: Their F1 of dislike
        reported: [0.6455, 0.6440, 0.6435]
        kind: share
        scores: [like, *three, [f1_dislike]]
        note: split
        check: same_result
      - claim: Their weighted F1
        reported: [0.7185, 0.7184, 0.7192]
        kind: share
        scores: [like, *three, [weighted_f1]]
        note: split
        check: same_result
      - claim: Accuracy added by the two user features
        between: [0.035, 0.04]
        shown: 0.035 to 0.040
        kind: share
        measure: accuracy_gap
        needs: [like/random_forest_no_user]
        given: [random_forest, random_forest_no_user]
      - claim: The user features' gain less the gain from tuning
        between: [0, 1]
        shown: above 0
        kind: exact
        measure: accuracy_gap
        needs: [like/random_forest_no_user, like/random_forest_untuned]
        given: [random_forest_untuned, random_forest_no_user]
      - claim: A ceiling on accuracy without richer data
        between: [0, 0.7242]  # "about 72%", read as its best figure
        shown: about 0.72
        kind: share
        scores: [like, [plain_factors], [accuracy]]
        note: ceiling
      - claim: Its picks for four users that are also on our lists
        reported: 16
        shown: 16 picks
        kind: amount
        digits: 0
        measure: listed_films
        needs: [analyses/hybrid_lists]
        note: lists
        given:
          - ["1", "The Little Mermaid (1989)", "The Lion King (1994)", "Fantasia (1940)", "Jurassic Park (1993)"]
          - ["42", "Saving Private Ryan (1998)", "Braveheart (1995)", "Gladiator (2000)", "Goldfinger (1964)"]
          - ["50", "Nikita (1990)", "High Fidelity (2000)", "Touch of Evil (1958)", "Stand by Me (1986)"]
          - ["100", "The Terminator (1984)", "Alien (1979)", "Die Hard (1988)", "The Hunt for Red October (1990)"]

  D:
    source: >-
      Movie Recommendation System via Machine Learning, an article on MovieLens 10M. Its table is not in its
      text; these figures are from others who ran its protocol, the HarvardX capstone.
    dataset: ml-10m
    protocol: {split: random, holdout: 0.1}
    step: analyses/bias_terms
    claims:
      - {claim: "RMSE, the mean", reported: 1.0603, kind: stars, scores: [rating, [global_mean], [rmse]], check: others}
      - {claim: "RMSE, with film biases", reported: 0.9439, kind: stars, scores: [rating, [biases_movie], [rmse]], check: others}
      - {claim: "RMSE, with user biases too", reported: 0.8653, kind: stars, scores: [rating, [biases_movie_user], [rmse]], check: others}
      - {claim: "RMSE, regularised", reported: 0.8648, kind: stars, scores: [rating, [biases], [rmse]], check: others}

  E:
    source: Saloua Daouki, Movie Recommender System using Baseline Predictors, 2025
    dataset: null
    other_data: >-
      The original names MovieLens 100K, but the rows that it prints appear to be from MovieLens Beliefs 2024,
      with its codes of −1 taken as ratings.
    step: analyses/residuals
    claims:
      - {claim: Mean rating, reported: 2.9068, kind: stars, measure: mean_rating}
      - {claim: "RMSE, the mean", reported: 1.7601, kind: stars, scores: [rating, [global_mean], [rmse]]}
      - {claim: "RMSE, the baseline", reported: 1.3131, kind: stars, scores: [rating, [baseline], [rmse]]}

notes:
  clusters: >-
    The original does not say which rating statistics it clustered or how it scaled them, and ours may differ.
    Intervals span all our random starts of K-Means or, for their number, the two criteria.
  split: Means and counts are from history alone, and six features and the search are assumed.
  ceiling: Ours is Bayesian matrix factorisation, fitted to the same ratings and nothing else.
  lists: The neighbours' score and the candidate films are assumed, and our lists use history alone.
  others: The article's table is not in its text; the figure is from others who ran its protocol.
  funnel: The original does not give the thresholds of its funnel, and ours are assumed.
  franchises: >-
    We count the ten pairs of films with the highest lift, and call a pair a franchise if the titles are the
    same but for a subtitle or a sequel's number. That misses a series whose titles differ. Ten is our
    choice, and the checks repeat the count for twenty.
  again: The reported figure is already counted, and this is another way to arrive at it.
  same_result: These are further figures of a result that is already counted.
  workbook: The source reports no results; this is the worked answer of its workbook, for the baseline.
