# Figures of the three works, by the format of the data set that they were measured on. Shares are from 0 to 1.
# `best` is the work's own headline, and `model` the model here that follows its method.

mcrae:
  source: Li and Summers-Stay (2019)
  reference: >-
    Li, D. and Summers-Stay, D. (2019). Mapping distributional semantics to property norms with deep neural networks.
    Big Data and Cognitive Computing, 3(2), 30.
  best: {name: best model, model: mlp, split: mean, value: 0.4246}
  differences: >-
    The paper used one split of 400 training and 138 test concepts, and 300-dimensional vectors by Melamud et al.
    (2016): word2vec with windows of 1, 5 and 10, and dependency contexts. The split and the vectors are
    unavailable, so its figures can be approached but not matched, and no paired test against them is possible.
    configs/contexts.yaml learns the four kinds of vector anew, from a corpus of yours.
  tables:
    precision@10: # Table 4
      columns: [W2V1, W2V5, W2V10, DEP]
      rows:
        mlp: [0.4246, 0.4210, 0.4115, 0.4159]
        mlp-no-dropout: [0.4072, 0.4065, 0.4086, 0.4079]
        plsr-50: [0.3826, 0.3775, 0.3775, 0.3753]
        plsr-100: [0.3731, 0.3826, 0.3818, 0.3768]
        knn-5: [0.3601, 0.3463, 0.3485, 0.3579]
        knn-10: [0.3601, 0.3586, 0.3637, 0.3666]
    recall@10: # Table 5
      columns: [W2V1, W2V5, W2V10, DEP]
      rows:
        mlp: [0.3240, 0.3206, 0.3128, 0.3195]
        mlp-no-dropout: [0.3090, 0.3086, 0.3127, 0.3111]
        plsr-50: [0.2904, 0.2843, 0.2872, 0.2901]
        plsr-100: [0.2860, 0.2906, 0.2912, 0.2898]
        knn-5: [0.2776, 0.2647, 0.2674, 0.2726]
        knn-10: [0.2789, 0.2773, 0.2795, 0.2808]

evocation:
  source: the evocation_emb project
  reference: orina1123. evocation_emb. Software, at github.com/orina1123/evocation_emb.
  best: {name: saved model, model: bilinear, split: pairs, value: 0.359}
  differences: >-
    The project's README gives the forward and backward correlations but no test score. The scores shown for it
    are those of its saved model (GloVe 6B with 50 dimensions, 3 epochs) on its own split, which the split called
    pairs repeats. It has no split with unseen synsets.
  tables:
    scores:
      columns: [pearson, spearman, mse]
      rows:
        saved model: [0.359, 0.345, 0.477]
    two-way: # README
      columns: [pearson, spearman, pairs]
      rows:
        ratings: [0.5590, 0.3849, 7164]

semeval:
  source: Stepanjans and Freitas (2019)
  reference: >-
    Stepanjans, A. and Freitas, A. (2019). Identifying and explaining discriminative attributes. Proceedings of
    EMNLP-IJCNLP 2019, 4313-4322.
  best: {name: combined model, model: edam, split: test, value: 0.69}
  differences: >-
    The paper used WordNet 3.0, ConceptNet 5 and Visual Genome 1.4, and a role tagger whose training
    set is not available. Its 230 categorised triples were never released: the categories here are model-labelled,
    on another sample of 230 test triples.
  tables:
    systems: # Table 1
      columns: [macro-f1]
      rows:
        EDAM: [0.69]
        Lai et al. (2018), the highest in that table: [0.76]
        Speer and Lowry-Duda (2018): [0.74]
    recall: # Table 2
      columns: [sensory, logical, relative, absolute, essential, incidental]
      rows:
        dbm: [0.49, 0.33, 0.40, 0.41, 0.29, 0.46]
        ckg: [0.28, 0.50, 0.20, 0.44, 0.58, 0.31]
        vfm: [0.13, 0.11, 0.05, 0.14, 0.10, 0.13]
        edam: [0.62, 0.63, 0.50, 0.65, 0.68, 0.60]
        gain of edam: [0.27, 0.26, 0.25, 0.48, 0.17, 0.30]
    overlap: # Table 3
      columns: [dbm & ckg, dbm & vfm, ckg & vfm, dbm & ckg & vfm, average]
      rows:
        "true": [0.23, 0.07, 0.08, 0.06, 0.11]
        "false": [0.05, 0.01, 0.02, 0.01, 0.02]
    overlap by category: # Table 4, with its means as printed
      columns: [dbm & ckg, dbm & vfm, ckg & vfm, dbm & ckg & vfm, average]
      rows:
        sensory: [0.31, 0.10, 0.14, 0.10, 0.16]
        logical: [0.35, 0.09, 0.15, 0.09, 0.17]
        relative: [0.20, 0.10, 0.10, 0.10, 0.13]
        absolute: [0.36, 0.09, 0.15, 0.09, 0.15]
        essential: [0.33, 0.05, 0.10, 0.05, 0.13]
        incidental: [0.33, 0.12, 0.17, 0.12, 0.19]
    errors: # Section 5.1 gives the share of false negatives
      columns: [false negative, false positive]
      rows:
        dbm: [0.83, 0.17]
        ckg: [0.80, 0.20]
        vfm: [0.94, 0.06]
        edam: [0.47, 0.53]
