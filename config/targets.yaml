# Goals that were fixed before the runs that judge them. The paper says which were met.

# The taste network's, on the preference task. With `against`, the goal is for its score less the best
# of that group's.
groups:
  black_box: [bayesian_factors, boosting]
  readable: [network, named_network, explainable_boosting, tag_profiles, similar_films]
networks:
  - {dataset: genome, metric: accuracy, against: black_box, target: -0.010}
  - {dataset: ml-1m, metric: accuracy, against: black_box, target: -0.010}
  - {dataset: ml-10m, metric: accuracy, against: black_box, target: -0.015}
  - {dataset: genome, metric: accuracy, against: readable, target: 0, clearly: true}
  - {dataset: ml-1m, metric: accuracy, against: readable, target: 0, clearly: true}
  - {dataset: ml-10m, metric: accuracy, against: readable, target: 0, clearly: true}
  - {dataset: genome, metric: ece, target: 0.01}
  - {dataset: ml-1m, metric: ece, target: 0.01}
  - {dataset: ml-10m, metric: ece, target: 0.01}
  - {dataset: ml-1m, split: temporal, metric: ece, target: 0.015}

# The best published scores that we know of, under the protocols that `make records` follows. `target` is
# our goal on equal inputs. `source` is a key of report/assets/references.bib. `same_rows` says whether
# the holdout is the very same, and `transcribed` that we have the figure from someone's copy of it.
records:
  - name: RMSE, 100K, u1
    task: rating
    dataset: ml-100k
    split: given
    metric: rmse
    target: 0.865
    equal: dates, demographics, genres and years
    extra: times to the second
    published:
      - {method: myFM, value: 0.8808, source: myfm, kind: example notebook, same_rows: true}
  - name: RMSE, 1M, 90/10
    task: rating
    dataset: ml-1m
    metric: rmse
    target: 0.806
    equal: dates
    extra: times to the second, demographics, years and tags
    note: The published run has 32 factors and 512 rounds of sampling, and took 23 minutes. Our rerun of myFM is far shorter.
    published:
      - {method: myFM, value: 0.8140, source: myfm, kind: example notebook}
  - name: RMSE, 10M, 90/10
    task: rating
    dataset: ml-10m
    metric: rmse
    target: 0.750
    equal: the ratings alone
    extra: years and tags
    note: >-
      The published model's record of who rated what may include the holdout's pairs, and ours does not.
      With times, which our copy of 10M lacks, the same paper reports 0.7485. myFM is too slow to rerun here.
    published:
      - {method: Bayesian SVD++, value: 0.7563, source: rendle2019, kind: preprint, transcribed: true}
  - name: AUC, 1M, no 3s
    task: like_no3
    dataset: ml-1m
    metric: auc
    target: 0.910
    equal: high or low for 80% of the rows, demographics, genres and years
    extra: graded ratings of 90% of the rows, times and tags
    published:
      - {method: DCN-Mix, value: 0.8964, source: wang2021, kind: peer-reviewed paper}
      - {method: SDCNv3, value: 0.9076, source: li2024, kind: authors' log}
  - name: nDCG@10, 1M
    task: ranking
    dataset: ml-1m
    model: recommender
    metric: ndcg@10
    target: 0.355
    equal: which films each user liked
    extra: the order of rating
    note: It counts ratings of 4 or 5, keeps users and films with ten of them, and averages five 80/20 splits.
    published:
      - {method: EASE, value: 0.336, source: anelli2022, kind: peer-reviewed paper, transcribed: true}
  - name: Accuracy, 1M, 80/20
    task: like
    dataset: ml-1m
    metric: accuracy
    equal: ratings, demographics, genres and years
    extra: times and tags
    note: Study C calls about 72% a ceiling without richer data. Its figure is no record of the field.
    published:
      - {method: Random forest, value: 0.7242, source: studyC, kind: course project}
