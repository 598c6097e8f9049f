"""Learn word vectors from a corpus, which is a large body of text.

A corpus is cut into *blocks* of about one size, the most of it that is ever in memory. The blocks are dealt out among
*shards*, which separate jobs turn into training lines. Training then visits the blocks in an order that depends on its
seed alone, so neither the number of shards nor the way that the corpus was packed changes the vectors.
"""
