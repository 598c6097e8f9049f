# Snakemake applies this to every run, over any other profile, so it holds no resources.
rerun-incomplete: true
# A touched file is compared by content, whatever its size.
max-checksum-file-size: 1TB
scheduler: greedy
# The workflow locks its results folder itself, in a way that needs no --unlock after a kill.
nolock: true
