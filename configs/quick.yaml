# Real human data for all four tasks from a small download, and only the models that the queries need.
embeddings: [minilm]
knowledge: [usf]
norms:
  datasets: [mcrae, {name: buchanan, most_splits: 1}]
  models: [fused]
  splits: 3
ratings:
  datasets: [binder, glasgow]
  models: [fused]
  folds: 3
association:
  datasets: [usf]
  models: [fused]
attributes:
  datasets: [semeval]
  models: [fused]
fused:
  ablations: false
