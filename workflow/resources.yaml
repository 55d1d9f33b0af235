# Threads and memory by rule or module, set a little above the peaks in the jobs' logs on the sample, the
# reference study and synthetic data of ml-25m's size. A job asks for mb + mb_per_million × its data set's
# ratings in millions. Jobs on small data get one thread, whatever is set here.
default: {threads: 1, mb: 450, mb_per_million: 95}
dataset: {mb_per_million: 115}
render: {mb: 900}
catalogue: {threads: 4, mb: 1200, mb_per_million: 165}

features.synonyms: {mb: 800, mb_per_million: 60}
features.compatibility: {mb: 750, mb_per_million: 80}

models.taste_network: &network {threads: 4, mb: 600, mb_per_million: 220}
models.boosting: {mb: 600, mb_per_million: 200}
models.explainable_boosting: &rival {mb: 550, mb_per_million: 110}
models.tag_profiles: *rival
models.similar_films: *rival
models.bayesian_factors: {threads: 4, mb_per_million: 220}
models.peer: {mb: 1500, mb_per_million: 150}
models.als: {threads: 4}
models.user_knn: {threads: 8, mb_per_million: 70}
models.network_learned: {mb: 600, mb_per_million: 70}
models.classifier: &forest {threads: 4, mb_per_million: 300}
models.classifier_leaky: *forest
models.classifier_ablation: {<<: *forest, mb_per_million: 650}
models.hybrid: *forest
models.ease: {mb: 600}
models.recommender: {threads: 2, mb: 900, mb_per_million: 185}

study.analyses.original: {mb: 750, mb_per_million: 140}
study.analyses.metadata: {mb: 700, mb_per_million: 125}
study.analyses.structures: &reads_networks {mb: 650, mb_per_million: 90}
study.analyses.taste_reading: *reads_networks
study.analyses.placebo: *network
study.analyses.stability: *network
study.analyses.editing: *network
study.analyses.newcomers: *network
study.analyses.frontier: *network
study.analyses.clusters: {mb: 650}
