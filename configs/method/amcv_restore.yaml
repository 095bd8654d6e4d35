# AMCV over repaired copies, for images that arrive damaged.
methods: [amcv]
amcv:
  views: restore
