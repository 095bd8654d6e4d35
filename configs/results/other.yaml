# Test pictures of the kinds that were never trained on.
tasks: [graph]
limit: 10
max_new_tokens: 400
grid:
  pictures:
    large: {where: {language: en, category: hierarchy, nodes: ">14", variant: original}}
    fishbone: {where: {language: en, category: fishbone, variant: original}}
    chinese: {where: {language: zh, variant: original}}
