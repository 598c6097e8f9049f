# Which contexts make the best embedding? This learns four from your corpus, each three times, and compares them:
#   lexiscope run --configfile configs/contexts.yaml --config corpus=my-corpus.txt
# docs/corpora.md says what a corpus is, what to install for the last of the four, and how long it takes.
embeddings:
  - {name: window-1, window: 1, seed: [1, 2, 3], epochs: 3, min_count: 10, sample: 0.0001}
  - {name: window-5, window: 5, seed: [1, 2, 3], epochs: 3, min_count: 10, sample: 0.0001}
  - {name: window-10, window: 10, seed: [1, 2, 3], epochs: 3, min_count: 10, sample: 0.0001}
  - {name: dependency, contexts: dependency, seed: [1, 2, 3], epochs: 3, min_count: 10, sample: 0.0001,
     learning_rate: 0.075} # docs/reproduction.md says how each kind's rate was chosen
knowledge: []
norms:
  datasets: [mcrae]
  models: [knn-5, knn-10, plsr-50, plsr-100, mlp, mlp-no-dropout, kernel, fused]
ratings:
  datasets: [binder, glasgow]
  models: [kernel]
association:
  datasets: [usf]
  models: [cosine]
verification:
  datasets: [intel218, leuven, forbes]
  models: [kernel]
  splits: 1
attributes:
  datasets: [semeval]
  models: [cosine]
fused: # which is there to answer queries, and is no part of the comparison
  embeddings: [window-1-seed1]
  ablations: false
