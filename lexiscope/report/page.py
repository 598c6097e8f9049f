def render_report(folder, run, trials):
    return folder.metrics.with_suffix(".csv").read_text()
