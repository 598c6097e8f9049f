# What the default run leaves out: every variant of the evocation regression, and the role tagger.
association:
  variants: all
roles:
  report: true
