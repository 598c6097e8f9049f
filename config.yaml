# The full reproduction. Override any key with --configfile my.yaml; docs/configuration.md explains each.
results: null # results/full, or results/<name of the overlay file>
downloads: resources/downloads
cache: null # label-free work, shared by all runs: LEXISCOPE_CACHE, or else the user's cache folder
mirror: null # a folder searched by file name before the network
language: en # with another code, nothing English is applied: no WordNet, and no English source
wordnet: wordnet-3.0
device: auto # cpu or cuda; auto takes this machine's GPU if torch can use it, and the CPU on a cluster

embeddings: [glove-50d, glove-300d, deps, numberbatch, mpnet]
extra_embeddings: [] # added to the list above, which an overlay would replace
corpus: null # the text for the embeddings that are to be learnt and name none, as in configs/contexts.yaml
corpus_citation: null # where that text comes from, for the report
knowledge: [conceptnet, vg-attributes, vg-relationships, usf]

# If your config names any data set, just the ones that it names are run.
norms:
  datasets:
    - mcrae
    - {name: buchanan, skip: [plsr-50, plsr-100, mlp, mlp-no-dropout]} # they would take hours on its 3,722 words
  models: [frequency, knn-5, knn-10, plsr-50, plsr-100, mlp, mlp-no-dropout, kernel, fused]
  splits: 10

ratings:
  datasets: [binder, glasgow, warriner, brysbaert, lancaster, kuperman, {name: prevalence, lookup: true}]
  models: [mean, ridge, kernel, fused]
  folds: 5

association:
  datasets: [evocation, usf]
  models: [mean, cosine, bilinear, fused]
  variants: []
  given_vectors: []

verification:
  datasets: [intel218, leuven, forbes]
  models: [base-rate, cosine, kernel, fused]
  splits: 5

attributes:
  datasets: [semeval]
  models: null # of dbm, vfm, ckg, edam, cosine and fused, all that have knowledge of their kind

fused:
  embeddings: all
  ablations: true

roles:
  labeller: rules
  embedding: null # the first embedding
  training: null # an IOB file; without one the tagger learns from the rules
  report: false
