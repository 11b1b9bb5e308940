def unaware(view):
    return view.total < 6
