def missing(extensions, needed):
    return [name for name in needed if name not in extensions]
