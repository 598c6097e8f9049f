# The works that `lexiscope cite` can give, with BibTeX's fields. Add only what you have checked against another copy.
# `sources` names a work's entries in sources.yaml, and `formats` the readers that were written for its files.
# A work with a `journal` is an article, and one with a `booktitle` is a paper in proceedings.

lexiscope:
  authors: [The lexiscope authors]
  title: "lexiscope: Word embeddings as properties, associations and explained differences"
  medium: Computer software

wordfreq:
  authors: ["Speer, R."]
  year: 2022
  title: "rspeer/wordfreq: v3.0"
  medium: Computer software
  publisher: Zenodo
  doi: 10.5281/zenodo.7199437

cmudict:
  authors: [Carnegie Mellon University]
  title: The Carnegie Mellon Pronouncing Dictionary
  medium: Data set
  url: https://github.com/cmusphinx/cmudict

old20:
  authors: ["Yarkoni, T.", "Balota, D.", "Yap, M."]
  year: 2008
  title: "Moving beyond Coltheart's N: A new measure of orthographic similarity"
  journal: Psychonomic Bulletin & Review
  volume: 15
  number: "5"
  pages: 971–979
  doi: 10.3758/PBR.15.5.971

equivalence-tests:
  authors: ["Lakens, D."]
  year: 2017
  title: "Equivalence tests: A practical primer for t tests, correlations, and meta-analyses"
  journal: Social Psychological and Personality Science
  volume: 8
  number: "4"
  pages: 355–362
  doi: 10.1177/1948550617697177

drm:
  authors: ["Roediger, H. L.", "McDermott, K. B."]
  year: 1995
  title: "Creating false memories: Remembering words not presented in lists"
  journal: "Journal of Experimental Psychology: Learning, Memory, and Cognition"
  volume: 21
  number: "4"
  pages: 803–814
  doi: 10.1037/0278-7393.21.4.803

gaussian-processes:
  authors: ["Rasmussen, C. E.", "Williams, C. K. I."]
  year: 2006
  title: Gaussian processes for machine learning
  publisher: MIT Press

wordnet:
  sources: [wordnet-3.0, starter-wordnet]
  authors: ["Fellbaum, C."]
  is_edited: true
  year: 1998
  title: "WordNet: An electronic lexical database"
  publisher: MIT Press

glove:
  sources: [glove-50d, glove-100d, glove-200d, glove-300d, starter-glove]
  authors: ["Pennington, J.", "Socher, R.", "Manning, C. D."]
  year: 2014
  title: "GloVe: Global vectors for word representation"
  booktitle: Proceedings of the 2014 Conference on Empirical Methods in Natural Language Processing (EMNLP)
  pages: 1532–1543
  publisher: &acl Association for Computational Linguistics
  doi: 10.3115/v1/D14-1162

skip-gram:
  authors: ["Mikolov, T.", "Sutskever, I.", "Chen, K.", "Corrado, G. S.", "Dean, J."]
  year: 2013
  title: Distributed representations of words and phrases and their compositionality
  booktitle: Advances in Neural Information Processing Systems 26
  pages: 3111–3119

gensim:
  authors: ["Řehůřek, R.", "Sojka, P."]
  year: 2010
  title: Software framework for topic modelling with large corpora
  booktitle: Proceedings of the LREC 2010 Workshop on New Challenges for NLP Frameworks
  pages: 45–50
  publisher: ELRA

dependency-embeddings:
  sources: [deps, deps-levy, bow2, bow5]
  authors: ["Levy, O.", "Goldberg, Y."]
  year: 2014
  title: Dependency-based word embeddings
  booktitle: "Proceedings of the 52nd Annual Meeting of the Association for Computational Linguistics (Volume 2: Short Papers)"
  pages: 302–308
  publisher: *acl
  doi: 10.3115/v1/P14-2050

conceptnet:
  sources: [conceptnet, numberbatch]
  formats: [conceptnet]
  authors: ["Speer, R.", "Chin, J.", "Havasi, C."]
  year: 2017
  title: "ConceptNet 5.5: An open multilingual graph of general knowledge"
  journal: Proceedings of the AAAI Conference on Artificial Intelligence
  volume: 31
  number: "1"
  pages: 4444–4451
  doi: 10.1609/aaai.v31i1.11164

sentence-bert:
  sources: [mpnet, minilm]
  authors: ["Reimers, N.", "Gurevych, I."]
  year: 2019
  title: "Sentence-BERT: Sentence embeddings using Siamese BERT-networks"
  booktitle: >-
    Proceedings of the 2019 Conference on Empirical Methods in Natural Language Processing and the 9th International
    Joint Conference on Natural Language Processing (EMNLP-IJCNLP)
  pages: 3982–3992
  publisher: *acl
  doi: 10.18653/v1/D19-1410

multilingual-sentence-bert:
  sources: [multilingual-minilm]
  authors: ["Reimers, N.", "Gurevych, I."]
  year: 2020
  title: Making monolingual sentence embeddings multilingual using knowledge distillation
  booktitle: Proceedings of the 2020 Conference on Empirical Methods in Natural Language Processing (EMNLP)
  pages: 4512–4525
  publisher: *acl
  doi: 10.18653/v1/2020.emnlp-main.365

mcrae:
  sources: [mcrae]
  formats: [mcrae]
  authors: ["McRae, K.", "Cree, G. S.", "Seidenberg, M. S.", "McNorgan, C."]
  year: 2005
  title: Semantic feature production norms for a large set of living and nonliving things
  journal: &brm Behavior Research Methods
  volume: 37
  number: "4"
  pages: 547–559
  doi: 10.3758/BF03192726

cslb:
  formats: [cslb]
  authors: ["Devereux, B. J.", "Tyler, L. K.", "Geertzen, J.", "Randall, B."]
  year: 2014
  title: The Centre for Speech, Language and the Brain (CSLB) concept property norms
  journal: *brm
  volume: 46
  number: "4"
  pages: 1119–1127
  doi: 10.3758/s13428-013-0420-4

buchanan:
  sources: [buchanan]
  formats: [buchanan]
  authors: ["Buchanan, E. M.", "Valentine, K. D.", "Maxwell, N. P."]
  year: 2019
  title: "English semantic feature production norms: An extended database of 4436 concepts"
  journal: *brm
  volume: 51
  pages: 1849–1863
  doi: 10.3758/s13428-019-01243-z

binder:
  sources: [binder]
  formats: [binder]
  authors:
    ["Binder, J. R.", "Conant, L. L.", "Humphries, C. J.", "Fernandino, L.", "Simons, S. B.", "Aguilar, M.", "Desai, R. H."]
  year: 2016
  title: Toward a brain-based componential semantic representation
  journal: Cognitive Neuropsychology
  volume: 33
  number: 3–4
  pages: 130–174
  doi: 10.1080/02643294.2016.1147426

glasgow:
  sources: [glasgow]
  authors: ["Scott, G. G.", "Keitel, A.", "Becirspahic, M.", "Yao, B.", "Sereno, S. C."]
  year: 2019
  title: "The Glasgow Norms: Ratings of 5,500 words on nine scales"
  journal: *brm
  volume: 51
  number: "3"
  pages: 1258–1270
  doi: 10.3758/s13428-018-1099-3

warriner:
  sources: [warriner]
  authors: ["Warriner, A. B.", "Kuperman, V.", "Brysbaert, M."]
  year: 2013
  title: Norms of valence, arousal, and dominance for 13,915 English lemmas
  journal: *brm
  volume: 45
  number: "4"
  pages: 1191–1207
  doi: 10.3758/s13428-012-0314-x

brysbaert:
  sources: [brysbaert]
  authors: ["Brysbaert, M.", "Warriner, A. B.", "Kuperman, V."]
  year: 2014
  title: Concreteness ratings for 40 thousand generally known English word lemmas
  journal: *brm
  volume: 46
  number: "3"
  pages: 904–911
  doi: 10.3758/s13428-013-0403-5

kuperman:
  sources: [kuperman]
  authors: ["Kuperman, V.", "Stadthagen-Gonzalez, H.", "Brysbaert, M."]
  year: 2012
  title: Age-of-acquisition ratings for 30,000 English words
  journal: *brm
  volume: 44
  number: "4"
  pages: 978–990
  doi: 10.3758/s13428-012-0210-4

prevalence:
  sources: [prevalence]
  authors: ["Mandera, P.", "Keuleers, E.", "Brysbaert, M."]
  year: 2020
  title: "Recognition times for 62 thousand English words: Data from the English Crowdsourcing Project"
  journal: *brm
  volume: 52
  number: "2"
  pages: 741–760
  doi: 10.3758/s13428-019-01272-8

lancaster:
  sources: [lancaster]
  authors: ["Lynott, D.", "Connell, L.", "Brysbaert, M.", "Brand, J.", "Carney, J."]
  year: 2020
  title: >-
    The Lancaster Sensorimotor Norms: Multidimensional measures of perceptual and action strength for 40,000 English words
  journal: *brm
  volume: 52
  pages: 1271–1291
  doi: 10.3758/s13428-019-01316-z

sensorimotor-sentences:
  sources: [sensorimotor-sentences]
  authors: ["Trott, S.", "Bergen, B."]
  year: 2022
  title: >-
    Contextualized Sensorimotor Norms: Multi-dimensional measures of sensorimotor strength for ambiguous English words,
    in context
  medium: Preprint
  publisher: arXiv
  url: https://arxiv.org/abs/2203.05648

stadthagen:
  sources: [stadthagen]
  authors: ["Stadthagen-Gonzalez, H.", "Imbault, C.", "Pérez Sánchez, M. A.", "Brysbaert, M."]
  year: 2017
  title: Norms of valence and arousal for 14,031 Spanish words
  journal: *brm
  volume: 49
  number: "1"
  pages: 111–123
  doi: 10.3758/s13428-015-0700-2

evocation:
  sources: [evocation]
  formats: [evocation]
  authors: ["Boyd-Graber, J.", "Fellbaum, C.", "Osherson, D.", "Schapire, R."]
  year: 2006
  title: Adding dense, weighted connections to WordNet
  booktitle: Proceedings of the Third International WordNet Conference
  publisher: Masaryk University

usf:
  sources: [usf]
  formats: [usf]
  authors: ["Nelson, D. L.", "McEvoy, C. L.", "Schreiber, T. A."]
  year: 2004
  title: The University of South Florida free association, rhyme, and word fragment norms
  journal: Behavior Research Methods, Instruments, & Computers
  volume: 36
  number: "3"
  pages: 402–407
  doi: 10.3758/BF03195588

semeval:
  sources: [semeval]
  formats: [semeval]
  authors: ["Krebs, A.", "Lenci, A.", "Paperno, D."]
  year: 2018
  title: "SemEval-2018 Task 10: Capturing discriminative attributes"
  booktitle: Proceedings of the 12th International Workshop on Semantic Evaluation
  pages: 732–740
  publisher: *acl
  url: https://www.aclweb.org/anthology/S18-1117

visual-genome:
  sources: [vg-attributes, vg-relationships]
  formats: [vg-attributes, vg-relationships]
  authors:
    ["Krishna, R.", "Zhu, Y.", "Groth, O.", "Johnson, J.", "Hata, K.", "Kravitz, J.", "Chen, S.", "Kalantidis, Y.",
     "Li, L.-J.", "Shamma, D. A.", "Bernstein, M. S.", "Fei-Fei, L."]
  year: 2017
  title: "Visual Genome: Connecting language and vision using crowdsourced dense image annotations"
  journal: International Journal of Computer Vision
  volume: 123
  number: "1"
  pages: 32–73
  doi: 10.1007/s11263-016-0981-7

wiktextract:
  sources: [wiktionary]
  formats: [wiktextract]
  authors: ["Ylonen, T."]
  year: 2022
  title: "Wiktextract: Wiktionary as machine-readable structured data"
  booktitle: Proceedings of the Thirteenth Language Resources and Evaluation Conference
  pages: 1317–1325
  url: https://aclanthology.org/2022.lrec-1.140/

intel218:
  sources: [intel218]
  formats: [intel218]
  authors: ["Sudre, G.", "Pomerleau, D.", "Palatucci, M.", "Wehbe, L.", "Fyshe, A.", "Salmelin, R.", "Mitchell, T."]
  year: 2012
  title: Tracking neural coding of perceptual and semantic features of concrete nouns
  journal: NeuroImage
  volume: 62
  number: "1"
  pages: 451–463

leuven:
  sources: [leuven]
  formats: [leuven]
  authors: ["De Deyne, S.", "Verheyen, S.", "Ameel, E.", "Vanpaemel, W.", "Dry, M.", "Voorspoels, W.", "Storms, G."]
  year: 2008
  title: Exemplar by feature applicability matrices and other Dutch normative data for semantic concepts
  journal: *brm
  volume: 40
  number: "4"
  pages: 1030–1048
  doi: 10.3758/BRM.40.4.1030

forbes:
  sources: [forbes]
  formats: [forbes]
  authors: ["Forbes, M.", "Holtzman, A.", "Choi, Y."]
  year: 2019
  title: Do neural language representations learn physical commonsense?
  booktitle: Proceedings of the 41st Annual Conference of the Cognitive Science Society
  url: https://arxiv.org/abs/1908.02899
