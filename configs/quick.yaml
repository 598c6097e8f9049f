# Real human data for all five tasks from a small download, with `fused` for the queries and one model for the scorecard.
embeddings: [minilm]
knowledge: [usf]
norms:
  datasets: [mcrae, {name: buchanan, most_splits: 1}]
  models: [kernel, fused]
  splits: 3
ratings:
  datasets:
    - binder
    - glasgow
    - {name: warriner, lookup: true}
    - {name: brysbaert, lookup: true}
    - {name: kuperman, lookup: true}
    - {name: prevalence, lookup: true}
  models: [kernel, fused]
  folds: 3
association:
  datasets: [usf]
  models: [cosine, fused]
verification:
  datasets: [intel218, leuven, forbes]
  models: [kernel, fused]
  splits: 1
attributes:
  datasets: [semeval]
  models: [cosine, fused]
fused:
  ablations: false
