"""The query `ratings`, and the best known values on a scale, which other queries use too."""
