# Snakemake applies this to every run, over any other profile, so it holds no resources.
rerun-incomplete: true
# The workflow decides what reruns, from the receipts in the results folder. Snakemake need not keep checksums.
rerun-triggers: [mtime]
max-checksum-file-size: 1B
scheduler: greedy
# The workflow locks its results folder itself, in a way that needs no --unlock after a kill.
nolock: true
