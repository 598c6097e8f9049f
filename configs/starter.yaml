# The data that ships with lexiscope. Its labels are model-labelled, so its figures are not research results.
wordnet: starter-wordnet
embeddings: [starter-glove]
knowledge: [starter-commonsense, starter-visual]
norms:
  datasets: [starter-norms]
  splits: 3
ratings:
  datasets: [starter-ratings]
association:
  datasets: [starter-association]
verification:
  datasets: [starter-verification]
  splits: 3
attributes:
  datasets: [starter-attributes]
