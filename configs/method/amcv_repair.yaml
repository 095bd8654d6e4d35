# Repair the damage that can be measured, ask once, and ask again only in doubt.
methods: [amcv_repair]
