import textkin as tk


def bags(counts):
    """{id: {term: count}}"""
    found = {id: {} for id in counts.ids}
    for id, term, number in counts.to_frame().itertuples(index=False):
        found[id][term] = number
    return found


def bag(text, **settings):
    return bags(tk.count([text], **settings))["0"]


def texts_of(source, **settings):
    """{id: the words of its text}"""
    corpus = tk.read(source, **settings)
    return {id: " ".join(text.split()) for id, text in zip(corpus.ids, corpus.texts(), strict=True)}
