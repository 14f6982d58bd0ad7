def missing(extensions, needed):
    offered = set(extensions.split())
    return [name for name in needed if name not in offered]
