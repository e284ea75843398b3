"""Draw results as Vega-Lite charts. Nothing here computes a statistic."""
