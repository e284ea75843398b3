"""The offline report. It gathers what the library computes and draws, and adds no statistic."""
