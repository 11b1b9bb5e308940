def last_free(view):
    return max({1, 2, 3, 4} - {*view.taken}, default=1)
